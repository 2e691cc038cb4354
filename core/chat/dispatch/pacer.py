"""Starts tasks at the pace of the event loop, so that a backlog waits unstarted."""

import asyncio
from collections import deque
from collections.abc import Hashable


class Pacer:
    """Lets a few tasks start in each pass of the event loop, taking their queues in turn.

    A pass runs all the work that is ready. So an idle loop's passes are instant and no task waits,
    and a busy loop starts tasks only as fast as it finishes their work, on a core of any speed. A
    task that is waiting for the network holds no other task up.
    """

    def __init__(self, starts_per_pass: int) -> None:
        self._starts_per_pass = self._starts_left = starts_per_pass
        self._queues: dict[Hashable, deque[asyncio.Future[None]]] = {}
        """The waiting tasks. The first queue is the next to be served."""

    async def wait(self, queue: Hashable) -> None:
        """Return when the calling task may start."""
        loop = asyncio.get_running_loop()
        if self._starts_left == self._starts_per_pass:
            loop.call_soon(self._begin_pass)
        if self._starts_left:
            self._starts_left -= 1
        else:
            self._queues.setdefault(queue, deque()).append(turn := loop.create_future())
            await turn

    def _begin_pass(self) -> None:
        self._starts_left = self._starts_per_pass
        while self._starts_left and self._queues:
            name = next(iter(self._queues))
            queue = self._queues.pop(name)
            if not (turn := queue.popleft()).cancelled():
                turn.set_result(None)
                self._starts_left -= 1
            if queue:
                self._queues[name] = queue
        if self._starts_left < self._starts_per_pass:
            asyncio.get_running_loop().call_soon(self._begin_pass)
