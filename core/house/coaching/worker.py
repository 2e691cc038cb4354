"""Threads for CPU-heavy work, such as solving rules and drawing charts, so no click waits."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from core.house.model.refusals import Busy

T = TypeVar("T")

MAX_ITEMS = 64
MAX_ITEMS_EACH = 4
_SLICE_SECONDS = 0.005
_SLICES_GIVEN_UP = 5


class _WorkItem(NamedTuple):
    work: Callable[[], Any]
    outcome: asyncio.Future[Any]


class Worker:
    """A thread that runs work round-robin by person, across all servers, so none can hog it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="worker")
        self._waiting: dict[str, deque[_WorkItem]] = {}
        """Each person's work items, in order of turn. The first person's first item is running."""
        self._working: asyncio.Task[None] | None = None
        """Held because the event loop keeps only a weak reference to a task."""

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def run(self, work: Callable[[], T], person: str = "") -> asyncio.Future[T]:
        """Queue work for a person, and return its future. Raise `Busy` if the queue is full."""
        is_full = sum(map(len, self._waiting.values())) >= MAX_ITEMS
        if is_full or len(self._waiting.get(person, ())) >= MAX_ITEMS_EACH:
            raise Busy
        if not self._waiting:
            self._working = asyncio.create_task(self._work())
        item = _WorkItem(work, asyncio.get_running_loop().create_future())
        self._waiting.setdefault(person, deque()).append(item)
        return item.outcome

    async def _work(self) -> None:
        while self._waiting:
            person, items = next(iter(self._waiting.items()))
            await self._do(items[0])
            items.popleft()
            del self._waiting[person]
            if items:
                self._waiting[person] = items

    async def _do(self, item: _WorkItem) -> None:
        doing = asyncio.wrap_future(self._thread.submit(item.work))
        await asyncio.wait([doing])
        error = doing.exception()
        if item.outcome.cancelled():
            return
        if error:
            item.outcome.set_exception(error)
        else:
            item.outcome.set_result(doing.result())


class BackgroundWorker(Worker):
    """A second thread, for long work that must not delay the foreground `Worker`.

    The threads share the GIL, and a solve releases the GIL so often that it would hardly advance
    beside another busy thread. So work on this thread calls `give_way` regularly.
    """

    def __init__(self, foreground: Worker) -> None:
        super().__init__()
        self._foreground = foreground
        self._slice_ends = 0.0

    def give_way(self) -> None:
        """Sleep most of the time while the foreground has work. Call it only on this thread."""
        if self._foreground.is_busy and time.monotonic() > self._slice_ends:
            time.sleep(_SLICES_GIVEN_UP * _SLICE_SECONDS)
            self._slice_ends = time.monotonic() + _SLICE_SECONDS
