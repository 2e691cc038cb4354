"""Bringing a store up to this release's format, in place.

Each step may be cut short, repeated, or run by two processes at once.
"""

import logging
from collections.abc import Awaitable, Callable

from adapters.redis.client.caller import Caller, Script
from adapters.redis.client.connection import Client
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, format_of, upgrading_to
from adapters.redis.errors import StoreUnusable
from adapters.redis.layout.erasures import note_erasure
from adapters.redis.layout.keys import PRESENCE
from adapters.redis.layout.migrations import MIGRATIONS
from adapters.redis.layout.presence import is_any_alive
from adapters.redis.layout.servers import RedisServers

log = logging.getLogger(__name__)

_SWAP_STAMP = Script("swap_stamp")


async def upgrade(client: Client, back_up: Callable[[], Awaitable[None]]) -> None:
    """One format at a time. The stamp changes first, so that no older process writes after it.

    `back_up` is called before the first change, unless that was made by an upgrade cut short.
    """
    caller, is_first_step = Caller(client), True
    if not await caller.call("EXISTS", FORMAT_KEY):
        await caller.run(_SWAP_STAMP, [FORMAT_KEY], "", FORMAT)
    while (stored := format_of(stamp := await caller.call("GET", FORMAT_KEY))) < FORMAT:
        upgrading = upgrading_to(target := stored + 1)
        await _wait_until_unused(caller)
        if is_first_step and stamp != upgrading:
            await back_up()
        is_first_step = False
        await caller.run(_SWAP_STAMP, [FORMAT_KEY], stamp, upgrading)
        if await caller.call("GET", FORMAT_KEY) != upgrading:
            continue
        try:
            # A process marks the store before it reads the stamp, so one that slipped in shows.
            await _wait_until_unused(caller)
        except StoreUnusable:
            await caller.run(_SWAP_STAMP, [FORMAT_KEY], upgrading, stamp)
            raise
        await caller.stamp_buckets(str(FORMAT))
        await _migrate(caller, target)
        await note_erasure(caller)  # Earlier releases left what they erased in the log.
        await caller.run(_SWAP_STAMP, [FORMAT_KEY], upgrading, target)
        log.info("Upgraded the store's format", extra={"from": stored, "to": target})


async def _migrate(caller: Caller, target: int) -> None:
    servers = RedisServers(caller)
    for platform in await servers.platforms():
        for server in await servers.deletion_times(platform):
            for migration in MIGRATIONS[target]:
                await migration(caller, server)


async def _wait_until_unused(caller: Caller) -> None:
    """By any older process. A living one renews its mark, and a dead one's runs out."""
    marks = set()
    async for key in caller.scan(PRESENCE):
        mark = await caller.call("GET", key)
        if mark is not None and int(mark or 1) < FORMAT:  # Format 1 left its marks empty.
            marks.add(key)
    if marks:
        log.info("Waiting to see whether an earlier Upcard is still using the store")
    if await is_any_alive(caller, marks):
        raise StoreUnusable(
            "An earlier Upcard is using this store, and would misread it in format "
            f"{FORMAT}.\nStop every process of that release, then start this one again."
        )
