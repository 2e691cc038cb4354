"""Keeping restores, upgrades and deletions apart from each other, and from a process's start."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

from adapters.redis.client.caller import Caller
from adapters.redis.client.connection import Client
from adapters.redis.errors import StoreInUse
from adapters.redis.layout.keys import LEASE, PRESENCE
from adapters.redis.layout.presence import POLL_SECONDS, is_any_alive, lease

log = logging.getLogger(__name__)

_NAME = "maintenance"
_QUIET_TRIES = 5


@asynccontextmanager
async def maintenance(client: Client) -> AsyncIterator[None]:
    """Waits for another process to finish, or for a dead one's lease to run out."""
    for tries in count():
        async with lease(client, _NAME) as is_held:
            if is_held:
                yield
                return
        if tries == _QUIET_TRIES:
            log.info("Waiting for another process, which is restoring or upgrading the store")
        await asyncio.sleep(POLL_SECONDS)


async def is_under_maintenance(caller: Caller) -> bool:
    return bool(await caller.call("EXISTS", LEASE + _NAME))


async def check_alone(caller: Caller, own_mark: str) -> None:
    if marks := {key async for key in caller.scan(PRESENCE)} - {own_mark}:
        log.info("Waiting to see whether another Upcard process is still using the store")
        if await is_any_alive(caller, marks):
            raise StoreInUse
