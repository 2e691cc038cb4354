"""The maintenance lease, which serializes restores, upgrades and deletions of a server's data.

A process that starts meanwhile waits for the lease too.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import Any

from adapters.redis.client.bounded import Commands
from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import UPKEEP
from adapters.redis.errors import StoreInUse, StoreUnusable
from adapters.redis.layout.keys import LEASE, PRESENCE
from adapters.redis.layout.presence import POLL_SECONDS, is_any_alive, lease, release
from core.house.store.errors import StoreUnavailable

log = logging.getLogger(__name__)

_NAME = "maintenance"
_HOLDER = UPKEEP + "maintainer"
"""Key of the fencing token of the lease's latest holder. Unlike the lease, it has no TTL."""
_TRIES_BEFORE_LOGGING = 5


class _FencedExecutor(Executor):
    """An executor that refuses batches and format stamps once another process has taken over.

    This stops a process that stalled until its lease expired, and whose work has since been undone.
    """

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
        if await self.execute("GET", _HOLDER) != self._token:
            raise StoreUnusable(
                "This process stood still for so long that another took the store over.\n"
                "Run `upcard audit`. If it finds a fault, stop the bot and restore a backup."
            )


@asynccontextmanager
async def maintenance(client: Client) -> AsyncIterator[Executor]:
    """Hold the maintenance lease, and yield an executor that fails if another process takes over.

    Wait until the current holder finishes, or until a dead holder's lease expires.
    """
    for tries in count():
        async with lease(client, _NAME) as is_held:
            if is_held:
                async with _fenced(client) as executor:
                    yield executor
                return
        if tries == _TRIES_BEFORE_LOGGING:
            log.info("Waiting for another process, which is restoring or upgrading the store")
        await asyncio.sleep(POLL_SECONDS)


@asynccontextmanager
async def _fenced(client: Client) -> AsyncIterator[Executor]:
    """Store a new fencing token, and yield an executor that checks it."""
    executor, token = Executor(client), secrets.token_hex(8)
    fenced: Executor = _FencedExecutor(client, token)
    try:
        await executor.execute("SET", _HOLDER, token)
    except StoreUnavailable:  # A full Redis still allows DEL, which fences the last holder.
        await executor.execute("DEL", _HOLDER)
        fenced = executor
    try:
        yield fenced
    finally:
        await release(executor, _HOLDER, token)


async def is_under_maintenance(executor: Executor) -> bool:
    return bool(await executor.execute("EXISTS", LEASE + _NAME))


async def check_alone(executor: Executor, own_mark: str) -> None:
    """Raise `StoreInUse` if any live process but this one has a presence mark in the store."""
    if marks := {key async for key in executor.scan(PRESENCE)} - {own_mark}:
        log.info("Waiting to see whether another Upcard process is still using the store")
        if await is_any_alive(executor, marks):
            raise StoreInUse
