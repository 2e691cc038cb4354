"""A clock that follows Redis's time, so that all processes agree on every deadline."""

import asyncio
import time
from contextlib import suppress
from typing import Self

from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor, Script
from adapters.redis.client.formats import FORMAT_KEY
from core.house.store.errors import StoreUnavailable

_SYNC_SECONDS = 30
# A script with a key always runs on the same node of a Cluster.
_TIME = Script("time")


class RedisClock:
    """A callable that returns Redis's Unix time, as the local monotonic clock plus an offset."""

    def __init__(self, client: Client) -> None:
        self._executor = Executor(client)
        self._offset = 0.0

    @classmethod
    async def start(cls, client: Client) -> Self:
        clock = cls(client)
        await clock._sync()
        return clock

    def __call__(self) -> float:
        return time.monotonic() + self._offset

    async def keep(self) -> None:
        """Resynchronize with Redis at intervals, until cancelled."""
        while True:
            await asyncio.sleep(_SYNC_SECONDS)
            with suppress(StoreUnavailable):
                await self._sync()

    async def _sync(self) -> None:
        seconds, microseconds = await self._executor.run_script(_TIME, [FORMAT_KEY])
        self._offset = int(seconds) + int(microseconds) / 1e6 - time.monotonic()
