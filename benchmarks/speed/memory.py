"""The bot's memory through steady play, pictures, and more rule sets than it keeps.

Today's bot and the last release take turns, a stretch at a time.
"""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from itertools import cycle

import psutil

from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables
from benchmarks.speed.errands import new_rule_sets, picture
from benchmarks.speed.release import TODAY, released_source
from benchmarks.speed.stage import staged

TABLES = 1000
STRETCHES = 24
CHANGES_A_STRETCH = 7
ROUNDS_AT_ONCE = 4
TARGET_MEGABYTES = 256


async def measure(report, size):
    async with AsyncExitStack() as stack:
        runs = []
        for source in (TODAY, stack.enter_context(released_source())):
            stage = await stack.enter_async_context(staged(Discord(), source=source))
            regular, *tables = await open_tables(stage.chat, round(TABLES * size))
            await regular.play_round()
            runs.append(_Run(stage, regular, tables))
        for run in runs * STRETCHES:
            await run.stretch(max(1, round(CHANGES_A_STRETCH * size)))
        today, release = runs
        for name, run in (("Today", today), ("The release", release)):
            report.figure(name, ", ".join(f"{count:,} {what}" for what, count in run.done.items()))
            report.figure("On the way", ", ".join(f"{each:.0f}" for each in run.memory) + " MB")
        growth = today.memory[-1] / today.memory[-STRETCHES // 4 - 1] - 1
        report.target("Growth in the last quarter", f"{growth:+.1%}", "under 2%", growth < 0.02)
        figures = f"{today.peak:.0f} MB against {release.peak:.0f} MB"
        report.target(
            "At its peak", figures, f"{TARGET_MEGABYTES} MB", today.peak <= TARGET_MEGABYTES
        )


class _Run:
    def __init__(self, stage, regular, tables):
        self.memory, self.done = [], Counter()
        self._stage, self._regular = stage, regular
        self._turns = [cycle(tables[first::ROUNDS_AT_ONCE]) for first in range(ROUNDS_AT_ONCE)]
        self._changes = new_rule_sets(stage.chat, "office")

    @property
    def peak(self):
        return self._stage.peak_megabytes() if psutil.LINUX else max(self.memory)

    async def stretch(self, changes):
        errands = asyncio.create_task(self._run_errands(changes))

        async def keep_playing(tables):
            while not errands.done():
                await next(tables).play_round()
                self.done["rounds"] += 1

        await asyncio.gather(errands, *map(keep_playing, self._turns))
        self.memory.append(self._stage.megabytes())

    async def _run_errands(self, changes):
        chat, regular = self._stage.chat, self._regular
        for _ in range(changes):
            await anext(self._changes)
            await picture(chat, regular.people[0], "stats", *regular.where)
            self.done.update(["changes of rules", "stats"])
        await picture(chat, "you", "chart", "lobby", "office")
        self.done["charts"] += 1
