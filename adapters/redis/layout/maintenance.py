"""Keeping restores, upgrades and deletions apart from each other, and from a process's start."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import Any

from adapters.redis.client.bounded import Commands
from adapters.redis.client.caller import Caller
from adapters.redis.client.connection import Client
from adapters.redis.client.formats import UPKEEP
from adapters.redis.errors import StoreInUse, StoreUnusable
from adapters.redis.layout.keys import LEASE, PRESENCE
from adapters.redis.layout.presence import POLL_SECONDS, is_any_alive, lease, release
from core.house.store.protocol import StoreUnavailable

log = logging.getLogger(__name__)

_NAME = "maintenance"
_HOLDER = UPKEEP + "maintainer"
"""The token of the last process to take the lease. Unlike the lease, it does not run out."""
_QUIET_TRIES = 5


class _FencedCaller(Caller):
    """Stops a process that stood still for so long that another took over, and undid its work."""

    def __init__(self, client: Client, token: str) -> None:
        super().__init__(client)
        self._token = token

    async def batch(self, commands: Commands) -> list[Any]:
        await self._check()
        return await super().batch(commands)

    async def stamp_buckets(self, stamp: str) -> None:
        await self._check()
        await super().stamp_buckets(stamp)

    async def _check(self) -> None:
        if await self.call("GET", _HOLDER) != self._token:
            raise StoreUnusable(
                "This process stood still for so long that another took the store over.\n"
                "Run `upcard audit`. If it finds a fault, stop the bot and restore a backup."
            )


@asynccontextmanager
async def maintenance(client: Client) -> AsyncIterator[Caller]:
    """Waits for another process to finish, or for a dead one's lease to run out."""
    for tries in count():
        async with lease(client, _NAME) as is_held:
            if is_held:
                async with _fenced(client) as caller:
                    yield caller
                return
        if tries == _QUIET_TRIES:
            log.info("Waiting for another process, which is restoring or upgrading the store")
        await asyncio.sleep(POLL_SECONDS)


@asynccontextmanager
async def _fenced(client: Client) -> AsyncIterator[Caller]:
    caller, token = Caller(client), secrets.token_hex(8)
    fenced: Caller = _FencedCaller(client, token)
    try:
        await caller.call("SET", _HOLDER, token)
    except StoreUnavailable:  # Out of memory, the former holder can still be shut out.
        await caller.call("DEL", _HOLDER)
        fenced = caller
    try:
        yield fenced
    finally:
        await release(caller, _HOLDER, token)


async def is_under_maintenance(caller: Caller) -> bool:
    return bool(await caller.call("EXISTS", LEASE + _NAME))


async def check_alone(caller: Caller, own_mark: str) -> None:
    if marks := {key async for key in caller.scan(PRESENCE)} - {own_mark}:
        log.info("Waiting to see whether another Upcard process is still using the store")
        if await is_any_alive(caller, marks):
            raise StoreInUse
