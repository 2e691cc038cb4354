"""A connection that is kept open in case the data folder is deleted under the running server.

The server's socket goes with the folder, so no new connection could ask for the data in memory.
"""

from pathlib import Path

from redis.asyncio import Redis
from redis.exceptions import RedisError

from adapters.redis.client.rewriting import RewriteFailed, RewriteRefused, rewrite_files


class Lifeline:
    def __init__(self) -> None:
        self._client: Redis | None = None

    async def connect(self, url: str) -> None:
        await self.aclose()
        self._client = Redis.from_url(url, protocol=2, decode_responses=True)
        await self._client.ping()

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()

    async def save_and_stop(self, folder: Path) -> bool:
        """Have the server write all of its data to `folder`, and stop. False if it does not."""
        if self._client is None:
            return False
        try:
            await self._client.config_set("dir", str(folder))
            await rewrite_files(self._client)
            await self._client.shutdown()
        except (RedisError, RewriteFailed, RewriteRefused):
            return False
        return True
