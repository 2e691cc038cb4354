"""Handles contention: by queueing within one process, and by retrying across processes.

A queue stands before each table's lock. So clicks wait in order without polling Redis, whose lock
only settles contests between processes.
"""

import asyncio
import random
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from core.house.model.refusals import Busy
from core.house.store.errors import BRIEF_PAUSE_SECONDS, ServerPaused

T = TypeVar("T")

MAX_WAITERS = 64
TIMEOUT_SECONDS = 8
"""How long an action waits before it gives up with `Busy`.

This is longer than a table's lock lasts, so a dead holder delays an action but does not fail it.
"""


class Queues:
    """A bounded first-come lock for each key, kept only while it is in use."""

    def __init__(self, most_waiters: int | None = None) -> None:
        self._most_waiters = most_waiters
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._users: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def turn(self, key: Hashable) -> AsyncIterator["RetryBudget"]:
        """Hold the key's lock. Raise `Busy` if the queue is full or the wait was too long."""
        if self._users[key] > (self._most_waiters or MAX_WAITERS):
            raise Busy
        budget = RetryBudget()
        self._users[key] += 1
        try:
            async with self._locks.setdefault(key, asyncio.Lock()):
                budget.check()
                yield budget
        finally:
            self._users[key] -= 1
            if not self._users[key]:
                del self._users[key], self._locks[key]


class RetryBudget:
    """The timeout of one action, across its waits and retries."""

    def __init__(self) -> None:
        self._time = asyncio.get_running_loop().time
        self._started = self._time()

    @property
    def waited_seconds(self) -> float:
        return self._time() - self._started

    def restart(self) -> None:
        """Count the wait from now, for long work that has just made progress."""
        self._started = self._time()

    def check(self) -> None:
        if self.waited_seconds > TIMEOUT_SECONDS:
            raise Busy

    async def pause(self) -> None:
        """Sleep before a retry, or raise `Busy`. Jitter keeps processes from colliding again."""
        self.check()
        await asyncio.sleep(random.uniform(0.001, 0.005) + min(self.waited_seconds / 10, 0.05))

    async def wait_out(self, paused: ServerPaused) -> None:
        """Sleep before a retry during a backup's pause, or raise `paused` if it lasts long."""
        if self.waited_seconds > BRIEF_PAUSE_SECONDS:
            raise paused
        await self.pause()


async def keep_trying(
    attempt: Callable[[], Awaitable[T]], *retry_on: type[Exception], seconds: int = 600
) -> T:
    """Return the attempt's result, retrying once a second after any of the `retry_on` errors.

    This is for background work, which nobody would ask for again.
    """
    for _ in range(seconds):
        with suppress(*retry_on):
            return await attempt()
        await asyncio.sleep(1)
    return await attempt()
