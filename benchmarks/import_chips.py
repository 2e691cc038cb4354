"""The largest import and export, through Discord, while people play on the same server.

uv run --group benchmarks python -m benchmarks.import_chips
"""

import asyncio
import gc
import json
import sys
import time
from collections import deque
from random import Random

from benchmarks.balance_files import csv_of
from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables, play
from benchmarks.speed.errands import ask, picture, set_rule
from benchmarks.speed.report import Report, ms, p99, spread
from benchmarks.speed.stage import staged
from core.chat.files.balances.rows import MAX_ROWS
from tests.fakes.discord.client import COMMAND, DiscordClient
from tests.fakes.discord.screen import show

SERVER = "home"
TABLES = 40
CLICKS_PER_SECOND = 30


def as_csv(chips):
    return "user_id,chips\n" + "".join(f'{person},"{n:,}"\n' for person, n in chips.items())


def as_json(chips):
    users = [
        {"rank": str(rank), "user_id": person, "cash": n, "bank": 0, "total": n}
        for rank, (person, n) in enumerate(chips.items(), start=1)
    ]
    return json.dumps(users, indent=2)


def as_undecided(chips):
    """With two columns of amounts, and nearly as large as a file that is kept for a menu."""
    random = Random(0)
    rows = (f"{person},{n},1,x{random.randbytes(25).hex()}\n" for person, n in chips.items())
    return "id,coins,xp,avatar\n" + "".join(rows)


def people(count):
    return [str(10**18 + 7 * n) for n in range(count)]


def file_of(write, rows, seed):
    random = Random(seed)
    return write({person: random.randrange(10**7) for person in people(rows)}).encode()


async def answer(chat, exchange, words):
    """The message that has those words, once it is there."""
    async with asyncio.timeout(120):
        while True:
            for each in exchange.shown:
                if words in (shown := show(each, chat.fake.directory.names)).text:
                    return shown
            await asyncio.sleep(0.1)


async def upload(chat, file, words):
    data = DiscordClient(chat.fake).command_data("admin chips import", SERVER, file)
    exchange = chat.fake.interact(COMMAND, data, "you", chat.fake.channel("lobby", SERVER))
    return await answer(chat, exchange, words)


async def import_chips(chat, file, rows=MAX_ROWS):
    question = await upload(chat, file, "This sets")
    await answer(chat, chat.click("you", question, "Import chips"), f"set {rows:,} wallets")


async def pick_column(chat, file):
    menu = await upload(chat, file, "Which column")
    await answer(chat, chat.click("you", menu, "“coins”"), "This sets")


async def export_chips(chat):
    await answer(chat, chat.type("you", "admin chips export", "lobby", SERVER), "part 2 of 2")


async def seconds_for_chart(chat, decks):
    """On another server, whose rules are new, so that the chart must be solved and drawn."""
    await set_rule(chat, "you", f"decks {decks}", "other")
    asked = time.monotonic()
    await picture(chat, "p1", "chart", "lobby", "other")
    return time.monotonic() - asked


async def chart_beside_reading(chat, report):
    await seconds_for_chart(chat, 8)  # The first chart also loads the drawing library.
    report.figure("Another server's chart, alone", f"{await seconds_for_chart(chat, 5):.1f} s")
    slow_file = csv_of("id;cash;bank\n", "{id};1.5k;1.5k\n", MAX_ROWS + 1)
    reading = asyncio.create_task(upload(chat, slow_file, "more than"))
    await asyncio.sleep(0.2)
    seconds = await seconds_for_chart(chat, 4)
    report.target("  while a file is read", f"{seconds:.1f} s", "done first", not reading.done())
    await reading


def slowest_command(redis):
    """The seconds and the name of the slowest since the last call, if any took over 10 ms."""
    entries = redis.call("SLOWLOG", "GET", 128)
    redis.call("SLOWLOG", "RESET")
    timed = ((microseconds / 1e6, command[0]) for _, _, microseconds, command, *_ in entries)
    return max(timed, default=(0, "none"))


async def beside_play(chat, tables, work):
    """The seconds that the work takes, and the waits of the clicks and dailies made meanwhile."""
    clicks, dailies, started = [], [], time.monotonic()
    working = asyncio.create_task(work)

    async def keep_clicking():
        while not working.done():
            clicks.extend(await play(tables, 1, CLICKS_PER_SECOND))

    async def keep_claiming():
        while not working.done():
            asked = time.monotonic()
            await ask(chat, f"claimant{asked}", "daily", "lobby", SERVER)
            dailies.append(time.monotonic() - asked)
            await asyncio.sleep(0.2)

    async with asyncio.TaskGroup() as group:
        group.create_task(keep_clicking())
        group.create_task(keep_claiming())
        await working
        seconds = time.monotonic() - started
    return seconds, clicks, dailies


async def measure(report):
    chat = Discord()
    chat.server_of = lambda _: SERVER
    chat.fake.directory.names |= {person: f"member{person}" for person in people(MAX_ROWS)}
    csv, leaderboard = file_of(as_csv, MAX_ROWS, 1), file_of(as_json, MAX_ROWS, 2)
    undecided = file_of(as_undecided, MAX_ROWS, 4)
    too_long = file_of(as_csv, MAX_ROWS + 1, 3)
    async with staged(chat) as stage:
        tables = deque(await open_tables(chat, TABLES))
        report.figure("Clicks, undisturbed", spread(await play(tables, 5, CLICKS_PER_SECOND)))
        for name, work in (
            ("CSV, into new wallets", lambda: import_chips(chat, csv)),
            ("JSON, over those wallets", lambda: import_chips(chat, leaderboard)),
            ("A menu, and its preview", lambda: pick_column(chat, undecided)),
            ("Export", lambda: export_chips(chat)),
        ):
            slowest_command(stage.redis)
            seconds, clicks, dailies = await beside_play(chat, tables, work())
            report.target(name, f"{seconds:.1f} s", "within a minute", seconds < 60)
            is_met = p99(clicks) < 0.1
            report.target(f"  {len(clicks)} clicks", spread(clicks), "p99 under 100 ms", is_met)
            report.figure(f"  {len(dailies)} dailies", spread(dailies))
            longest, command = slowest_command(stage.redis)
            figure = f"{ms(longest)}, {command}"
            report.target("  Redis's slowest command", figure, "100 ms", longest < 0.1)
        await chart_beside_reading(chat, report)
        started = time.monotonic()
        await upload(chat, too_long, "more than")
        report.figure("Refusing one row too many", f"{time.monotonic() - started:.1f} s")
        used = stage.redis.call("INFO", "memory")["used_memory"] / 1e6
        report.figure("Memory", f"the bot {stage.megabytes():.0f} MB, Redis {used:.0f} MB")


if __name__ == "__main__":
    gc.set_threshold(0)  # The fake is in this process, whose pauses would pass for the bot's.
    asyncio.run(measure(report := Report()))
    sys.exit(report.has_misses)
