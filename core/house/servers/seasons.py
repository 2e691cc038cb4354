"""Ending a season: its titles go to the champions, and its boards start afresh."""

from dataclasses import dataclass
from typing import get_args

from core.game.actions import Close
from core.house.chips.reset import Reset
from core.house.coaching.coach import Coach
from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.boards import SeasonKind
from core.house.model.champions import Announcement, Honours, Title
from core.house.model.place import Place, Server
from core.house.scheduling.announcements import announcing
from core.house.scheduling.jobs import Job, Jobs, Step, Steps, expect_no_job
from core.house.store import stored
from core.house.store.boards import season_board
from core.house.store.changes import Append, Change, Delete, Expect, log_act, save_config
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.store.stored import season_board_names
from core.house.tables.acting import Tables
from core.house.tables.admission import (
    IMPORT_JOB,
    SEASON_JOB,
    unless_ending_season,
    unless_resetting,
    unless_rewriting_wallets,
)
from core.house.tournaments.records import Records

_MOST_TIED = 1000
STALE_HAND_SECONDS = 600
"""The age from which a private hand is stood at a season's end, so a loss counts in that season."""


@dataclass(frozen=True, kw_only=True)
class SeasonEnd(Job):
    """The job that settles what is left of a season, ends the season, and may begin a reset."""

    kind = SEASON_JOB
    holds_up_play = True
    admin: str
    announcement: Announcement


@dataclass
class Seasons:
    context: Context
    jobs: Jobs
    tables: Tables
    tournaments: Records
    coach: Coach

    def __post_init__(self) -> None:
        self.jobs.register(SeasonEnd, self._end)

    async def next_end(self, server: Server) -> float | None:
        """Return when the season is due to end by itself, or None if only an admin ends it."""
        return (await self.context.config(server)).season_ends_at

    async def check_may_end(self, place: Place) -> None:
        """Refuse during a tournament, or if the end may not be announced in that place."""
        access = (await self.context.config(place.server)).access
        if not access.allows(place):
            raise refusals.WrongChannel(access.channels)
        if running := await self.tournaments.running(place.server):
            raise refusals.TournamentOn(running[0].place.channel)

    async def begin_end(self, request: Request, announcement: Announcement) -> SeasonEnd:
        """Start to end the season that the announcement is for."""
        job = SeasonEnd(place=request.place, admin=request.person, announcement=announcement)

        async def decide(now: float) -> tuple[SeasonEnd, list[Change]]:
            await self.check_may_end(request.place)
            config = await self.context.config(request.server)
            if announcement.season != config.season:
                raise refusals.SeasonOver
            return job, [
                Expect(stored.CONFIG.of(), "revision", str(config.revision or "")),
                unless_ending_season(),
                *(unless_rewriting_wallets() if announcement.has_reset else [unless_resetting()]),
                *job.begin(now),
            ]

        return await self.context.transact(request, decide)

    async def wait_for_end(self, job: SeasonEnd) -> None:
        """Wait until the season and any reset are done. Raise `JobUnfinished`."""
        await self.jobs.finish(job)
        if job.announcement.has_reset:
            await self.jobs.finish(Reset(place=job.place, admin=job.admin))

    async def _end(self, job: SeasonEnd) -> Steps:
        server, announcement = job.server, job.announcement
        await self._stand_stale_hands(job)
        await self.coach.catch_up(server)
        config, now = await self.context.config(server), self.context.clock()
        season = config.season
        act = AdminAct(now, job.admin, "season end", {"season": (season, season + 1)})
        changes = [
            save_config(config.with_changes(season=season + 1)),
            Append(stored.CHAMPIONS.of(), Honours(now, await self._titles(server, season), season)),
            *(Delete(stored.LASTING_BOARD.of(name)) for name in season_board_names(season)),
            log_act(act),
        ]
        if announcement.has_reset:
            reset = Reset(place=job.place, admin=job.admin, announcement=announcement)
            # An import may have begun since. The timer then tries again.
            yield Step([*changes, expect_no_job(IMPORT_JOB, refusals.Busy), *reset.begin(now)])
        else:
            yield Step([*changes, *announcing(announcement, now)])

    async def _stand_stale_hands(self, job: SeasonEnd) -> None:
        close = Close(dealt_before=self.context.clock() - STALE_HAND_SECONDS)
        for ref in (await self.context.store.books.holdings(job.server)).stakes:
            if ref.is_private:
                await self.tables.act_if_possible(ref, close, [job.guard])

    async def _titles(self, server: Server, season: int) -> tuple[Title, ...]:
        """Return the winners of the season's boards. A board with no score above 0 has none."""
        store, now, titles = self.context.store, self.context.clock(), []
        for kind in get_args(SeasonKind):
            board = season_board(kind, season)
            rows = (await store.standings(server, board, now, range(_MOST_TIED))).rows
            if rows and (best := rows[0].score) > 0:
                titles.append(Title(kind, tuple(row.person for row in rows if row.rank == 1), best))
        return tuple(titles)
