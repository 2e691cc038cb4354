"""One Discord process with 1,000 open tables, one with 10,000, and the release with 10,000."""

import asyncio
from collections import deque
from contextlib import AsyncExitStack
from itertools import product

from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables, play
from benchmarks.speed.release import TODAY, released_source
from benchmarks.speed.report import ms, p99, spread
from benchmarks.speed.stage import staged

TURNS = 4
TURN_SECONDS = 8
IDLE_SECONDS = 15


async def measure(report, size):
    async with AsyncExitStack() as stack:
        sources = TODAY, TODAY, stack.enter_context(released_source())
        stages = [await stack.enter_async_context(staged(Discord(), source=s)) for s in sources]
        crowds = [
            deque(await open_tables(stage.chat, round(count * size)))
            for stage, count in zip(stages, (1000, 10_000, 10_000), strict=True)
        ]
        await _compare(report, stages, crowds, TURN_SECONDS * size)
        await _idle(report, stages[1], crowds[1], max(5, IDLE_SECONDS * size))


async def _compare(report, stages, crowds, seconds):
    for tables in crowds:
        await play(tables, 2)
    waits, bot_seconds, redis_seconds = ([], [], []), [0, 0, 0], [0, 0, 0]
    for _, (side, stage) in product(range(TURNS), enumerate(stages)):
        bot, redis = stage.cpu_seconds(), stage.redis_cpu_seconds()
        waits[side].extend(await play(crowds[side], seconds))
        bot_seconds[side] += stage.cpu_seconds() - bot
        redis_seconds[side] += stage.redis_cpu_seconds() - redis
    few, many = (f"{len(tables):,}" for tables in crowds[:2])
    name = f"{many} tables, {len(waits[1]):,} clicks at 150 a second, click to redraw"
    is_met = p99(waits[1]) < 0.1 and max(waits[1]) < 3
    report.target(name, spread(waits[1]), "p99 under 100 ms, none past 3 s", is_met)
    report.figure("The release, likewise", spread(waits[2]))
    for name, write, (small, large) in (
        ("Bot CPU a click", ms, [bot_seconds[side] / len(waits[side]) for side in (0, 1)]),
        ("Redis CPU a click", ms, [redis_seconds[side] / len(waits[side]) for side in (0, 1)]),
        ("Bot memory", "{:.0f} MB".format, [stage.megabytes() for stage in stages[:2]]),
    ):
        figures = f"{write(small)} at {few}, {write(large)} at {many}, {large / small - 1:+.1%}"
        report.target(name, figures, "within 10%", large <= 1.1 * small)


async def _idle(report, stage, tables, seconds):
    bot, redis = stage.cpu_seconds(), stage.redis_cpu_seconds()
    await asyncio.sleep(seconds)
    share = (stage.cpu_seconds() - bot) / seconds
    figures = f"{share:.2%} of a core (Redis: {(stage.redis_cpu_seconds() - redis) / seconds:.2%})"
    report.target(f"CPU with {len(tables):,} idle tables", figures, "under 2%", share < 0.02)
