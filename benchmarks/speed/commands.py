"""Every chat command and subcommand, on a small server and on one of 100,000 wallets."""

import asyncio
import re
import shlex
import tempfile
import time
from collections import defaultdict
from statistics import median

from adapters.redis.client.connection import connect
from adapters.redis.store import RedisStore
from benchmarks.speed.cases import CHAT_COMMANDS, SUBCOMMANDS
from benchmarks.speed.chats import Discord, Slack
from benchmarks.speed.population import add_busy_month, populate
from benchmarks.speed.release import TODAY
from benchmarks.speed.report import ms
from benchmarks.speed.stage import SERVE_UNBUDGETED, staged
from benchmarks.speed.visits import SERVER, time_case
from core.game.rules import Rules
from core.house.house import House
from tests.fakes.discord.world import TOKEN
from tests.fakes.redis import DURABLE, RedisServer
from tests.program import UPCARD

SMALL, LARGE = 20, 100_000
RUNS = 3
_LONG_SECONDS = 2
"""A case that takes this long is not run again."""
_NOTABLE_SECONDS = 0.05


async def measure(report, size):
    sizes = SMALL, round(LARGE * size)
    report.figure("Each row", "the median at {:,} wallets, and at {:,}".format(*sizes))
    for platform in Discord, Slack:
        timings = defaultdict(list)
        for wallets in sizes:
            async for name, runs in _chat_commands(platform(), wallets, RUNS if size == 1 else 1):
                timings[name].append(runs)
        rows = {name: _summary(*runs) for name, runs in timings.items()}
        _worst_first(report, platform.name, rows)
    seconds = defaultdict(list)
    for wallets in sizes:
        async for line, taken in _subcommands(wallets):
            seconds[line].append(taken)
    _worst_first(report, "upcard", {line: (both, "") for line, both in seconds.items()})


def _summary(small, large):
    """Return both medians, and remarks on an earlier first answer and on a slower first use."""
    medians = [median(each.done for each in runs) for runs in (small, large)]
    answered, remarks = median(each.answered for each in large), ""
    if medians[1] - answered > _NOTABLE_SECONDS:
        remarks += f"; first answer after {ms(answered)}"
    if small[0].done - medians[0] > _NOTABLE_SECONDS:
        remarks += f"; {ms(small[0].done)} the first time"
    return medians, remarks


def _worst_first(report, title, rows):
    for name, ((small, large), remarks) in sorted(rows.items(), key=lambda row: -max(row[1][0])):
        report.figure(f"{title} {name}", f"{ms(small)} and {ms(large)}{remarks}")


async def _chat_commands(chat, wallets, most_runs):
    async with staged(chat, SERVE_UNBUDGETED) as stage:
        await _fill(stage.redis, chat, wallets)
        for name, steps in CHAT_COMMANDS.items():
            runs = [await time_case(chat, steps)]
            while len(runs) < most_runs and runs[-1].done < _LONG_SECONDS:
                runs.append(await time_case(chat, steps))
            yield name, runs


async def _subcommands(wallets):
    discord, slack = Discord(), Slack()
    with RedisServer(**DURABLE) as redis, tempfile.TemporaryDirectory() as folder:
        async with discord.fake, slack.fake:
            await _fill(redis, discord, wallets)
            # No token, proxy or .env of the developer's reaches a command.
            settings = {"PYTHONPATH": str(TODAY), "REDIS_URL": redis.url}
            settings |= {"UPCARD_DATA_DIR": folder, "UPCARD_BACKUP_DIR": "off"}
            settings |= discord.environment() | slack.environment()
            names = {"server": discord.server(SERVER), "wallets": f"{wallets:,}", "token": TOKEN}
            names["shoe"] = shlex.quote(str(TODAY / "tests/formats/shoe-1.json"))
            for run in SUBCOMMANDS:
                yield run.line, await _time_run(run, names, folder, settings)


async def _time_run(run, names, folder, settings):
    wanted, started = re.compile(run.prints.format_map(names), re.DOTALL), time.monotonic()
    process = await asyncio.create_subprocess_exec(
        *UPCARD,
        *shlex.split(run.line.format_map(names)),
        cwd=folder,
        env=settings,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    process.stdin.write(run.stdin.format_map(names).encode())
    process.stdin.close()
    output = ""
    async for line in process.stdout:
        output += line.decode()
        if run.runs_on and wanted.search(output):
            process.terminate()
            break
    seconds = time.monotonic() - started
    await process.communicate()
    assert process.returncode == 0, f"{run.line} failed: {output[-150:]}"
    assert wanted.search(output), f"{run.line} printed {output[-150:]!r}"
    return seconds


async def _fill(redis, chat, wallets):
    async with connect(redis.url, timeout_seconds=60) as client:
        house = House(RedisStore(client), time.time)
        await house.solutions.solve(Rules())
        copies = [chat.member(f"member{number}") for number in range(wallets - 1)]
        await populate(house, client, chat.server(SERVER), copies)
        if wallets > SMALL:
            await add_busy_month(house, client, chat.server(SERVER), copies)
