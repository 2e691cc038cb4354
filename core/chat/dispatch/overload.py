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
from enum import Enum

from core.chat.dispatch.pacer import Pacer
from core.house.model.place import Server

log = logging.getLogger(__name__)

MOST_IN_FLIGHT = 1250
"""The bound at ordinary times. One server's share of it lets a whole tournament enter at once."""
MOST_IN_FLIGHT_WHEN_OVERLOADED = 200
"""The bound just after a refusal. A long queue absorbs a burst, but only delays a lasting load."""
MOST_BRIEF_ANSWERS = 300
"""The bound on refusals and other answers that need no store. Each may hold a connection."""
LONGEST_WAIT_SECONDS = 1.5
"""How long a move may wait to start. The rest of its deadline is for serving the move."""
OVERLOADED_SECONDS = 1
"""How long the lower bound holds after a refusal."""
CALM_SECONDS = 60
"""The time without a refusal after which an overload is a new one, and is logged."""
_STARTS_PER_PASS = 2
_BRIEF_ANSWERS_PER_PASS = 12
"""With `_STARTS_PER_PASS`, this keeps about a third of the CPU for play, whatever the load."""


class Priority(Enum):
    """The fraction of the bound, and of the longest wait, that an interaction may use."""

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
        self._refused_at = -math.inf

    @asynccontextmanager
    async def admit(self, server: Server, priority: Priority) -> AsyncIterator[None]:
        """Wait for an interaction's turn, and hold its room for the block. Raise `Overloaded`."""
        arrived_at = (time := asyncio.get_running_loop().time)()
        is_overloaded = arrived_at < self._refused_at + OVERLOADED_SECONDS
        bound = MOST_IN_FLIGHT_WHEN_OVERLOADED if is_overloaded else MOST_IN_FLIGHT
        if not self._served.has_room(server, bound * priority.value):
            raise self._overloaded(arrived_at)
        with self._served.hold(server):
            if not await self._serving_pacer.wait(server, LONGEST_WAIT_SECONDS * priority.value):
                raise self._overloaded(time())
            yield

    async def answer_briefly(self, server: Server, answer: Callable[[], Awaitable[None]]) -> bool:
        """Send an answer that needs no store, such as a refusal. Return False if it is dropped."""
        if not self._briefly_answered.has_room(server, MOST_BRIEF_ANSWERS):
            return False
        with self._briefly_answered.hold(server):
            if is_in_time := await self._brief_pacer.wait(server, LONGEST_WAIT_SECONDS):
                await answer()
        return is_in_time

    def _overloaded(self, now: float) -> Overloaded:
        if now > self._refused_at + CALM_SECONDS:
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
