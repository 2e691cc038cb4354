"""Commands and scripts, with the library's errors turned into the store's."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from hashlib import sha1
from importlib.resources import files
from typing import Any

from redis import exceptions
from redis.asyncio import RedisCluster

from adapters.redis.client.bounded import Commands, execute_batch
from adapters.redis.client.buckets import BUCKETS, bucket_key
from adapters.redis.client.connection import CLIENT_ERRORS, Client, disconnect
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, UnknownFormat
from adapters.redis.client.topology import topology, up_to_date
from core.house.store.protocol import StoreUnavailable

_RETRY_PAUSES = (0, 0.1)
_PASSING = (exceptions.ConnectionError, exceptions.TimeoutError, exceptions.ClusterDownError)
_DEMOTED = (exceptions.ReadOnlyError, exceptions.MasterDownError)
_HASH_TAG = re.compile(r"\{([^}]+)\}")


class Script:
    def __init__(self, name: str) -> None:
        parts = [files("adapters.redis") / "lua" / f"{part}.lua" for part in ("prelude", name)]
        self.source = f"local FORMAT = {FORMAT}\n" + "".join(part.read_text() for part in parts)
        self.sha = sha1(self.source.encode()).hexdigest()


_PROBE = Script("probe")


class Caller:
    """Sends again after a lost reply, so all that goes through it must be safe to repeat."""

    def __init__(self, client: Client) -> None:
        self._client: Any = client
        self._is_cluster = isinstance(client, RedisCluster)

    async def call(self, *command: str | float) -> Any:
        with _translated():
            return await self._send(*command)

    async def run(self, script: Script, keys: Sequence[str], *arguments: str | float) -> Any:
        """On a store of a newer format it does nothing, and raises `UnknownFormat`."""
        rest = len(keys) + 1, *keys, self._stamp_beside(keys[0]), *arguments
        with _translated():
            try:
                return await self._send("EVALSHA", script.sha, *rest)
            except exceptions.NoScriptError:
                return await self._send("EVAL", script.source, *rest)

    async def batch(self, commands: Commands) -> list[Any]:
        """In one round trip, but not at one instant."""
        with _translated():
            return await execute_batch(self._client, commands)

    async def scan(self, prefix: str) -> AsyncGenerator[str]:
        """Every key that is there throughout, some twice. If it may have missed one, it raises."""
        async with self.steady():
            with _translated():
                async with up_to_date(self._client) as client:
                    async for key in client.scan_iter(match=prefix + "*", count=1000):
                        yield key

    async def scan_hash(self, key: str, prefix: str) -> AsyncIterator[tuple[str, str]]:
        cursor, seen = 0, set[str]()
        while True:
            cursor, fields = await self.call(
                "HSCAN", key, cursor, "MATCH", prefix + "*", "COUNT", 1000
            )
            for field in sorted(fields.keys() - seen):
                yield field, fields[field]
            seen.update(fields)
            if not cursor:
                return

    @asynccontextmanager
    async def steady(self) -> AsyncIterator[None]:
        """Raises if keys may have changed servers meanwhile."""
        with _translated():
            before = await topology(self._client)
        yield
        with _translated():
            if await topology(self._client) != before:
                raise StoreUnavailable("it restarted, failed over or was resharded meanwhile")

    async def stamp(self, stamp: str) -> None:
        await self.stamp_buckets(stamp)
        await self.call("SET", FORMAT_KEY, stamp)

    async def stamp_buckets(self, stamp: str) -> None:
        """Write the copies of the stamp that scripts read on a Cluster."""
        for key in self._spread("format") if self._is_cluster else ():
            await self.call("SET", self._stamp_beside(key), stamp)

    async def probe(self) -> None:
        """Raises unless every server's commits would be taken."""
        await asyncio.gather(*(self.run(_PROBE, [key]) for key in self._spread("probe")))

    def _spread(self, name: str) -> list[str]:
        """Keys that between them reach every primary that Upcard uses."""
        return [bucket_key(bucket, name) for bucket in range(BUCKETS if self._is_cluster else 1)]

    def _stamp_beside(self, key: str) -> str:
        """On a Cluster a script reaches one slot, so each bucket has a copy of the stamp."""
        if not self._is_cluster:
            return FORMAT_KEY
        tag = _HASH_TAG.search(key)
        return f"upcard:{{{tag[1] if tag else key}}}:format"

    async def _send(self, *command: str | float) -> Any:
        for pause in _RETRY_PAUSES:
            try:
                return await self._client.execute_command(*command)
            except _PASSING:
                pass
            except exceptions.ResponseError as error:
                # Redis 6 wraps a script's error in its own.
                is_demoted = isinstance(error, _DEMOTED) or "-READONLY" in str(error)
                if self._is_cluster or not is_demoted:  # A Cluster redirects instead.
                    raise
                # After a failover the address leads to the new primary, but a connection does not.
                # A call that takes one as it closes fails, which it would have done anyway.
                await disconnect(self._client.connection_pool, busy_too=False)
            await asyncio.sleep(pause)
        return await self._client.execute_command(*command)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except CLIENT_ERRORS as error:
        code, _, stamp = str(error).partition(" ")
        if code == "UNKNOWNFORMAT":
            raise UnknownFormat(stamp) from None
        raise StoreUnavailable(f"{type(error).__name__}: {error}") from None
