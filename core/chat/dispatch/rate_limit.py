"""A limit on each person's rate, far above real play, so that nobody can slow the others."""

from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from aiolimiter import AsyncLimiter
from cachetools import LRUCache

BURST = 100
PER_SECOND = 10
COSTLY = 5
"""The cost of a command that draws a picture, solves rules or reads much. Others cost 1."""
MAX_IN_FLIGHT = 10
"""The most total cost that one person may have in progress, which allows two worker jobs."""
_PEOPLE = 2000
"""How many people's buckets are cached. A bucket has refilled by the time that it is evicted."""


class TooFast(Exception):
    """The person is over their own limit."""


class RateLimit:
    def __init__(self) -> None:
        self._buckets: LRUCache[Hashable, AsyncLimiter] = LRUCache(_PEOPLE)
        self._in_flight: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def spend(self, person: Hashable, cost: int) -> AsyncIterator[None]:
        if (bucket := self._buckets.get(person)) is None:
            bucket = self._buckets[person] = AsyncLimiter(BURST, BURST / PER_SECOND)
        if self._in_flight[person] + cost > MAX_IN_FLIGHT or not bucket.has_capacity(cost):
            raise TooFast
        await bucket.acquire(cost)
        self._in_flight[person] += cost
        try:
            yield
        finally:
            self._in_flight[person] -= cost
            if not self._in_flight[person]:
                del self._in_flight[person]
