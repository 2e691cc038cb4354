"""Pauses play on one chat server while a backup copies that server's keys."""

import asyncio
import secrets
import time
from contextlib import suppress
from typing import Literal, Self

from adapters.redis.client.executor import Executor, Script
from adapters.redis.layout.keys import keys_of
from core.house.model.place import Server
from core.house.store.errors import BRIEF_PAUSE_SECONDS, StoreUnavailable

LEASE_SECONDS = 5
_REMEMBER_SECONDS = 900
"""The TTL of the pause's key. It outlasts any table's clock, which restarts at the pause's end."""

_PAUSE = Script("pause")


class Pause:
    """A context manager that blocks commits on one chat server, and renews its own lease.

    If the backup dies, the lease expires. A full Redis or a replica cannot store the pause, and the
    block then runs unpaused. Afterwards `was_unbroken` is True if the pause held throughout.
    """

    def __init__(self, executor: Executor, server: Server) -> None:
        self._executor = executor
        self._key = keys_of(server).pause
        self._token = secrets.token_hex(8)
        self.was_unbroken = False

    async def __aenter__(self) -> Self:
        self._began = time.monotonic()
        await self._change("begin", LEASE_SECONDS)
        self._renewal = asyncio.create_task(self._renew())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._renewal.cancel()
        is_brief = time.monotonic() - self._began < BRIEF_PAUSE_SECONDS
        self.was_unbroken = await self._change("forget" if is_brief else "end", 0)

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 5)
            await self._change("renew", LEASE_SECONDS)

    async def _change(
        self, change: Literal["begin", "renew", "end", "forget"], seconds: float
    ) -> bool:
        """Begin, renew or end the pause, whose lease then lasts for `seconds`.

        Return False if this object does not hold the pause. "forget" ends the pause without
        restarting the tables' clocks.
        """
        with suppress(StoreUnavailable):
            facts = change, self._token, seconds, _REMEMBER_SECONDS
            return bool(await self._executor.run_script(_PAUSE, [self._key], *facts))
        return False
