"""Where redis-py's connections need help: waiting for one, being cancelled, and their cost."""

import asyncio
import sys
from contextlib import suppress
from typing import Any, TypeVar

import hiredis
from redis import exceptions
from redis.asyncio import ConnectionPool, Redis, RedisCluster
from redis.asyncio.connection import AbstractConnection

MAX_CONNECTIONS = 32
WAIT_SECONDS = 2.0

_C = TypeVar("_C", bound=AbstractConnection)
_T = TypeVar("_T")


class Pool(ConnectionPool):
    """Waits for a free connection, at a fraction of the CPU of the library's blocking pool."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        kind = _mended(self.connection_class)
        self._all = [kind(**self.connection_kwargs) for _ in range(self.max_connections)]
        self._free: asyncio.Queue[AbstractConnection] = asyncio.LifoQueue()
        self._taken: set[AbstractConnection] = set()
        for connection in self._all:
            self._free.put_nowait(connection)

    async def get_connection(self, *_: Any, **__: Any) -> AbstractConnection:
        connection = await _take(self._free)
        self._taken.add(connection)
        try:
            await self.ensure_connection(connection)
        except BaseException:
            await self.release(connection)
            raise
        return connection

    async def release(self, connection: AbstractConnection) -> None:
        self._taken.discard(connection)
        self._free.put_nowait(connection)

    async def disconnect(self, inuse_connections: bool = True) -> None:
        for each in self._all:
            if inuse_connections or each not in self._taken:
                # Without a wait, so that nobody takes it in between.
                with suppress(exceptions.RedisError):
                    await each.disconnect(nowait=not inuse_connections)


class Single(Redis):
    """Leaves out the library's retries and telemetry, which cost CPU even when they are off."""

    connection_pool: Any

    async def execute_command(self, *args: Any, **options: Any) -> Any:
        connection = await self.connection_pool.get_connection()
        try:
            await connection.send_command(*args)
            return await self.parse_response(connection, args[0], **options)
        finally:
            await self.connection_pool.release(connection)


class Cluster(RedisCluster):
    """Waits for its turn, where the library's client would raise for want of a connection."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        kind = _mended(self.connection_kwargs["connection_class"])
        self.connection_kwargs["connection_class"] = kind
        for node in self.startup_nodes:
            node.connection_class = kind
        self._turns: asyncio.Queue[int] = asyncio.Queue()
        for turn in range(MAX_CONNECTIONS):
            self._turns.put_nowait(turn)

    async def execute_command(self, *args: Any, **options: Any) -> Any:
        turn = await _take(self._turns)
        try:
            return await super().execute_command(*args, **options)
        finally:
            self._turns.put_nowait(turn)


class _Mended(AbstractConnection):
    def pack_command(self, *args: Any) -> list[bytes]:
        """The library first encodes each argument in Python, at a twentieth of a move's CPU."""
        name, *arguments = args
        return [hiredis.pack_command((*name.split(), *arguments))]

    async def send_packed_command(self, command: Any, check_health: bool = True) -> None:
        """The library times each write with `wait_for`. On Python 3.11 that costs a task, and drops
        a cancellation that arrives as the write ends, so a cancelled loop could run for ever.
        Here a write never waits, and a stalled server is found by the wait for its reply.
        """
        if not self.is_connected:
            await self.connect_check_health(check_health=False)
        if check_health:  # Like connecting, it waits for a reply, so it needs the time-out.
            await self.check_health()  # type: ignore[no-untyped-call]
        seconds, self.socket_timeout = self.socket_timeout, None
        try:
            await super().send_packed_command(command, check_health=False)
        finally:
            self.socket_timeout = seconds

    async def on_connect_check_health(self, check_health: bool = True) -> None:
        assert self._writer
        self._writer.transport.set_write_buffer_limits(sys.maxsize)
        await super().on_connect_check_health(check_health)


def _mended(kind: type[_C]) -> type[_C]:
    """For any of the three kinds: TCP, TLS and Unix socket."""
    return type(kind.__name__, (_Mended, kind), {})


async def _take(free: asyncio.Queue[_T]) -> _T:
    if not free.empty():
        return free.get_nowait()
    try:
        async with asyncio.timeout(WAIT_SECONDS):
            return await free.get()
    except TimeoutError:
        raise exceptions.ConnectionError("No connection is free.") from None
