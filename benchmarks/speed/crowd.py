"""People at tables. They know only what the channel shows them."""

import asyncio
import gc
import re
import time
from collections import deque
from contextlib import asynccontextmanager
from random import Random

CLICKS_PER_SECOND = 150
_WAITED_FOR = re.compile(r"p\d+(?= to act)|(?<=Waiting for @)p\d+")
_UNDEALT = "Place your bets"
"""Under a new result it reads "Next round: place your bets"."""
_HIT_CHANCE = 0.35


class Table:
    def __init__(self, chat, number, seats=1):
        self.chat = chat
        self.where = f"t{number}", chat.server_of(number)
        self.people = [f"p{number * seats + seat}" for seat in range(seats)]
        self.shown = None
        self._bets = 0
        self._random = Random(number)
        self._drawn = asyncio.Event()
        chat.watchers[self.where[0]] = self._on_draw

    @property
    def is_betting(self):
        return "Bet 10" in self.shown.buttons

    @property
    def is_at_rest(self):
        return self.is_betting and self._bets % len(self.people) == 0

    async def open(self):
        self.chat.type(self.people[0], "join", *self.where)
        await self.redrawn()
        await self._seated(self.people[0])
        for person in self.people[1:]:
            self.chat.type(person, "join", *self.where)
            await self._seated(person)

    async def click(self, seconds=30):
        """Press whatever comes next, and give the seconds until the table shows it."""
        if list(self.shown.buttons) == ["Join"]:  # It has closed, in a very slow run.
            await self.open()
        started = time.monotonic()
        if self.is_betting:
            person, label = self.people[self._bets % len(self.people)], "Bet 10"
            self._bets += 1
        else:
            person, label = self._waited_for(), self._move()
        self.chat.click(person, self.shown, label)
        await self.redrawn(seconds)
        while self.is_at_rest and _UNDEALT in self.shown.text:  # The bets are shown first.
            await self.redrawn(seconds)
        return time.monotonic() - started

    async def play_round(self):
        await self.click()
        while not self.is_at_rest:
            await self.click()

    async def redrawn(self, seconds=30):
        self._drawn.clear()
        async with asyncio.timeout(seconds):
            await self._drawn.wait()

    async def _seated(self, person):
        """On Slack a post names nobody, and an edit follows it."""
        while self.is_betting and not re.search(rf"\b{person}\b", self.shown.text):
            await self.redrawn()

    def _waited_for(self):
        if len(self.people) == 1:  # An empty handler's message names someone from another table.
            return self.people[0]
        named = _WAITED_FOR.search(self.shown.text)
        assert named, self.shown.text
        return named[0]

    def _move(self):
        if "Decline" in self.shown.buttons:
            return "Decline"
        return "Hit" if self._random.random() < _HIT_CHANCE else "Stand"

    def _on_draw(self, shown):
        if shown.buttons and shown != self.shown:  # A ping has no buttons.
            self.shown = shown
            self._drawn.set()


async def ticks(per_second=CLICKS_PER_SECOND):
    """Random arrivals, which do not slow down when the bot does. Gives how late each one is."""
    due, random = time.monotonic(), Random(0)
    while True:
        due += random.expovariate(per_second)
        await asyncio.sleep(due - time.monotonic())
        yield max(0, time.monotonic() - due)


async def open_tables(chat, count, seats=1):
    tables = [Table(chat, number, seats) for number in range(count)]
    await eight_at_a_time(table.open for table in tables)
    return tables


async def eight_at_a_time(jobs):
    left = iter(jobs)

    async def work():
        for job in left:
            await job()

    await asyncio.gather(*(work() for _ in range(8)))


async def click_while(tables, condition):
    """Click at each table for as long as it meets the condition. Gives the number of clicks."""
    ready, clicks = deque(filter(condition, tables)), []

    async def click(table):
        await table.click()
        if condition(table):
            ready.append(table)

    async with asyncio.TaskGroup() as group:
        async for _ in ticks():
            if ready:
                clicks.append(group.create_task(click(ready.popleft())))
            elif all(each.done() for each in clicks):
                break
    return len(clicks)


async def play(tables, seconds, per_second=CLICKS_PER_SECOND):
    """The tables of a deque take turns to play a round. Gives each click's wait for its redraw."""
    in_a_round, waits, ends = deque(), [], time.monotonic() + seconds
    clicking = 0

    async def click(table, late):
        nonlocal clicking
        waits.append(late + await table.click())
        (tables if table.is_at_rest else in_a_round).append(table)
        clicking -= 1

    async with no_collector(), asyncio.TaskGroup() as group:
        async for late in ticks(per_second):
            is_over = time.monotonic() > ends
            # So many are in a round at once that each gets a click a second.
            if tables and not is_over and len(in_a_round) < per_second:
                table = tables.popleft()
            elif in_a_round:
                table = in_a_round.popleft()
            elif clicking:
                continue
            else:
                break
            clicking += 1
            group.create_task(click(table, late))
    return waits


@asynccontextmanager
async def no_collector():
    """The fakes share this process, and its collector's pauses would pass for the bot's."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
