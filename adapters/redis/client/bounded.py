"""redis-py's clients, with a bound on every wait, and never deaf to a cancellation.

The pin admits any 8.x, so they only wrap methods that the library documents.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Self, TypeAlias, TypeVar

from redis import exceptions
from redis.asyncio import ConnectionPool, Redis, RedisCluster
from redis.asyncio.cluster import ClusterNode

MAX_CONNECTIONS = 32
WAIT_SECONDS = 2.0

Commands: TypeAlias = Sequence[Sequence[str | float]]

_T = TypeVar("_T")


class Single(Redis):
    """It times each call whole, since a `socket_timeout` costs a task for every write.

    So use `execute_batch`: a bare `pipeline` has no time-out.
    """

    def __init__(self, pool: ConnectionPool, connections: int, timeout_seconds: float) -> None:
        super().__init__(connection_pool=pool)
        self._bounds = self.batch_bounds = _Bounds(connections, timeout_seconds)

    async def execute_command(self, *args: Any, **options: Any) -> Any:
        return await self._bounds.run(super().execute_command, *args, **options)


class Cluster(RedisCluster):
    """It needs a `socket_timeout`, by which the library learns to look for a new primary."""

    def __init__(self, **options: Any) -> None:
        # For commands, for batches, and for the library's own questions, which take no turn.
        options.setdefault("max_connections", 3 * MAX_CONNECTIONS)
        super().__init__(**options)
        self._own_options = options
        self._bounds = _Bounds(MAX_CONNECTIONS)
        # Apart, because a batch that is redirected needs a command's turn while it holds its own.
        self.batch_bounds = _Bounds(MAX_CONNECTIONS)

    def twin(self) -> Self:
        """Another client of the same Cluster, which has yet to read its map."""
        nodes = [ClusterNode(node.host, node.port) for node in self.get_nodes()]
        return type(self)(**self._own_options | {"startup_nodes": nodes})

    async def initialize(self, *args: Any, **options: Any) -> Self:
        await _cancellable(super().initialize(*args, **options))
        return self

    async def execute_command(self, *args: Any, **options: Any) -> Any:
        return await self._bounds.run(super().execute_command, *args, **options)


async def execute_batch(client: Redis | RedisCluster, commands: Commands) -> list[Any]:
    if isinstance(client, Single | Cluster):
        return await client.batch_bounds.run(_pipelined, client, commands)
    return await _pipelined(client, commands)  # Another program's client, with its own bounds.


class _Bounds:
    """Calls take turns, since the library raises for want of a connection.

    Its blocking pool would wait, but costs more CPU, and a Cluster has none.
    """

    def __init__(self, turns: int, timeout_seconds: float | None = None) -> None:
        self._turns = asyncio.Semaphore(turns)
        self._timeout_seconds = timeout_seconds

    async def run(self, call: Callable[..., Awaitable[_T]], /, *args: Any, **options: Any) -> _T:
        await self._take_turn()
        try:
            # The library closes a connection whose call is cancelled, so no late reply is read.
            async with asyncio.timeout(self._timeout_seconds):
                return await _cancellable(call(*args, **options))
        except TimeoutError:
            raise exceptions.TimeoutError("Timeout waiting for an answer") from None
        finally:
            self._turns.release()

    async def _take_turn(self) -> None:
        if not self._turns.locked():  # The usual case needs no timer.
            await self._turns.acquire()
            return
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await self._turns.acquire()
        except TimeoutError:
            raise exceptions.ConnectionError("No connection is free.") from None


async def _pipelined(client: Redis | RedisCluster, commands: Commands) -> list[Any]:
    pipeline: Any = client.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    return list(await pipeline.execute())


async def _cancellable(call: Awaitable[_T]) -> _T:
    """With a `socket_timeout`, the library times each write with `wait_for`. On Python 3.11 that
    drops a cancellation that arrives as the write ends, so a cancelled loop could run for ever.
    Here it is raised once the call has its reply or has timed out.
    """
    task = asyncio.current_task()
    assert task
    before = task.cancelling()
    try:
        return await call
    finally:
        if task.cancelling() > before:
            raise asyncio.CancelledError
