"""Small named values that a platform must remember, such as Slack's installations."""

import re
from typing import cast

from adapters.redis.client.connection import Client

PREFIX = "upcard:vault:"


class RedisKeyValues:
    """A key-value store of strings, on Redis. Encrypting the values is the caller's job."""

    def __init__(self, client: Client) -> None:
        self._client = client

    async def get(self, name: str) -> str | None:
        return cast(str | None, await self._client.get(PREFIX + name))

    async def put(self, name: str, value: str, seconds: int | None = None) -> None:
        await self._client.set(PREFIX + name, value, ex=seconds)

    async def take(self, name: str) -> str | None:
        """Return the value and delete it atomically, so that only one caller gets it."""
        return cast(str | None, await self._client.getdel(PREFIX + name))

    async def names(self, prefix: str) -> list[str]:
        pattern = PREFIX + re.sub(r"[\\*?\[\]]", r"\\\g<0>", prefix) + "*"
        keys = {key async for key in self._client.scan_iter(match=pattern, count=1000)}
        return sorted(key.removeprefix(PREFIX) for key in keys)
