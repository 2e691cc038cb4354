"""Presence marks and leases: keys with a TTL, which a process renews for as long as it lives.

Every process keeps a presence mark, so that no restore or upgrade runs while it uses the store. A
lease is such a key with a fixed name, which only one process can hold.
"""

import asyncio
import math
import secrets
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, format_of
from adapters.redis.layout.keys import LEASE, PRESENCE
from core.house.store.errors import StoreUnavailable

LIFE_SECONDS: float = 15
"""The TTL of a presence mark or a lease."""
WATCH_SECONDS = 1
POLL_SECONDS = 0.2


@asynccontextmanager
async def presence(client: Client) -> AsyncIterator[str]:
    """Keep a presence mark for this process during the block, and yield the mark's key.

    The mark's value is this release's store format. A failure to write the mark is ignored.
    """
    executor, key = Executor(client), PRESENCE + secrets.token_hex(8)
    await _renew(executor, key, str(FORMAT))
    async with _kept_alive(executor, key, str(FORMAT)):
        yield key


@asynccontextmanager
async def lease(client: Client, name: str) -> AsyncIterator[bool]:
    """Try to hold the lease `name` during the block. Yield False if another process holds it.

    A Redis that is out of memory cannot store a lease, but must still be backed up and restored. In
    that case every process gets True.
    """
    executor, key, token = Executor(client), LEASE + name, secrets.token_hex(8)
    with suppress(StoreUnavailable):
        await executor.execute("SET", key, token, "NX", "PX", round(LIFE_SECONDS * 1000))
    if await executor.execute("GET", key) not in (token, None):
        yield False
        return
    async with _kept_alive(executor, key, token):
        yield True


async def release(executor: Executor, key: str, value: str) -> None:
    """Delete `key` if it still holds `value`. Store errors are ignored.

    This is not an atomic script, because scripts do not run during a restore.
    """
    with suppress(StoreUnavailable):
        if await executor.execute("GET", key) == value:
            await executor.execute("DEL", key)


async def is_any_alive(executor: Executor, marks: Iterable[str]) -> bool:
    """True if a live process owns any of the presence marks. Wait for a renewal or expiry."""
    ttls = dict.fromkeys(marks, math.inf)
    while ttls:
        left = {mark: await executor.execute("PTTL", mark) for mark in ttls}
        if any(ttl == -1 or ttl > ttls[mark] for mark, ttl in left.items()):
            return True
        ttls = {mark: ttl for mark, ttl in left.items() if ttl >= 0}
        await asyncio.sleep(POLL_SECONDS)
    return False


async def watch_format(client: Client) -> None:
    """Poll the format stamp, and raise `UnknownFormat` once this release cannot use the store.

    That happens when a newer Upcard upgrades the store, after which no script of this release runs.
    """
    executor = Executor(client)
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        try:
            stamp = await executor.execute("GET", FORMAT_KEY)
        except StoreUnavailable:
            continue
        format_of(stamp)


@asynccontextmanager
async def _kept_alive(executor: Executor, key: str, value: str) -> AsyncIterator[None]:
    async def keep_renewing() -> None:
        while True:
            await asyncio.sleep(LIFE_SECONDS / 3)
            await _renew(executor, key, value)

    renewal = asyncio.create_task(keep_renewing())
    try:
        yield
    finally:
        renewal.cancel()
        await release(executor, key, value)


async def _renew(executor: Executor, key: str, value: str) -> None:
    """Set `key` with a fresh TTL, unless another process holds it. Store errors are ignored."""
    with suppress(StoreUnavailable):
        if await executor.execute("GET", key) in (value, None):
            await executor.execute("SET", key, value, "PX", round(LIFE_SECONDS * 1000))
