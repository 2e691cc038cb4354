"""The bot's CPU for a click, against an empty handler that redraws the same message.

Bets, moves and the empty handler take turns at one rate, so that each meets the same machine.
The moves include those that end a round, with its settlement, its record and its grading.
"""

import asyncio
import json
import sys
from collections import Counter
from itertools import count

from benchmarks.speed.chats import Discord, Slack
from benchmarks.speed.crowd import click_while, open_tables
from benchmarks.speed.report import ms
from benchmarks.speed.stage import SERVE_UNBUDGETED, staged

PEOPLE = 200
_FIRST_MOVE = ["Hit", "Stand", "Double", "Surrender", "Join", "Leave", "Hint", "Solo"]


async def measure(report, size):
    for platform in (Discord, Slack):
        for seats, rounds in ((1, 4), (5, 2)):
            costs = await _compare(platform, seats, max(1, round(rounds * size)))
            name, ratio = f"{platform.name}, {seats} at a table", costs["move"] / costs["empty"]
            figures = f"{ms(costs['move'])} against {ms(costs['empty'])}, {ratio:.2f}×"
            report.target(f"{name}, a move", figures, "at most 2.3×", ratio <= 2.3)
            report.figure(f"{name}, a bet", ms(costs["bet"]))


async def _compare(platform, seats, rounds):
    seconds, clicks = Counter(), Counter()

    async def run(kind, stage, tables, condition):
        started = stage.cpu_seconds()
        clicks[kind] += await click_while(tables, condition)
        await asyncio.sleep(0.1)  # For what the bot does after its answer.
        seconds[kind] += stage.cpu_seconds() - started

    async with staged(platform(), SERVE_UNBUDGETED) as upcard:
        tables = await open_tables(upcard.chat, PEOPLE // seats, seats)
        await _bet(run, upcard, tables)
        async with staged(platform(), _empty_handler(upcard.chat, tables)) as empty:
            likenesses = await open_tables(empty.chat, len(tables))
            for number in range(1 + rounds):
                await run("move", upcard, tables, lambda table: not table.is_betting)
                await run("empty", empty, likenesses, _times(PEOPLE))
                if number == 0:  # It warms the bots up, and solves the rules.
                    await asyncio.sleep(1)
                    seconds.clear()
                    clicks.clear()
                if number < rounds:
                    await _bet(run, upcard, tables)
    return {kind: seconds[kind] / clicks[kind] for kind in clicks}


async def _bet(run, stage, tables):
    bets = {table: _times(len(table.people)) for table in tables}
    await run("bet", stage, tables, lambda table: bets[table](table))


def _times(most):
    asked = count()
    return lambda table: next(asked) < most


def _empty_handler(chat, tables):
    """The program, given a message that Upcard has just drawn for a hand's first move."""
    table = next(each for each in tables if list(each.shown.buttons) == _FIRST_MOVE)
    posted = chat.fake.channel(*table.where).messages[table.shown.id]
    if isinstance(chat, Discord):
        module, message = "empty_discord", posted.body["embeds"][0]["description"]
    else:
        module, message = "empty_slack", json.dumps(posted.payload)
    return sys.executable, "-m", f"benchmarks.speed.{module}", message
