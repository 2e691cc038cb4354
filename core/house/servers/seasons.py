"""Ending a season, for an admin or by the calendar. Its titles are kept, and its boards cleared."""

from contextlib import suppress
from dataclasses import dataclass
from typing import get_args

from core.game.actions import Close
from core.house.chips.reset import Reset
from core.house.chips.season_prizes import PrizeGiving
from core.house.chips.transfers import Import
from core.house.coaching.coach import Coach
from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.boards import SeasonKind
from core.house.model.calendar import DAY_SECONDS
from core.house.model.champions import Announcement, Honours, Title
from core.house.model.config import Config
from core.house.model.place import Place, Server
from core.house.scheduling.announcements import announcing
from core.house.scheduling.jobs import Job, Jobs, Step, Steps, expect_no_job
from core.house.store import stored
from core.house.store.boards import season_board
from core.house.store.changes import (
    Append,
    Change,
    Delete,
    expect_config,
    log_act,
    save_config,
)
from core.house.store.context import Context
from core.house.store.errors import Conflict, Unreadable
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
from core.house.titles.champions import pass_champion_role

_MOST_TIED = 1000
_SHORTEST_SEASON_SECONDS = DAY_SECONDS
"""A season that is younger than this when the week or the month turns runs on to the next turn."""
STALE_HAND_SECONDS = 600
"""The age from which a private hand is stood at a season's end, so a loss counts in that season."""


@dataclass(frozen=True, kw_only=True)
class SeasonEnd(Job):
    """The job that settles what is left of a season, ends the season, and may begin a reset."""

    kind = SEASON_JOB
    holds_up_play = True
    admin: str
    """The admin who asked for the end. Empty if the season ends by itself."""
    announcement: Announcement | None


@dataclass(frozen=True, kw_only=True)
class SeasonClock(Job):
    """The recurring job that begins a `SeasonEnd` at each `Config.season_ends_at`.

    It is a job of its own so that it holds up nothing while it sleeps, and outlives an end that
    is dropped.
    """

    kind = "season-clock"
    language: str
    """The language of the announcements, if the server sets none."""


async def keeping_season_clock(
    context: Context, request: Request, old: Config, new: Config
) -> list[Change]:
    """Return the changes that make the clock follow a save of the config, or restart a lost clock.

    A clock that is no longer needed stops when it next wakes.
    """
    clock = SeasonClock(place=Place(request.server), language=request.language)
    ends_at, channel = new.season_ends_at, new.settings.announce_channel
    if ends_at and (ends_at, channel) != (old.season_ends_at, old.settings.announce_channel):
        return clock.begin(context.clock(), ends_at)
    return await _restart_if_lost(context, clock, new)


async def _restart_if_lost(context: Context, clock: SeasonClock, config: Config) -> list[Change]:
    """Return the changes that start the clock, if it is needed but is missing or damaged."""
    if not (ends_at := config.season_ends_at):
        return []
    with suppress(Unreadable):
        if await context.read(clock.server, stored.JOB.of(clock.name)):
            return []
    return clock.begin(context.clock(), ends_at)


@dataclass
class Seasons:
    context: Context
    jobs: Jobs
    tables: Tables
    coach: Coach

    def __post_init__(self) -> None:
        self.jobs.register(SeasonClock, self._keep_time)
        self.jobs.register(SeasonEnd, self._end)

    async def begin_end(self, request: Request, announcement: Announcement) -> SeasonEnd:
        """Start to end the season that the announcement is for."""
        job = SeasonEnd(place=request.place, admin=request.person, announcement=announcement)

        async def decide(now: float) -> tuple[SeasonEnd, list[Change]]:
            config = await self.context.config(request.server)
            if announcement.season != config.season:
                raise refusals.SeasonOver
            return job, [
                expect_config(config),
                unless_ending_season(),
                *(unless_rewriting_wallets() if announcement.has_reset else [unless_resetting()]),
                *job.begin(now),
            ]

        return await self.context.transact(request, decide)

    async def wait_for_end(self, job: SeasonEnd) -> None:
        """Wait until the season, any reset and any prizes are done. Raise `JobUnfinished`."""
        await self.jobs.finish(job)
        if announcement := job.announcement:
            if announcement.has_reset:
                await self.jobs.finish(Reset(place=job.place, admin=job.admin))
            await self.jobs.finish(PrizeGiving(place=job.place, season=announcement.season))

    async def _keep_time(self, clock: SeasonClock) -> Steps:
        awaited = SeasonEnd, Reset, Import
        for job_class in awaited:
            await self.jobs.finish_all(clock.server, job_class)
        config, now = await self.context.config(clock.server), self.context.clock()
        changes: list[Change] = []
        if (ends_at := config.season_ends_at) and ends_at <= now:
            config = kept_for_a_while(config, now)  # Or an end that is dropped would begin again.
            changes += [expect_no_job(each.kind, Conflict) for each in awaited]
            changes += [save_config(config), *_automatic_end(clock, config).begin(now)]
        ends_at = config.season_ends_at
        yield Step(changes, clock, ends_at) if ends_at else Step()

    async def _end(self, job: SeasonEnd) -> Steps:
        server, announcement = job.server, job.announcement
        await self._stand_stale_hands(job)
        await self.coach.catch_up(server)
        config, now = await self.context.config(server), self.context.clock()
        season, honours = config.season, await self._honours(server, config, now)
        changed = {"season": (season, season + 1)}
        config = kept_for_a_while(config, now).with_changes(season=season + 1)
        language = announcement.language if announcement else ""
        clock = SeasonClock(place=Place(server), language=language)
        changes = [
            save_config(config),
            *await _restart_if_lost(self.context, clock, config),
            Append(stored.CHAMPIONS.of(), honours),
            *pass_champion_role(server, now),
            *(Delete(stored.LASTING_BOARD.of(name)) for name in season_board_names(season)),
            log_act(
                AdminAct(now, job.admin, "season end", changed)
                if job.admin
                else AdminAct.automatic(now, "season end", changed=changed)
            ),
        ]
        if honours.winners:
            changes += PrizeGiving(place=job.place, season=season).begin(now)
        if announcement and announcement.has_reset:
            reset = Reset(place=job.place, admin=job.admin, announcement=announcement)
            # An import may have begun since. The timer then tries again.
            changes += [expect_no_job(IMPORT_JOB, refusals.Busy), *reset.begin(now)]
        elif announcement and (job.admin or honours.entrants):  # A quiet server is left in peace.
            changes += announcing(announcement, now)
        yield Step(changes)

    async def _stand_stale_hands(self, job: SeasonEnd) -> None:
        close = Close(dealt_before=self.context.clock() - STALE_HAND_SECONDS)
        for ref in (await self.context.store.books.holdings(job.server)).stakes:
            if ref.is_private:
                await self.tables.act_if_possible(ref, close, [job.guard])

    async def _honours(self, server: Server, config: Config, now: float) -> Honours:
        """Return the winners of the season's boards. A board with no score above 0 has none."""
        store, season, titles, players = self.context.store, config.season, [], 0
        for kind in get_args(SeasonKind):
            board = await store.standings(
                server, season_board(kind, season), now, range(_MOST_TIED)
            )
            players = max(players, board.size)
            if (rows := board.rows) and (best := rows[0].score) > 0:
                titles.append(Title(kind, tuple(row.person for row in rows if row.rank == 1), best))
        return Honours(now, tuple(titles), season, players, config.settings.season_prize)


def announcement_place(config: Config, asked_in: Place) -> Place:
    """Return where an end that an admin asks for is announced. Refuse if there is nowhere."""
    channel = config.settings.announce_channel
    if not (channel or config.access.allows(asked_in)):
        raise refusals.WrongChannel(config.access.channels)
    return asked_in if channel in ("", asked_in.channel) else Place(asked_in.server, channel)


def _automatic_end(clock: SeasonClock, config: Config) -> SeasonEnd:
    settings, announcement = config.settings, None
    if channel := settings.announce_channel:
        language = settings.language_or(clock.language)
        announcement = Announcement(Place(clock.server, channel), config.season, False, language)
    return SeasonEnd(place=clock.place, admin="", announcement=announcement)


def kept_for_a_while(config: Config, now: float) -> Config:
    """Return the config with no season due to end for a day. Turns that were missed are dropped."""
    return config.with_changes(season_kept_until=now + _SHORTEST_SEASON_SECONDS)
