"""Bringing a store up to this release's format, in place.

Each step may be cut short, repeated, or run by two processes at once.
"""

import asyncio
import logging
import math

from adapters.redis.client.caller import Caller, Script
from adapters.redis.client.connection import Client
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, format_of, upgrading_to
from adapters.redis.errors import StoreUnusable
from adapters.redis.layout.keys import PRESENCE
from adapters.redis.layout.migrations import MIGRATIONS
from adapters.redis.layout.servers import RedisServers

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2

_SWAP_STAMP = Script("swap_stamp")


async def upgrade(client: Client) -> None:
    """One format at a time. The stamp changes first, so that no older process writes after it."""
    caller = Caller(client)
    if not await caller.call("EXISTS", FORMAT_KEY):
        await caller.run(_SWAP_STAMP, [FORMAT_KEY], "", FORMAT)
    while (stored := format_of(stamp := await caller.call("GET", FORMAT_KEY))) < FORMAT:
        upgrading = upgrading_to(target := stored + 1)
        await _wait_until_unused(caller)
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
    lives = dict.fromkeys(marks, math.inf)
    while lives:
        left = {mark: await caller.call("PTTL", mark) for mark in lives}
        if any(life == -1 or life > lives[mark] for mark, life in left.items()):
            raise StoreUnusable(
                "An earlier Upcard is using this store, and would misread it in format "
                f"{FORMAT}.\nStop every process of that release, then start this one again."
            )
        lives = {mark: life for mark, life in left.items() if life >= 0}
        await asyncio.sleep(POLL_SECONDS)
