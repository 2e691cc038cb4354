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

News = Literal["rules", "language"]

TABLES_A_SWEEP = 5
"""How many tables one step visits. That makes 10 edits a second, of the 50 that Discord allows."""


@dataclass(frozen=True, kw_only=True)
class TableUpdate(Job):
    """The job that takes one kind of news to every open table. A later change starts it over."""

    kind = "table-update"
    news: News
    last_done: str = ""
    """The last channel, in order of id, whose table has been visited."""

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.news}"


@dataclass
class TableUpdates:
    context: Context
    jobs: Jobs
    outages: Outages
    tables: Tables

    def __post_init__(self) -> None:
        self.jobs.register(TableUpdate, self._update_all)

    def begin(self, place: Place, news: News, now: float) -> list[Change]:
        """Return the changes that start the job at the scheduler's next sweep."""
        return TableUpdate(place=place, news=news).begin(now, due_at=now)

    async def update(self, ref: TableRef, news: News) -> None:
        """Bring one table up to date, if it is open."""
        table = await self.tables.look_unless_damaged(ref)
        if table is None or table.view.is_closed:
            return
        if news == "language":
            self.context.feed.publish(ref.timer)
            return
        with suppress(refusals.Busy):  # A table that is so busy soon has an action of its own.
            await self.tables.act_if_possible(ref, None)

    async def _update_all(self, job: TableUpdate) -> Steps:
        refs = {ref.place.channel: ref for ref in await self.tables.in_channels(job.server)}
        # An edit that is still waiting shows that the platform's limit is spent.
        if job.last_done in refs and self.outages.is_rendering(refs[job.last_done].timer):
            yield Step((), job, self.context.clock())
            return
        left = sorted(channel for channel in refs if channel > job.last_done)
        for channel in left[:TABLES_A_SWEEP]:
            await self.update(refs[channel], job.news)
            job = replace(job, last_done=channel)
        yield Step((), job, self.context.clock()) if left[TABLES_A_SWEEP:] else Step()
