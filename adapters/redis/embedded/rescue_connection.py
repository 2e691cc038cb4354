"""Saves the embedded server's data if its folder is deleted while the server runs."""

from contextlib import AsyncExitStack
from pathlib import Path

from redis.exceptions import RedisError

from adapters.redis.client.connection import Client, connect
from adapters.redis.client.rewriting import RewriteFailed, RewriteRefused, rewrite_files
from adapters.redis.embedded.process import SERVER_TIMEOUT_SECONDS


class RescueConnection:
    """A connection to the embedded server, kept open in case the data folder is deleted.

    The server's socket is deleted with the folder, so no new connection could reach the data.
    """

    def __init__(self) -> None:
        self._client: Client | None = None
        self._resources = AsyncExitStack()

    async def connect(self, url: str) -> None:
        await self.aclose()
        self._client = await self._resources.enter_async_context(
            connect(url, SERVER_TIMEOUT_SECONDS)
        )

    async def aclose(self) -> None:
        await self._resources.aclose()

    async def save_and_stop(self, folder: Path) -> bool:
        """Have the server write all its data to `folder` and shut down. Return True on success."""
        if self._client is None:
            return False
        try:
            await self._client.config_set("dir", str(folder))
            await rewrite_files(self._client)
            await self._client.shutdown()
        except (RedisError, RewriteFailed, RewriteRefused):
            return False
        return True
