"""Bounds the interactions that a process has in flight, on all its platforms together.

An interaction is served if there is room, refused in one cheap answer if there is none, and dropped
if even the refusals have no room.
"""

import asyncio
import logging
import math
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from enum import Enum, unique

from core.chat.dispatch.pacer import Pacer
from core.house.model.place import Server

log = logging.getLogger(__name__)

MOST_IN_FLIGHT = 1250
"""One server's share of this bound lets a whole tournament enter at once."""
MOST_AHEAD_WHEN_BEHIND = 100
"""The longest queue that a move may join while the CPU is behind.

A longer queue absorbs a burst, but only delays the refusals of a lasting load.
"""
MOST_BRIEF_ANSWERS = 300
"""The bound on refusals and other answers that need no store. Each may hold a connection."""
START_WITHIN_SECONDS = 1.5
"""How long a move may wait to start. The rest of its deadline is for serving the move."""
_OLDEST_BRIEF_SECONDS = 2
"""The age of an interaction at which its brief answer is no longer worth starting."""
BEHIND_SECONDS = 1
"""How long the CPU counts as behind after the queue has caused a refusal."""
CALM_SECONDS = 60
"""The time without a refusal after which an overload is a new one, and is logged."""
_STARTS_PER_PASS = 2
_BRIEF_ANSWERS_PER_PASS = 12
"""With `_STARTS_PER_PASS`, this keeps about a third of the CPU for play, whatever the load."""


@unique
class Priority(Enum):
    """The fraction of each bound, and of the longest wait, that an interaction may use."""

    MOVE = 1.0
    """A move in a dealt hand, on which chips and other players depend."""
    BET = 0.8
    OTHER = 0.6


class Overloaded(Exception):
    """The process has no room for the interaction."""


class LoadShedder:
    """Decides whether an interaction is served, refused or dropped."""

    def __init__(self) -> None:
        self._served, self._briefly_answered = _Occupancy(), _Occupancy()
        self._serving_pacer = Pacer(_STARTS_PER_PASS)
        self._brief_pacer = Pacer(_BRIEF_ANSWERS_PER_PASS)
        self._refused_at = self._behind_until = -math.inf

    @asynccontextmanager
    async def admit(self, server: Server, priority: Priority) -> AsyncIterator[None]:
        """Wait for an interaction's turn, and hold its room for the block. Raise `Overloaded`."""
        if not self._served.has_room(server, MOST_IN_FLIGHT * priority.value):
            raise self._overloaded()
        with self._served.hold(server):
            if not await self._wait_for_turn(server, priority):
                self._behind_until = _now() + BEHIND_SECONDS
                raise self._overloaded()
            yield

    def may_refuse_play(self, server: Server) -> bool:
        """True while a move or a bet of the server's might find no room."""
        has_room = self._served.has_room(server, MOST_IN_FLIGHT * Priority.BET.value)
        return _now() < self._behind_until or not has_room

    async def answer_briefly(
        self, server: Server, answer: Callable[[], Awaitable[None]], age: float = 0
    ) -> bool:
        """Send an answer that needs no store, such as a refusal. Return False if it is dropped."""
        if age >= _OLDEST_BRIEF_SECONDS or not self._briefly_answered.has_room(
            server, MOST_BRIEF_ANSWERS
        ):
            return False
        with self._briefly_answered.hold(server):
            if is_in_time := await self._brief_pacer.wait(server, _OLDEST_BRIEF_SECONDS - age):
                await answer()
        return is_in_time

    async def _wait_for_turn(self, server: Server, priority: Priority) -> bool:
        """Return True once the interaction may start, or False if the queue is too long."""
        pacer, is_behind = self._serving_pacer, _now() < self._behind_until
        if is_behind and pacer.tasks_ahead(server) >= MOST_AHEAD_WHEN_BEHIND * priority.value:
            return False
        return await pacer.wait(server, START_WITHIN_SECONDS * priority.value)

    def _overloaded(self) -> Overloaded:
        if (now := _now()) > self._refused_at + CALM_SECONDS:
            log.warning(
                "Upcard is overloaded, and refuses what it cannot serve in time",
                extra={"remedy": "If this recurs, give it a faster core, or run more processes."},
            )
        self._refused_at = now
        return Overloaded()


class _Occupancy:
    """Counts interactions in flight, in all and for each server."""

    def __init__(self) -> None:
        self._total = 0
        self._by_server: Counter[Server] = Counter()

    def has_room(self, server: Server, bound: float) -> bool:
        """True if the server holds less room than is free. So no server takes over half."""
        return self._by_server[server] < bound - self._total

    @contextmanager
    def hold(self, server: Server) -> Iterator[None]:
        self._total += 1
        self._by_server[server] += 1
        try:
            yield
        finally:
            self._total -= 1
            self._by_server[server] -= 1
            if not self._by_server[server]:
                del self._by_server[server]


def _now() -> float:
    return asyncio.get_running_loop().time()
