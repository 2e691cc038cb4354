"""Gives and removes roles, so that each person has those that their titles hold."""

import asyncio
import logging
import math
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace

from core.house.model.ledger import Movement
from core.house.model.person import pseudonym
from core.house.model.place import Place, Server, log_fields
from core.house.model.refusals import Busy, JobUnfinished
from core.house.model.roles import UNFORESEEABLE, Grant
from core.house.scheduling.jobs import STALLED_SECONDS, Job, Jobs, Step, Steps
from core.house.store import stored
from core.house.store.changes import Change, Delete, PurgeFiles
from core.house.store.context import Context
from core.house.store.errors import StoreUnavailable, Unreadable
from core.house.store.request import Request
from core.house.titles.entitlement import read_belongings
from core.house.titles.reconciliation import Reconciliation
from core.house.titles.role_service import RoleService, RolesUnavailable
from core.house.titles.wearing import Wearing

log = logging.getLogger(__name__)

WAIT_SECONDS = 5
"""How long an answer waits for a person's roles. The job goes on after that."""
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 5, 15 * 60
_AT_ONCE = 4
"""How many people's roles a process updates at a time, which leaves the rate limits to play."""


@dataclass(frozen=True, kw_only=True)
class RoleUpdate(Job):
    """The job that brings one person's roles up to date, and sleeps until a rental ends.

    Each commit that changes which roles the person should have begins the job anew. A pass that
    read the older titles can then commit nothing.
    """

    kind = "roles"
    person: str
    retry_seconds: float = 0
    """The latest pause after a failure, or 0 if the latest pass was whole."""

    @property
    def name(self) -> str:
        return f"{self.kind}:{pseudonym(self.server, self.person)}"

    @property
    def keeps_failing(self) -> bool:
        return self.retry_seconds >= STALLED_SECONDS


@dataclass
class Roles:
    context: Context
    jobs: Jobs
    wearing: Wearing
    services: dict[str, RoleService] = field(default_factory=dict)
    """By platform. The chat of a platform that has roles adds that platform's service."""

    def __post_init__(self) -> None:
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self.jobs.register(RoleUpdate, self._update)

    def owe(self, server: Server, person: str, now: float) -> list[Change]:
        """Return the changes that start a person's `RoleUpdate`, on a platform that has roles."""
        if server.platform not in self.services:
            return []
        return RoleUpdate(place=Place(server), person=person).begin(now)

    async def wait_for(self, server: Server, person: str) -> None:
        """Wait briefly for a person's owed roles to be given or refused. Never raise a refusal."""
        with suppress(JobUnfinished, TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                await self.jobs.finish(RoleUpdate(place=Place(server), person=person))

    async def look_again(self, server: Server, person: str) -> None:
        """Start an update of a person's roles, without waiting for it. Never raise a refusal.

        The update notices a rejoin or a moderator's removal, and repeats any check that failed.
        """
        grants = await self.grants(server, person) if server.platform in self.services else {}
        if grants and not any(each.problem in UNFORESEEABLE for each in grants.values()):
            with suppress(Busy, StoreUnavailable, Unreadable):
                await read_belongings(self.context, server, person)  # Damage would fail the job.
                owing = self.owe(server, person, self.context.clock())
                await self.context.write(Request.by_house(Place(server)), *owing)

    async def grants(self, server: Server, person: str) -> dict[str, Grant]:
        """Return a person's grants by role. After damage, every role counts as given by hand."""
        with suppress(Unreadable):
            if given := await self.context.read(server, stored.GIVEN_ROLES.of(person)):
                return {each.role: each for each in given.grants}
        return {}

    async def _update(self, job: RoleUpdate) -> Steps:
        service = self.services[job.server.platform]
        async with self._turns:
            try:
                work = await self._reconciliation(job, service)
                async with aclosing(work.commits()) as commits:
                    async for changes in commits:
                        if changes:
                            yield Step(changes, job)
                        if any(isinstance(each, Movement) for each in changes):  # A refund.
                            await self.wearing.show_at_tables(job.server, job.person)
            except (RolesUnavailable, Unreadable) as error:
                yield self._backing_off(job, error)
            else:
                yield _after(work, job)

    async def _reconciliation(self, job: RoleUpdate, service: RoleService) -> Reconciliation:
        context, server = self.context, job.server
        person, config = await context.person(server, job.person), await context.config(server)
        grants = await self.grants(server, job.person)
        return Reconciliation(context, service, server, person, config, grants, context.clock())

    def _backing_off(self, job: RoleUpdate, error: Exception) -> Step:
        if not job.retry_seconds:
            fields = log_fields(job.place) | {"error": str(error)}
            log.warning("A person's roles could not be updated, and are tried again", extra=fields)
        seconds = min(2 * job.retry_seconds or FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
        return Step(rest=replace(job, retry_seconds=seconds), due_at=self.context.clock() + seconds)


def _after(work: Reconciliation, job: RoleUpdate) -> Step:
    """Return the step that ends the job after a whole pass, or puts it off until the next."""
    if (due_at := min(work.wake_times)) < math.inf:
        return Step(rest=replace(job, retry_seconds=0), due_at=due_at)
    if work.person.is_forgotten:  # The erasure left the grants, and this job names the person.
        return Step([Delete(stored.GIVEN_ROLES.of(job.person)), PurgeFiles()])
    return Step()
