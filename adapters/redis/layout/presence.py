"""Keys that a process keeps alive, and that run out by themselves if the process dies.

Every process has a mark, so that no restore or upgrade runs under it. A lease is a mark with a
fixed name, which only one process can hold.
"""

import asyncio
import math
import secrets
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from adapters.redis.client.caller import Caller
from adapters.redis.client.connection import Client
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, format_of
from adapters.redis.layout.keys import LEASE, PRESENCE
from core.house.store.protocol import StoreUnavailable

LIFE_SECONDS: float = 15
WATCH_SECONDS = 1
POLL_SECONDS = 0.2


@asynccontextmanager
async def presence(client: Client) -> AsyncIterator[str]:
    """Gives the key of this process's mark, which holds its format. A failure stops nothing."""
    caller, key = Caller(client), PRESENCE + secrets.token_hex(8)
    await _renew(caller, key, str(FORMAT))
    async with _kept_alive(caller, key, str(FORMAT)):
        yield key


@asynccontextmanager
async def lease(client: Client, name: str) -> AsyncIterator[bool]:
    """Gives False if another process holds the lease.

    A Redis that is out of memory stores none. It must still be backed up and restored, so then
    every process is given the lease.
    """
    caller, key, token = Caller(client), LEASE + name, secrets.token_hex(8)
    with suppress(StoreUnavailable):
        await caller.call("SET", key, token, "NX", "PX", round(LIFE_SECONDS * 1000))
    if await caller.call("GET", key) not in (token, None):
        yield False
        return
    async with _kept_alive(caller, key, token):
        yield True


async def release(caller: Caller, key: str, value: str) -> None:
    """Unless another process holds the key by now. In no script, as none runs during a restore."""
    with suppress(StoreUnavailable):
        if await caller.call("GET", key) == value:
            await caller.call("DEL", key)


async def is_any_alive(caller: Caller, marks: Iterable[str]) -> bool:
    """Waits to see. A living process renews its mark, and a dead one's runs out."""
    lives = dict.fromkeys(marks, math.inf)
    while lives:
        left = {mark: await caller.call("PTTL", mark) for mark in lives}
        if any(life == -1 or life > lives[mark] for mark, life in left.items()):
            return True
        lives = {mark: life for mark, life in left.items() if life >= 0}
        await asyncio.sleep(POLL_SECONDS)
    return False


async def watch_format(client: Client) -> None:
    """Raises `UnknownFormat` once a newer Upcard has the store. No script writes after that."""
    caller = Caller(client)
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        try:
            stamp = await caller.call("GET", FORMAT_KEY)
        except StoreUnavailable:
            continue
        format_of(stamp)


@asynccontextmanager
async def _kept_alive(caller: Caller, key: str, value: str) -> AsyncIterator[None]:
    async def keep_renewing() -> None:
        while True:
            await asyncio.sleep(LIFE_SECONDS / 3)
            await _renew(caller, key, value)

    renewal = asyncio.create_task(keep_renewing())
    try:
        yield
    finally:
        renewal.cancel()
        await release(caller, key, value)


async def _renew(caller: Caller, key: str, value: str) -> None:
    with suppress(StoreUnavailable):
        if await caller.call("GET", key) in (value, None):
            await caller.call("SET", key, value, "PX", round(LIFE_SECONDS * 1000))
