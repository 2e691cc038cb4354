"""The bot's CPU for a click, against the last release and against an empty handler.

The three take turns at one rate, so that each meets the same machine. The moves include those that
end a round, with its settlement, its record and its grading.
"""

import asyncio
import json
import sys
from collections import Counter
from contextlib import AsyncExitStack
from itertools import count

from benchmarks.speed.chats import Discord, Slack
from benchmarks.speed.crowd import click_while, open_tables
from benchmarks.speed.release import TODAY, released_source
from benchmarks.speed.report import ms
from benchmarks.speed.stage import SERVE_UNBUDGETED, staged

PEOPLE = 200
TARGET = 0.7
_WARM_UP_ROUNDS = 2
"""The first solves the rules. In the second, five at a table hear of their title for company."""
_FIRST_MOVE = ["Hit", "Stand", "Double", "Surrender", "Join", "Leave", "Hint", "Solo"]


async def measure(report, size):
    with released_source() as release:
        for platform in (Discord, Slack):
            for seats, rounds in ((1, 6), (5, 2)):
                today, released, empty = await _compare(
                    platform, seats, max(1, round(rounds * size)), release
                )
                name, ratio = f"{platform.name}, {seats} at a table", today.mean / released.mean
                click = f"{name}, the mean click"
                figures = f"{ms(today.mean)} against {ms(released.mean)}, {ratio:.2f}×"
                if platform is Discord and seats == 1:
                    report.target(click, figures, f"{TARGET} of the release", ratio <= TARGET)
                else:
                    report.figure(click, figures)
                move, nothing = today.of("move"), empty.of("move")
                figures = f"{ms(move)} against an empty {ms(nothing)}, {move / nothing:.2f}×"
                report.figure(f"{name}, a move", figures)
                report.figure(f"{name}, a bet", ms(today.of("bet")))


class _Tally:
    """One program's tables, and its CPU for each kind of click."""

    def __init__(self, stage, tables):
        self.stage, self.tables = stage, tables
        self.seconds, self.clicks = Counter(), Counter()

    @property
    def mean(self):
        return self.seconds.total() / self.clicks.total()

    def of(self, kind):
        return self.seconds[kind] / self.clicks[kind]

    def clear(self):
        self.seconds.clear()
        self.clicks.clear()

    async def bet(self):
        bets = {table: _times(len(table.people)) for table in self.tables}
        await self.click("bet", lambda table: bets[table](table))

    async def play_hands(self):
        await self.click("move", lambda table: not table.is_betting)

    async def click(self, kind, condition):
        started = self.stage.cpu_seconds()
        self.clicks[kind] += await click_while(self.tables, condition)
        await asyncio.sleep(0.1)  # For what the bot does after its answer.
        self.seconds[kind] += self.stage.cpu_seconds() - started


async def _compare(platform, seats, rounds, release):
    async with AsyncExitStack() as stack:

        async def start(program, source, seats):
            stage = await stack.enter_async_context(staged(platform(), program, source))
            return _Tally(stage, await open_tables(stage.chat, table_count, seats))

        table_count = PEOPLE // seats
        bots = [await start(SERVE_UNBUDGETED, source, seats) for source in (TODAY, release)]
        for bot in bots:
            await bot.bet()
        empty = await start(_empty_handler(bots[0].stage.chat, bots[0].tables), TODAY, 1)
        for number in range(_WARM_UP_ROUNDS + rounds):
            for bot in bots:
                if number:
                    await bot.bet()
                await bot.play_hands()
            await empty.click("move", _times(PEOPLE))
            if number < _WARM_UP_ROUNDS:
                await asyncio.sleep(1)
                for each in (*bots, empty):
                    each.clear()
    return *bots, empty


def _times(most):
    asked = count()
    return lambda table: next(asked) < most


def _empty_handler(chat, tables):
    """The program, given a message that Upcard has just drawn for a hand's first move."""
    table = next(each for each in tables if list(each.shown.buttons) == _FIRST_MOVE)
    posted = chat.fake.channel(*table.where).messages[table.shown.id]
    if isinstance(chat, Discord):
        module, message = "empty_discord", posted.markdown
    else:
        module, message = "empty_slack", json.dumps(posted.payload)
    return sys.executable, "-m", f"benchmarks.speed.{module}", message
