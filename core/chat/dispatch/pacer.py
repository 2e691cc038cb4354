"""Starts tasks at the pace of the event loop, so that a backlog waits unstarted."""

import asyncio
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple


class _Waiter(NamedTuple):
    may_start: asyncio.Future[bool]
    expires_at: float


class Pacer:
    """Lets a few tasks start in each pass of the event loop, taking their queues in turn.

    A pass runs all the work that is ready. So an idle loop's passes are instant and no task waits,
    and a busy loop starts tasks only as fast as it finishes their work, on a core of any speed. A
    task that is waiting for the network holds no other task up.
    """

    def __init__(self, starts_per_pass: int) -> None:
        self._starts_per_pass = self._starts_left = starts_per_pass
        self._queues: dict[Hashable, deque[_Waiter]] = {}
        """The waiting tasks. The first queue is the next to be served."""

    def tasks_ahead(self, queue: Hashable) -> int:
        """Return about how many waiting tasks would start before a new task of that queue."""
        turns = len(self._queues.get(queue, ())) + 1
        return sum([min(len(each), turns) for each in self._queues.values()])

    async def wait(self, queue: Hashable, most_seconds: float) -> bool:
        """Wait for the calling task's turn. Return False if the turn came after `most_seconds`."""
        loop = asyncio.get_running_loop()
        if self._starts_left == self._starts_per_pass:
            loop.call_soon(self._begin_pass)
        if self._starts_left:
            self._starts_left -= 1
            return True
        waiter = _Waiter(loop.create_future(), loop.time() + most_seconds)
        self._queues.setdefault(queue, deque()).append(waiter)
        return await waiter.may_start

    def _begin_pass(self) -> None:
        loop = asyncio.get_running_loop()
        self._starts_left = self._starts_per_pass
        while self._starts_left and self._queues:
            queue = self._queues.pop(name := next(iter(self._queues)))
            waiter = queue.popleft()
            if queue:
                self._queues[name] = queue
            if not waiter.may_start.cancelled():
                waiter.may_start.set_result(is_in_time := loop.time() <= waiter.expires_at)
                self._starts_left -= is_in_time
        if self._starts_left < self._starts_per_pass:
            loop.call_soon(self._begin_pass)
