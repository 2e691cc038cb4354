"""Brings a server's open tables up to date after a change of its rules or its language.

Each table that changes costs an edit of its message, so a job visits only a few tables at a time.
No play waits for the job, since a table also takes on new rules at its own next action. If that
action is a bet, the bet is refused, since the bettor has not seen the rules.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from core.house.model import refusals
from core.house.model.place import Place, TableRef
from core.house.scheduling.jobs import Job, Jobs, Step, Steps
from core.house.scheduling.outages import Outages
from core.house.store.changes import Change
from core.house.store.context import Context
from core.house.tables.acting import Tables

Changed = Literal["rules", "language"]

TABLES_A_SWEEP = 5
"""How many tables one step changes. That makes 10 edits a second, of the 50 that Discord allows."""
_VISITS_A_SWEEP = 50
"""How many tables one step looks at, if few of them change."""


@dataclass(frozen=True, kw_only=True)
class TableUpdate(Job):
    """The job that takes one kind of change to every open table. A later change starts it over."""

    kind = "table-update"
    changed: Changed
    last_done: str = ""
    """The last channel, in order of id, whose table has been visited."""

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.changed}"


@dataclass
class TableUpdates:
    context: Context
    jobs: Jobs
    outages: Outages
    tables: Tables

    def __post_init__(self) -> None:
        self.jobs.register(TableUpdate, self._update_all)

    def begin(self, place: Place, changed: Changed, now: float) -> list[Change]:
        """Return the changes that start the job at the scheduler's next sweep."""
        return TableUpdate(place=place, changed=changed).begin(now, due_at=now)

    async def update(self, ref: TableRef, changed: Changed) -> bool:
        """Bring one table up to date, if it is open. Return True if its message needs an edit."""
        table = await self.tables.look_unless_damaged(ref)
        if table is None or table.view.is_closed:
            return False
        if changed == "language":
            self.context.feed.publish(ref.timer)
            return True
        with suppress(refusals.Busy):  # A table that is so busy soon has an action of its own.
            played = await self.tables.act_if_possible(ref, None)
            return bool(played and played.render_id)
        return False

    async def _update_all(self, job: TableUpdate) -> Steps:
        refs = {ref.place.channel: ref for ref in await self.tables.in_channels(job.server)}
        # An edit that is still waiting shows that the platform's limit is spent.
        if job.last_done in refs and self.outages.is_rendering(refs[job.last_done].timer):
            yield Step((), job, self.context.clock())
            return
        left, edits = sorted(channel for channel in refs if channel > job.last_done), 0
        for visits, channel in enumerate(left):
            if edits == TABLES_A_SWEEP or visits == _VISITS_A_SWEEP:
                yield Step((), job, self.context.clock())
                return
            edits += await self.update(refs[channel], job.changed)
            job = replace(job, last_done=channel)
        yield Step()
