"""Holding one server still while it is copied. If the backup dies, the pause lapses by itself."""

import asyncio
import secrets
import time
from contextlib import suppress
from typing import Self

from adapters.redis.client.caller import Caller, Script
from adapters.redis.layout.keys import keys_of
from core.house.place import Server
from core.house.store.protocol import BRIEF_PAUSE_SECONDS, StoreUnavailable

LEASE_SECONDS = 5
_REMEMBER_SECONDS = 900
"""Longer than any clock at a table, which reads the end of the pause to start afresh from it."""

_PAUSE = Script("pause")


class Pause:
    """A store that is full, or a replica, takes no pause. The copy then goes on without."""

    def __init__(self, caller: Caller, server: Server) -> None:
        self._caller = caller
        self._key = keys_of(server).pause
        self._token = secrets.token_hex(8)
        self.was_unbroken = False

    async def __aenter__(self) -> Self:
        self._began = time.monotonic()
        await self._step("begin", LEASE_SECONDS)
        self._renewal = asyncio.create_task(self._renew())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._renewal.cancel()
        is_brief = time.monotonic() - self._began < BRIEF_PAUSE_SECONDS
        self.was_unbroken = await self._step("forget" if is_brief else "end", 0)

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 5)
            await self._step("renew", LEASE_SECONDS)

    async def _step(self, step: str, seconds: float) -> bool:
        with suppress(StoreUnavailable):
            facts = step, self._token, seconds, _REMEMBER_SECONDS
            return bool(await self._caller.run(_PAUSE, [self._key], *facts))
        return False
