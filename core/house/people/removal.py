"""Taking someone who is banned, or on a break, out of every table and tournament."""

from dataclasses import dataclass

from core.game.actions import Leave
from core.house.scheduling.jobs import Job, Jobs, Step, Steps
from core.house.store.context import Context
from core.house.tables.acting import Tables
from core.house.tables.admission import REMOVAL_JOB, removal_name
from core.house.tables.leaving import tables_of
from core.house.tournaments.entries import Entries


@dataclass(frozen=True, kw_only=True)
class Removal(Job):
    """The job that takes a barred person out of every table and tournament.

    The commit that stores the ban or the break begins this job, so the bar holds even before the
    job has run.
    """

    kind = REMOVAL_JOB
    holds_up_play = True
    person: str

    @property
    def name(self) -> str:
        return removal_name(self.server, self.person)


class Removals:
    def __init__(self, context: Context, jobs: Jobs, tables: Tables, entries: Entries) -> None:
        self._context = context
        self._tables = tables
        self._entries = entries
        jobs.register(Removal, self._remove)

    async def _remove(self, job: Removal) -> Steps:
        """Unseat and withdraw the person. Their dealt hands stand, and are paid."""
        server, person = job.server, job.person
        profile = (await self._context.person(server, person)).profile
        if profile.is_barred_at(self._context.clock()):  # A ban may have been lifted since.
            await self._entries.withdraw_everywhere(server, person, even_if_begun=True)
            for ref in await tables_of(self._tables, server, person):
                await self._tables.act_if_possible(ref, Leave(person), [job.guard], person)
        yield Step()
