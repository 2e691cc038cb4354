"""`admin chips reset` of 100,000 wallets, through Discord, while people play on another server.

uv run --group benchmarks python -m benchmarks.reset

The bot is `upcard serve`, in a process of its own, with a Redis that syncs every write.
"""

import asyncio
import gc
import sys
import time
from collections import deque

import click

from adapters.redis.client.connection import connect
from adapters.redis.store import RedisStore
from benchmarks.import_chips import (
    CLICKS_PER_SECOND,
    SERVER,
    TABLES,
    answer,
    as_csv,
    file_of,
    import_chips,
    people,
    slowest_command,
)
from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables, play
from benchmarks.speed.report import Report, ms, p99, spread
from benchmarks.speed.stage import staged
from core.chat.files.balances.rows import MAX_ROWS
from core.house.house import House
from core.house.model.place import Server

MOST_SECONDS = 30


@click.command()
@click.option("--wallets", default=MAX_ROWS, type=click.IntRange(2, MAX_ROWS))
def main(wallets):
    gc.set_threshold(0)  # The fake is in this process, whose pauses would pass for the bot's.
    asyncio.run(measure(report := Report(), wallets))
    sys.exit(report.has_misses)


async def measure(report, wallets):
    chat = Discord()
    chat.server_of = lambda _: "other"
    chat.fake.directory.names |= {person: f"member{person}" for person in people(wallets)}
    async with staged(chat) as stage:
        await import_chips(chat, file_of(as_csv, wallets, 1), wallets)
        tables = deque(await open_tables(chat, TABLES))
        report.figure("Clicks, undisturbed", spread(await play(tables, 5, CLICKS_PER_SECOND)))
        slowest_command(stage.redis)
        clicks, resetting = [], asyncio.create_task(seconds_to_reset(chat))
        while not resetting.done():
            clicks += await play(tables, 1, CLICKS_PER_SECOND)
        seconds, target = resetting.result(), f"under {MOST_SECONDS} s"
        report.target(f"{wallets:,} wallets", f"{seconds:.1f} s", target, seconds < MOST_SECONDS)
        name = f"  {len(clicks)} clicks on another server"
        report.target(name, spread(clicks), "p99 under 100 ms", p99(clicks) < 0.1)
        longest, command = slowest_command(stage.redis)
        figure = f"{ms(longest)}, {command}"
        report.target("  Redis's slowest command", figure, "100 ms", longest < 0.1)
        done = await count_reset(stage)
        report.target("  Wallets at the starting chips", f"{done:,}", "all", done == wallets)


async def seconds_to_reset(chat):
    """From the click that confirms it, until the admin reads that it is done."""
    asked = chat.type("you", "admin chips reset", "lobby", SERVER)
    question = await answer(chat, asked, "Reset the economy?")
    started = time.monotonic()
    await answer(chat, chat.click("you", question, "Reset everything"), "The economy is reset")
    return time.monotonic() - started


async def count_reset(stage):
    server = Server("discord", stage.chat.fake.directory.id("server", SERVER))
    async with connect(stage.redis.url) as redis:
        house = House(RedisStore(redis), time.time)
        chips = (await house.context.config(server)).settings.starting_chips
        return list((await house.store.books.holdings(server)).wallets.values()).count(chips)


if __name__ == "__main__":
    main()
