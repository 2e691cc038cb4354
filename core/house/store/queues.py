"""Taking turns: inside one process by queueing, and across processes by trying again."""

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
PATIENCE_SECONDS = 8
"""Longer than a lock lasts, so that a dead holder delays an action but does not fail it."""


class Queues:
    """A bounded first-come lock for each key, kept only while it is in use."""

    def __init__(self, most_waiters: int | None = None) -> None:
        self._most_waiters = most_waiters
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._users: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def turn(self, key: Hashable) -> AsyncIterator["Patience"]:
        if self._users[key] > (self._most_waiters or MAX_WAITERS):
            raise Busy
        patience = Patience()
        self._users[key] += 1
        try:
            async with self._locks.setdefault(key, asyncio.Lock()):
                patience.check()
                yield patience
        finally:
            self._users[key] -= 1
            if not self._users[key]:
                del self._users[key], self._locks[key]


class Patience:
    """How long one action has been waiting, and when it gives up."""

    def __init__(self) -> None:
        self._time = asyncio.get_running_loop().time
        self._started = self._time()

    @property
    def waited_seconds(self) -> float:
        return self._time() - self._started

    def restart(self) -> None:
        """Counts the wait from now, for long work that has just made progress."""
        self._started = self._time()

    def check(self) -> None:
        if self.waited_seconds > PATIENCE_SECONDS:
            raise Busy

    async def pause(self) -> None:
        """Before another try. The jitter keeps two processes from meeting again."""
        self.check()
        await asyncio.sleep(random.uniform(0.001, 0.005) + min(self.waited_seconds / 10, 0.05))

    async def wait_out(self, paused: ServerPaused) -> None:
        if self.waited_seconds > BRIEF_PAUSE_SECONDS:
            raise paused
        await self.pause()


async def keep_trying(
    attempt: Callable[[], Awaitable[T]], *passing: type[Exception], seconds: int = 600
) -> T:
    """For work in the background, which nobody would ask for again. It tries once a second."""
    for _ in range(seconds):
        with suppress(*passing):
            return await attempt()
        await asyncio.sleep(1)
    return await attempt()
