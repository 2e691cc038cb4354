"""Subclasses of redis-py's clients that time out every wait and never lose a cancellation.

Upcard accepts any redis-py 8.x, so these override only methods that the library documents.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Self, TypeAlias, TypeVar

from redis import exceptions
from redis.asyncio import ConnectionPool, Redis, RedisCluster
from redis.asyncio.cluster import ClusterNode

MAX_CONNECTIONS = 32
WAIT_SECONDS = 2.0
"""How long a call waits for a free connection before it fails."""

Commands: TypeAlias = Sequence[Sequence[str | float]]

_T = TypeVar("_T")


class Single(Redis):
    """The client for a single Redis server, with a timeout on each whole call.

    redis-py's `socket_timeout` is not used, since it costs a task for every write. So send batches
    with `execute_batch`: a bare `pipeline` has no timeout.
    """

    def __init__(self, pool: ConnectionPool, connections: int, timeout_seconds: float) -> None:
        super().__init__(connection_pool=pool)
        self._limiter = _Limiter(connections, timeout_seconds)

    async def execute_command(self, *args: Any, **options: Any) -> Any:
        return await self._limiter.run(super().execute_command, *args, **options)

    async def execute_batch(self, commands: Commands) -> list[Any]:
        return await self._limiter.run(_pipelined, self, commands)


class Cluster(RedisCluster):
    """The client for a Redis Cluster, with a limit on concurrent calls.

    Pass a `socket_timeout`: that timeout is what makes redis-py look for a new primary.
    """

    def __init__(self, **options: Any) -> None:
        # One share each for commands, batches and redis-py's own queries, which are not limited.
        options.setdefault("max_connections", 3 * MAX_CONNECTIONS)
        super().__init__(**options)
        self._own_options = options
        self._limiter = _Limiter(MAX_CONNECTIONS)
        # A separate limiter, or batches could deadlock: a redirected batch sends single commands.
        self._batch_limiter = _Limiter(MAX_CONNECTIONS)

    def twin(self) -> Self:
        """Return a new client of the same Cluster, which has not read the slot map yet."""
        nodes = [ClusterNode(node.host, node.port) for node in self.get_nodes()]
        return type(self)(**self._own_options | {"startup_nodes": nodes})

    async def initialize(self, *args: Any, **options: Any) -> Self:
        await _cancellable(super().initialize(*args, **options))
        return self

    async def execute_command(self, *args: Any, **options: Any) -> Any:
        return await self._limiter.run(super().execute_command, *args, **options)

    async def execute_batch(self, commands: Commands) -> list[Any]:
        return await self._batch_limiter.run(_pipelined, self, commands)


class _Limiter:
    """Limits how many calls run at once, and optionally how long each may take.

    redis-py raises when its pool has no free connection. Its blocking pool would wait instead, but
    costs more CPU and does not exist for a Cluster.
    """

    def __init__(self, max_calls: int, timeout_seconds: float | None = None) -> None:
        self._semaphore = asyncio.Semaphore(max_calls)
        self._timeout_seconds = timeout_seconds

    async def run(self, call: Callable[..., Awaitable[_T]], /, *args: Any, **options: Any) -> _T:
        await self._acquire()
        try:
            # The library closes a connection whose call is cancelled, so no late reply is read.
            async with asyncio.timeout(self._timeout_seconds):
                return await _cancellable(call(*args, **options))
        except TimeoutError:
            raise exceptions.TimeoutError("Timeout waiting for an answer") from None
        finally:
            self._semaphore.release()

    async def _acquire(self) -> None:
        if not self._semaphore.locked():  # The usual case needs no timer.
            await self._semaphore.acquire()
            return
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await self._semaphore.acquire()
        except TimeoutError:
            raise exceptions.ConnectionError("No connection is free.") from None


async def _pipelined(client: Single | Cluster, commands: Commands) -> list[Any]:
    pipeline: Any = client.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    return list(await pipeline.execute())


async def _cancellable(call: Awaitable[_T]) -> _T:
    """Await `call`, then raise `CancelledError` if the task was cancelled meanwhile.

    With a `socket_timeout`, redis-py wraps each write in `wait_for`. On Python 3.11 that swallows a
    cancellation that arrives as the write ends, so a cancelled loop could run for ever.
    """
    task = asyncio.current_task()
    assert task
    before = task.cancelling()
    try:
        return await call
    finally:
        if task.cancelling() > before:
            raise asyncio.CancelledError
