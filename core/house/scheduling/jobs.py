"""Jobs: work that takes several commits, and that any process finishes after a crash.

A job is stored, with a timer, by the commit that begins it. Its handler is an async generator
that yields one `Step` after another. Each step is one commit, which also stores the job's cursor
and renews the lease on its timer. After a conflict or a stop the handler is started again from the
stored cursor, so whatever it does between two steps must be safe to repeat.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple, TypeVar

from cachetools import LRUCache
from pydantic import TypeAdapter, ValidationError

from core.house.model.admin_log import AdminAct
from core.house.model.place import Place, Server, Timer
from core.house.model.refusals import Busy, JobUnfinished
from core.house.model.timers import JOB_KIND, StoredJob, job_kind_of
from core.house.scheduling.background import Background, log_failure
from core.house.scheduling.scheduler import CLAIM_SECONDS
from core.house.store import stored
from core.house.store.changes import Change, Delete, Expect, Put, SetTimer, log_act
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.store.errors import Conflict, ServerPaused, StoreUnavailable, Unreadable
from core.house.store.queues import RetryBudget
from core.house.store.request import Request

log = logging.getLogger(__name__)

MOST_FAILURES = 60
"""How many runs in a row may fail before a job counts as stuck. They take at least 5 minutes."""
STALLED_SECONDS = 120
"""How long a job that is due may go without a step before admins are shown it as stalled."""
_LONGEST_BACKOFF_SECONDS = 900
"""A job that is not due within this time is taken to be waiting, and not to be failing."""
_MOST_INSPECTED = 200
_REMEMBERED = 1000
_POLL_SECONDS = 0.2
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class JobMovedOn(Exception):
    """Another process has taken this step of the job, or has finished the job."""


@dataclass(frozen=True, kw_only=True)
class Job:
    """The base of each kind of job. A subclass's fields are its arguments and its cursor.

    Those fields are a stored format.
    """

    kind: ClassVar[str]
    holds_up_play: ClassVar[bool] = False
    """True if other work is refused while the job exists. Such a job is dropped if it is stuck."""
    inputs: ClassVar[Sequence[Key[Any]]] = ()
    """The stored things that only this job reads, which are deleted with the job."""
    place: Place
    """Where the job was asked for."""

    @property
    def name(self) -> str:
        """The job's name, unique in its server. A kind that may have several adds a suffix."""
        return self.kind

    @property
    def server(self) -> Server:
        return self.place.server

    @property
    def timer(self) -> Timer:
        return Timer(Place(self.server), JOB_KIND, self.name)

    @property
    def keeps_failing(self) -> bool:
        """True if a job that schedules its own retries has had enough that admins should know."""
        return False

    @property
    def guard(self) -> Expect:
        """A change that fails a commit once the job has ended, for commits made between steps."""
        return Expect(stored.JOB.of(self.name), "kind", self.kind, JobMovedOn)

    def begin(self, now: float, due_at: float = 0) -> list[Change]:
        """Return the changes that store and start the job, replacing any job of that name."""
        timer = SetTimer(self.timer, due_at or now + CLAIM_SECONDS, is_published=not due_at)
        return [Put(stored.JOB.of(self.name), _as_stored(self, now, due_at)), timer]


class Step(NamedTuple):
    """One commit of a job."""

    changes: Sequence[Change] = ()
    rest: Job | None = None
    """The job with its cursor moved on. None ends the job."""
    due_at: float = 0
    """When the rest of the job is due, if not at once. This is how a job recurs."""


Steps = AsyncGenerator[Step, None]
J = TypeVar("J", bound=Job)


def expect_no_job(name: str, error: type[Exception]) -> Expect:
    """Return a change that fails a commit with `error` while a job of that name exists."""
    return Expect(stored.JOB.of(name), "kind", "", error)


class Jobs:
    """Runs the jobs that this process has begun, or whose timers it has claimed."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._kinds: dict[str, tuple[type[Job], Callable[[Any], Steps]]] = {}
        self._is_stopping = False
        self._failures: LRUCache[Timer, int] = LRUCache(_REMEMBERED)
        """How many runs of each job have failed since its last step, with the store in reach."""
        self.background = Background(
            self._run, partial(log_failure, "A job could not go on, and is tried again")
        )
        context.feed.subscribe(JOB_KIND, self.background.start)

    def register(self, job_class: type[J], handler: Callable[[J], Steps]) -> None:
        self._kinds[job_class.kind] = job_class, handler

    def stop(self) -> None:
        """Make every job halt after its present step, leaving the rest to another process."""
        self._is_stopping = True

    async def finish(self, job: Job) -> None:
        """Wait until a job has ended. Raise `JobUnfinished` if it is left to the scheduler."""
        try:
            await self._finish(job.timer)
        except (Busy, StoreUnavailable):
            raise JobUnfinished from None

    async def finish_all(self, server: Server, job_class: type[Job]) -> None:
        """Wait until the server's present jobs of a kind have ended. Raise `Busy` otherwise."""
        for name in map(str, await self._context.store.names(server, stored.JOB)):
            if job_kind_of(timer := Timer(Place(server), JOB_KIND, name)) == job_class.kind:
                await self._finish(timer)

    async def stalled_kinds(self, server: Server) -> list[str]:
        """Return the kinds of the server's jobs that are long overdue, or that keep failing.

        The jobs are found by their timers, since thousands may be waiting for a distant time.
        """
        store, now = self._context.store, self._context.clock()
        timers = await store.timers.due_in(server, now + _LONGEST_BACKOFF_SECONDS)
        keys = [stored.JOB.of(timer.key) for timer in timers if timer.kind == JOB_KIND]
        with suppress(Unreadable):  # A damaged job is dropped, and logged, once it is due.
            jobs = filter(None, await store.read(server, keys[:_MOST_INSPECTED]))
            return sorted({job.kind for job in jobs if _is_stalled(job, now)})
        return []

    async def _finish(self, timer: Timer) -> None:
        while True:
            has_succeeded = await self.background.join(timer)
            if not (left := await self._context.read(timer.server, stored.JOB.of(timer.key))):
                return
            if self._is_stopping or not has_succeeded or left.due_at > self._context.clock():
                raise Busy
            await asyncio.sleep(_POLL_SECONDS)  # Another process is taking the steps.

    async def _run(self, timer: Timer) -> None:
        try:
            await self._run_past_conflicts(timer)
        except Exception as error:
            if not isinstance(error, StoreUnavailable):
                self._failures[timer] = self._failures.get(timer, 0) + 1
            raise
        self._failures.pop(timer, None)

    async def _run_past_conflicts(self, timer: Timer) -> None:
        budget = RetryBudget()
        while not self._is_stopping:
            try:
                return await self._take_steps(timer, budget)
            except JobMovedOn:
                return None
            except (Conflict, ServerPaused):
                await budget.pause()
        return None

    async def _take_steps(self, timer: Timer, budget: RetryBudget) -> None:
        try:
            saved = await self._context.read(timer.server, stored.JOB.of(timer.key))
            job = saved and _adapter(self._kinds[saved.kind][0]).validate_json(saved.state)
        except Unreadable as damage:
            return await self._drop(timer, damage.mark)
        except (KeyError, ValidationError):
            return await self._drop(timer, saved.mark if saved else "")
        if not (saved and job):
            await self._commit(timer, "", Step())  # A timer can outlive its job in a backup.
        elif job.holds_up_play and self._failures.get(timer, 0) >= MOST_FAILURES:
            await self._drop(timer, saved.mark)
        elif saved.due_at <= self._context.clock():
            mark = saved.mark
            async with aclosing(self._kinds[saved.kind][1](job)) as steps:
                async for step in steps:
                    mark = await self._commit(timer, mark, step)
                    budget.restart()
                    self._failures.pop(timer, None)
                    if step.rest is None or step.due_at or self._is_stopping:
                        break
        return None

    async def _commit(self, timer: Timer, mark: str, step: Step) -> str:
        """Commit a step of the job that has that mark, and return the job's next mark."""
        key, now = stored.JOB.of(timer.key), self._context.clock()
        rest = step.rest and _as_stored(step.rest, now, step.due_at)
        changes = [Expect(key, "mark", mark, JobMovedOn), *step.changes]
        if rest:
            wake_at = step.due_at or now + CLAIM_SECONDS
            changes += [Put(key, rest), SetTimer(timer, wake_at)]
        else:
            job_class, _ = self._kinds.get(job_kind_of(timer), (Job, None))
            changes += [*map(Delete, (key, *job_class.inputs)), SetTimer(timer, None)]
        await self._context.commit(Request.by_house(timer.place), changes)
        return rest.mark if rest else ""

    async def _drop(self, timer: Timer, mark: str) -> None:
        """Delete a job that is damaged or stuck, since some jobs hold up play while they exist."""
        kind = job_kind_of(timer)
        act = AdminAct.automatic(self._context.clock(), "job dropped", changed={"job": ("", kind)})
        await self._commit(timer, mark, Step([log_act(act)]))
        fields = {"server": str(timer.server), "job": kind}
        log.error("A damaged or stuck job was dropped, so ask for it again", extra=fields)


def _as_stored(job: Job, now: float, due_at: float) -> StoredJob:
    state = _adapter(type(job)).dump_json(job).decode()
    return StoredJob(job.kind, state, secrets.token_hex(8), due_at, now, job.keeps_failing)


def _is_stalled(job: StoredJob, now: float) -> bool:
    return job.keeps_failing or max(job.due_at, job.stored_at) + STALLED_SECONDS < now
