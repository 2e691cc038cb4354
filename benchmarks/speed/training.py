"""The bot's CPU for each click of the puzzle, practice and the count, in each game.

One person clicks at a time, so that all the CPU between two clicks is the first one's.
"""

import asyncio
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.speed.chats import Discord, Slack
from benchmarks.speed.report import ms
from benchmarks.speed.stage import SERVE_UNBUDGETED, staged
from core.game.games import GAMES
from tests.fakes.client import until

TARGET_SECONDS = 0.02
_PRACTICE_HANDS = 100
_SOLO_CLICKS = 80
"""Random ones, which leave the player with many habits."""
_MOVES = {"Hit", "Stand", "Double", "Split", "Surrender", "Rescue", "Twist", "Stick", "Buy"}
_OFFERS = {"Insure", "Even money", "Decline"}


async def measure(report, size):
    for platform in Discord, Slack:
        seconds = defaultdict(list)
        for game in GAMES:  # Each in a new process, whose caches are cold.
            async with staged(platform(), SERVE_UNBUDGETED) as stage:
                await _Pupil(stage, seconds).train(game, round(_PRACTICE_HANDS * size))
        for name, each in seconds.items():
            figures = f"median {ms(median(each))}, worst {ms(max(each))}, of {len(each)}"
            is_met = max(each) <= TARGET_SECONDS
            report.target(f"{platform.name}, {name}", figures, ms(TARGET_SECONDS), is_met)


class _Pupil:
    def __init__(self, stage, seconds):
        self._stage, self._chat, self._seconds = stage, stage.chat, seconds
        self._random = Random(1)
        self._shown = None

    async def train(self, game, practice_hands):
        self._chat.fake.admins.add("pupil")
        for line in f"admin set game {game}", "admin chips set @pupil 100k", "rules", "solo 10":
            await self._type(line)
        for _ in range(_SOLO_CLICKS):
            await self._press(self._any_move() or "Bet 10")

        await self._type("puzzle", "the first puzzle of a day")
        while move := self._any_move():
            await self._press(move, "a puzzle's answer")
        await self._press("Review", "a puzzle's review")

        await self._type("practice", "a practice hand")
        for _ in range(practice_hands):
            await self._press(self._any_move(), "a practice hand")

        await self._type("practice count", "a step of the count")
        while "Another shoe" not in self._shown.buttons:
            await self._press(self._random.choice([*self._shown.buttons]), "a step of the count")

    def _any_move(self):
        moves = [each for each in self._shown.buttons if each in _MOVES | _OFFERS]
        return moves and self._random.choice(moves)

    async def _type(self, line, name=None):
        await self._send(lambda: self._chat.type("pupil", line, "room", "home"), name)

    async def _press(self, label, name=None):
        await self._send(lambda: self._chat.click("pupil", self._shown, label), name)

    async def _send(self, send, name):
        started, exchange = self._cpu_seconds(), send()
        self._shown = await until(lambda: self._answer_to(exchange))
        await asyncio.sleep(0.1)  # For what the bot does after its answer, and its rate limit.
        if name:
            self._seconds[name].append(self._cpu_seconds() - started)

    def _answer_to(self, exchange):
        answers = self._chat.client.answer_so_far(exchange).messages
        return next((each for each in answers if each.text), None)

    def _cpu_seconds(self):
        """Linux's own count, since psutil's is in ticks of 10 ms."""
        threads = Path(f"/proc/{self._stage.bot.pid}/task").glob("*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e9
