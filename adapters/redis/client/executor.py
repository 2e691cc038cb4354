"""Runs Redis commands and Lua scripts, turning redis-py's errors into `StoreUnavailable`."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from hashlib import sha1
from importlib.resources import files
from typing import Any

from redis import exceptions
from redis.asyncio import RedisCluster

from adapters.redis.client.bounded import Commands
from adapters.redis.client.buckets import BUCKETS, bucket_key
from adapters.redis.client.connection import CLIENT_ERRORS, Client, disconnect
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, UnknownFormat
from adapters.redis.client.topology import topology, up_to_date
from adapters.redis.errors import WrongKeyType
from core.house.store.errors import StoreUnavailable

_RETRY_PAUSES = (0, 0.1)
_TRANSIENT_ERRORS = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.ClusterDownError,
)
_DEMOTED = (exceptions.ReadOnlyError, exceptions.MasterDownError)
_HASH_TAG = re.compile(r"\{([^}]+)\}")


class Script:
    """A Lua script from `adapters/redis/lua`, with the shared prelude in front, and its SHA-1."""

    def __init__(self, name: str) -> None:
        parts = [files("adapters.redis") / "lua" / f"{part}.lua" for part in ("prelude", name)]
        self.source = f"local FORMAT = {FORMAT}\n" + "".join(part.read_text() for part in parts)
        self.sha = sha1(self.source.encode()).hexdigest()


_PROBE = Script("probe")


class Executor:
    """Sends commands and scripts to Redis, and raises `StoreUnavailable` if they fail.

    `execute` and `run_script` retry after a timeout or a lost connection, when the first attempt
    may have been applied. So whatever they send must be idempotent.
    """

    def __init__(self, client: Client) -> None:
        self._client: Any = client
        self._is_cluster = isinstance(client, RedisCluster)

    async def execute(self, *command: str | float) -> Any:
        with _translated():
            return await self._send(*command)

    async def run_script(self, script: Script, keys: Sequence[str], *arguments: str | float) -> Any:
        """Run a Lua script and return its reply.

        Raise `UnknownFormat`, with nothing changed, if the store has a newer format or a restore
        is loading it.
        """
        rest = len(keys) + 1, *keys, self._stamp_key_for(keys[0]), *arguments
        with _translated():
            try:
                return await self._send("EVALSHA", script.sha, *rest)
            except exceptions.NoScriptError:
                return await self._send("EVAL", script.source, *rest)

    async def batch(self, commands: Commands) -> list[Any]:
        """Send the commands in one pipeline and return the replies. Not atomic, and not retried."""
        with _translated():
            replies: list[Any] = await self._client.execute_batch(commands)
            return replies

    async def scan(self, prefix: str) -> AsyncGenerator[str]:
        """Yield every key with `prefix` that exists throughout the scan, some perhaps twice.

        Raise `StoreUnavailable` if a restart, failover or resharding may have hidden a key.
        """
        async with self.steady():
            with _translated():
                async with up_to_date(self._client) as client:
                    async for key in client.scan_iter(match=prefix + "*", count=1000):
                        yield key

    async def scan_hash(self, key: str, prefix: str) -> AsyncIterator[tuple[str, str]]:
        """Yield each field of a hash that starts with `prefix`, once, with its value."""
        cursor, seen = 0, set[str]()
        while True:
            cursor, fields = await self.execute(
                "HSCAN", key, cursor, "MATCH", prefix + "*", "COUNT", 1000
            )
            for field in sorted(fields.keys() - seen):
                yield field, fields[field]
            seen.update(fields)
            if not cursor:
                return

    @asynccontextmanager
    async def steady(self) -> AsyncIterator[None]:
        """Raise `StoreUnavailable` if Redis restarts, fails over or is resharded in the block."""
        with _translated():
            before = await topology(self._client)
        yield
        with _translated():
            if await topology(self._client) != before:
                raise StoreUnavailable("it restarted, failed over or was resharded meanwhile")

    async def stamp(self, stamp: str) -> None:
        """Set the store's format stamp, and its per-bucket copies on a Cluster."""
        await self.stamp_buckets(stamp)
        await self.execute("SET", FORMAT_KEY, stamp)

    async def stamp_buckets(self, stamp: str) -> None:
        """On a Cluster, set each bucket's copy of the format stamp, which scripts read."""
        for key in self._key_per_bucket("format") if self._is_cluster else ():
            await self.execute("SET", self._stamp_key_for(key), stamp)

    async def probe(self) -> None:
        """Try a write on each primary that Upcard uses. Raise `StoreUnavailable` if any fails."""
        await asyncio.gather(
            *(self.run_script(_PROBE, [key]) for key in self._key_per_bucket("probe"))
        )

    def _key_per_bucket(self, name: str) -> list[str]:
        """Return a key called `name` in each bucket of a Cluster, or else just one key."""
        return [bucket_key(bucket, name) for bucket in range(BUCKETS if self._is_cluster else 1)]

    def _stamp_key_for(self, key: str) -> str:
        """Return the key of the format stamp that a script working on `key` can read.

        On a Cluster a script can reach only one slot, so each bucket has a copy of the stamp.
        """
        if not self._is_cluster:
            return FORMAT_KEY
        tag = _HASH_TAG.search(key)
        return f"upcard:{{{tag[1] if tag else key}}}:format"

    async def _send(self, *command: str | float) -> Any:
        """Send one command, with retries after a transient error or a failover."""
        for pause in _RETRY_PAUSES:
            try:
                return await self._client.execute_command(*command)
            except _TRANSIENT_ERRORS:
                pass
            except exceptions.ResponseError as error:
                # Redis 6 wraps a script's error in its own.
                is_demoted = isinstance(error, _DEMOTED) or "-READONLY" in str(error)
                if self._is_cluster or not is_demoted:  # A Cluster redirects instead.
                    raise
                # After a failover, open connections still lead to the old primary, so reconnect.
                # A call that picks up a closing connection fails, as it would have done anyway.
                await disconnect(self._client.connection_pool, busy_too=False)
            await asyncio.sleep(pause)
        return await self._client.execute_command(*command)


@contextmanager
def _translated() -> Iterator[None]:
    """Turn redis-py's errors in the block into `StoreUnavailable` or one of its subclasses."""
    try:
        yield
    except CLIENT_ERRORS as error:
        code, _, stamp = str(error).partition(" ")
        if code == "UNKNOWNFORMAT":
            raise UnknownFormat(stamp) from None
        # A batch's error first quotes the command. Redis 6 wraps a script's error in its own.
        reply = str(error).rpartition("caused error: ")[2]
        kind = WrongKeyType if "WRONGTYPE " in reply else StoreUnavailable
        raise kind(f"{type(error).__name__}: {error}") from None
