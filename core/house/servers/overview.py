"""Gathers a server's overview: its play, its chips, what is scheduled and what has failed."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from itertools import takewhile
from typing import NamedTuple, get_args

from core.house.model.activity import (
    KEEP_DAYS,
    ROUNDS,
    WINDOW_DAYS,
    Source,
    read_counter_name,
    utc_day,
)
from core.house.model.admin_log import FAILED_ACTS, AdminAct
from core.house.model.calendar import DAY_SECONDS, Calendar
from core.house.model.place import Server
from core.house.model.tournament import PausedSeries, Tournament
from core.house.scheduling.jobs import STALLED_SECONDS, Jobs
from core.house.store import stored
from core.house.store.batches import in_batches
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.tournaments.records import Records

_PERIOD_DAYS = 1, 7, WINDOW_DAYS
_DAYS_A_READ = 5
"""Few enough that reading so many busy days does not hold Redis up."""
_FAUCETS: tuple[Source, ...] = "dailies", "bailouts", "prizes", "admins", "tables"
"""The sources that can go on making chips. Starting chips and imports come with new people."""
_INFLATION_SHARE = 0.1
_SETTLING_DAYS = 7
"""For this long after a start or a reset, chips inflate only if they have doubled."""


@dataclass(slots=True)
class Day:
    """One of the server's days, and what was counted in it."""

    date: date
    began_at: float
    counts: Counter[str] = field(default_factory=Counter)
    """The rounds, and each source's net chips."""

    @property
    def rounds(self) -> int:
        return self.counts[ROUNDS]

    @property
    def change(self) -> int:
        """The change in all chips."""
        return self.counts.total() - self.rounds


class Economy(NamedTuple):
    """All of a server's chips at one instant, and the days that led up to it."""

    chips: int
    """The chips in all wallets and stakes."""
    days: list[Day]
    """The window's days, oldest first, without those from before the counts began."""
    since: float | None
    """When the counts began, if that was within the window."""

    @property
    def by_source(self) -> dict[Source, int]:
        return _by_source(self.days)

    @property
    def change(self) -> int:
        return sum(day.change for day in self.days)

    @property
    def inflating_source(self) -> Source | None:
        """The largest source of new chips since the last reset, if chips are inflating."""
        resets = [index for index, day in enumerate(self.days) if day.counts["resets"]]
        days = self.days[max(resets, default=-1) + 1 :]
        nets = _by_source(days)
        growth = sum(nets[source] for source in _FAUCETS) + nets["shop"]
        share = _INFLATION_SHARE if len(days) >= _SETTLING_DAYS else 1
        is_inflating = growth > max(0, share * (self.chips - growth))
        return max(_FAUCETS, key=nets.__getitem__) if is_inflating else None


class Period(NamedTuple):
    """The play in the server's last days, today included."""

    days: int
    players: int
    rounds: int


class Overview(NamedTuple):
    periods: list[Period]
    economy: Economy
    gifts: dict[str, int]
    """The people who were given the most chips in the window, largest total first."""
    tournaments: list[Tournament]
    """The running tournaments: those under way, and then the others by their start."""
    season_ends_at: float | None
    is_season_overdue: bool
    paused_series: list[PausedSeries]
    failures: list[AdminAct]
    """The window's entries of the admin log that tell of a failure, newest first."""
    stalled_jobs: list[str]
    """The kinds of the jobs that are long overdue."""


@dataclass
class Overviews:
    context: Context
    jobs: Jobs
    tournaments: Records

    async def of(self, server: Server) -> Overview:
        context, now = self.context, self.context.clock()
        config = await context.config(server)
        calendar, season_ends_at = config.calendar, config.season_ends_at
        days = _window(calendar, now)
        economy = await self._economy(server, days, now)
        gifts = await context.read(server, stored.MOST_GIFTED.of(str(calendar.day(now))))
        running = await self.tournaments.running(server)
        paused = await self.tournaments.paused(server)
        acts = await context.read(server, stored.ADMIN_LOG.of())  # Last, as those reads log damage.
        return Overview(
            [await self._period(server, days[-length:]) for length in _PERIOD_DAYS],
            economy,
            {person: int(chips) for person, chips in reversed(gifts.items())},
            sorted(running, key=lambda each: (each.phase == "entries", each.deadline)),
            season_ends_at,
            season_ends_at is not None and season_ends_at + STALLED_SECONDS < now,
            paused,
            [each for each in acts if each.act in FAILED_ACTS and each.time >= days[0].began_at],
            await self.jobs.stalled_kinds(server),
        )

    async def _economy(self, server: Server, days: list[Day], now: float) -> Economy:
        """Fill in those days' counts, and return the economy that they lead up to."""
        store, starts = self.context.store, [day.began_at for day in days]

        def add_to_days(numbers: list[int], found: list[dict[str, float]]) -> None:
            for number, counters in zip(numbers, found, strict=True):
                for name, count in counters.items():
                    what, time = read_counter_name(name, number)
                    if time >= starts[0]:
                        days[bisect_right(starts, time) - 1].counts[what] += int(count)

        # Only the days around now can still change, so only those are read along with the total.
        yesterday = utc_day(now) - 1
        live = [yesterday, yesterday + 1, yesterday + 2]
        chips, found = await store.read_with_chips(server, _keys_of(live))
        add_to_days(live, found)
        for past in in_batches(range(utc_day(starts[0]), yesterday), _DAYS_A_READ):
            add_to_days(past, await store.read(server, _keys_of(past)))

        since = (await self.context.read(server, stored.COUNTING.of())).get("since", now)
        if since <= starts[0]:
            return Economy(chips, days, None)
        earlier = days[: bisect_right(starts, since) - 1]
        uncounted = len(list(takewhile(lambda day: not day.counts, earlier)))
        return Economy(chips, days[uncounted:], since)

    async def _period(self, server: Server, days: list[Day]) -> Period:
        least = days[0].began_at + stored.ACTIVITY_SECONDS
        players = await self.context.store.count_ranked(server, stored.ACTIVE_PLAYERS.of(), least)
        return Period(len(days), players, sum(day.rounds for day in days))


def _window(calendar: Calendar, now: float) -> list[Day]:
    """Return the server's last `WINDOW_DAYS` days, oldest first, with nothing counted yet."""
    days, start = [], now - KEEP_DAYS * DAY_SECONDS
    while (start := calendar.end_of_day(start)) <= now:
        days.append(Day(calendar.era(start).date_at(start), start))
    return days[-WINDOW_DAYS:]


def _keys_of(utc_days: list[int]) -> list[Key[dict[str, float]]]:
    return [stored.ACTIVITY.of(str(day)) for day in utc_days]


def _by_source(days: list[Day]) -> dict[Source, int]:
    return {source: sum(day.counts[source] for day in days) for source in get_args(Source)}
