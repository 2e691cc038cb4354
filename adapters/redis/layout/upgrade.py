"""Upgrades a store to this release's format, in place.

Each step is safe to interrupt, to repeat, and to run in two processes at once.
"""

import logging
from collections.abc import Awaitable, Callable

from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor, Script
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
    """Upgrade the store one format at a time. Raise `StoreUnusable` if an older Upcard uses it.

    Each step changes the format stamp first, so that no older process can write during the step.
    `back_up` is called before the first change, except when resuming an interrupted upgrade.
    """
    executor, is_first_step = Executor(client), True
    if not await executor.execute("EXISTS", FORMAT_KEY):
        await executor.run_script(_SWAP_STAMP, [FORMAT_KEY], "", FORMAT)
    while (stored := format_of(stamp := await executor.execute("GET", FORMAT_KEY))) < FORMAT:
        upgrading = upgrading_to(target := stored + 1)
        await _wait_until_unused(executor)
        if is_first_step and stamp != upgrading:
            await back_up()
        is_first_step = False
        await executor.run_script(_SWAP_STAMP, [FORMAT_KEY], stamp, upgrading)
        if await executor.execute("GET", FORMAT_KEY) != upgrading:
            continue
        try:
            # Check again for a process that has just started: it sets its mark before it reads
            # the stamp, so it either shows up here or sees the new stamp.
            await _wait_until_unused(executor)
        except StoreUnusable:
            await executor.run_script(_SWAP_STAMP, [FORMAT_KEY], upgrading, stamp)
            raise
        await executor.stamp_buckets(str(FORMAT))
        await _migrate(executor, target)
        await note_erasure(executor)  # Older releases never purged the append-only file.
        await executor.run_script(_SWAP_STAMP, [FORMAT_KEY], upgrading, target)
        log.info("Upgraded the store's format", extra={"from": stored, "to": target})


async def _migrate(executor: Executor, target: int) -> None:
    servers = RedisServers(executor)
    for platform in await servers.platforms():
        for server in await servers.deletion_times(platform):
            for migration in MIGRATIONS[target]:
                await migration(executor, server)


async def _wait_until_unused(executor: Executor) -> None:
    """Wait for older releases' presence marks to expire. Raise `StoreUnusable` on a renewal."""
    marks = set()
    async for key in executor.scan(PRESENCE):
        mark = await executor.execute("GET", key)
        if mark is not None and int(mark or 1) < FORMAT:  # Format 1 left its marks empty.
            marks.add(key)
    if marks:
        log.info("Waiting to see whether an earlier Upcard is still using the store")
    if await is_any_alive(executor, marks):
        raise StoreUnusable(
            "An earlier Upcard is using this store, and would misread it in format "
            f"{FORMAT}.\nStop every process of that release, then start this one again."
        )
