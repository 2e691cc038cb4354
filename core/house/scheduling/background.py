"""Background tasks in this process, for work that a stored timer retries if it fails."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from cachetools import LRUCache

from core.house.model.place import Timer, log_fields
from core.house.model.refusals import Busy
from core.house.model.timers import JOB_KIND, job_kind_of
from core.house.store.errors import Conflict, StoreUnavailable, UnreadableTable

log = logging.getLogger(__name__)

_REMEMBERED = 1000


class Background:
    """Runs at most one task for each timer. Any requests that come meanwhile cause one more run."""

    def __init__(
        self,
        work: Callable[[Timer], Awaitable[None]],
        report: Callable[[Timer, Exception], None],
    ) -> None:
        """Take the work to run, and a callback for each failure that is unlike the last."""
        self._work = work
        self._report = report
        self._asked: set[Timer] = set()
        self._tasks: dict[Timer, asyncio.Task[None]] = {}
        self._failing: LRUCache[Timer, type[Exception]] = LRUCache(_REMEMBERED)

    @property
    def tasks(self) -> list[asyncio.Task[None]]:
        return list(self._tasks.values())

    def start(self, timer: Timer, _render_id: str = "") -> None:
        """Ask for a run, and return at once. The signature fits a `Feed` subscriber."""
        self._asked.add(timer)
        if timer not in self._tasks:
            self._tasks[timer] = asyncio.create_task(self._run(timer))

    async def join(self, timer: Timer) -> bool:
        """Wait for the timer's task, and start one if need be. Return True on success."""
        if timer not in self._tasks:
            self.start(timer)
        await asyncio.shield(self._tasks[timer])
        return timer not in self._failing

    async def _run(self, timer: Timer) -> None:
        try:
            while timer in self._asked:
                self._asked.remove(timer)
                await self._try(timer)
        finally:
            del self._tasks[timer]

    async def _try(self, timer: Timer) -> None:
        try:
            await self._work(timer)
            self._failing.pop(timer, None)
        except Exception as error:
            if self._failing.get(timer) is not type(error):
                self._report(timer, error)
            self._failing[timer] = type(error)


def log_failure(message: str, timer: Timer, error: Exception, *expected: type[Exception]) -> None:
    """Log work that will be retried. Only an error that is not expected gets a traceback."""
    is_bug = not isinstance(error, (Busy, StoreUnavailable, UnreadableTable, *expected))
    fields = log_fields(timer.place) | {"error": repr(error)}
    if timer.kind == JOB_KIND:
        fields["job"] = job_kind_of(timer)
    if isinstance(error.__context__, Conflict):  # `Busy` alone would not say what kept failing.
        fields["cause"] = repr(error.__context__)
    log.warning(message, exc_info=is_bug, extra=fields)
