"""Redis's time, so that processes whose own clocks disagree still agree on every deadline."""

import asyncio
import time
from contextlib import suppress
from typing import Self

from adapters.redis.client.caller import Caller, Script
from adapters.redis.client.connection import Client
from adapters.redis.client.formats import FORMAT_KEY
from core.house.store.protocol import StoreUnavailable

_SYNC_SECONDS = 30
# A script with a key always runs on the same node of a Cluster.
_TIME = Script("time")


class RedisClock:
    def __init__(self, client: Client) -> None:
        self._caller = Caller(client)
        self._offset = 0.0

    @classmethod
    async def start(cls, client: Client) -> Self:
        clock = cls(client)
        await clock._sync()
        return clock

    def __call__(self) -> float:
        return time.monotonic() + self._offset

    async def keep(self) -> None:
        """Follow Redis until cancelled."""
        while True:
            await asyncio.sleep(_SYNC_SECONDS)
            with suppress(StoreUnavailable):
                await self._sync()

    async def _sync(self) -> None:
        seconds, microseconds = await self._caller.run(_TIME, [FORMAT_KEY])
        self._offset = int(seconds) + int(microseconds) / 1e6 - time.monotonic()
