"""Each process marks the store while it uses it, so that no restore or upgrade runs under it."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from adapters.redis.client.caller import Caller
from adapters.redis.client.connection import Client
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, format_of
from adapters.redis.layout.keys import PRESENCE
from core.house.store.protocol import StoreUnavailable

LIFE_SECONDS = 15
WATCH_SECONDS = 1


@asynccontextmanager
async def presence(client: Client) -> AsyncIterator[str]:
    """Gives the key of this process's mark, which holds its format. A failure stops nothing."""
    caller, key = Caller(client), PRESENCE + secrets.token_hex(8)

    async def mark() -> None:
        with suppress(StoreUnavailable):
            await caller.call("SET", key, FORMAT, "EX", LIFE_SECONDS)

    async def renew() -> None:
        while True:
            await asyncio.sleep(LIFE_SECONDS / 3)
            await mark()

    await mark()
    renewal = asyncio.create_task(renew())
    try:
        yield key
    finally:
        renewal.cancel()
        with suppress(StoreUnavailable):
            await caller.call("DEL", key)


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
