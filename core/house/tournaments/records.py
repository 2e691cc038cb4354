"""Reading tournaments from the store, and changing one in a single commit."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.news import CancelledEntry, Placing
from core.house.model.place import Place, Server, TableRef, Timer, log_fields
from core.house.model.posted import REFRESH_SECONDS
from core.house.model.results import TournamentResult
from core.house.model.series import Series
from core.house.model.timers import TOURNAMENT_KIND, TOURNAMENT_MESSAGE
from core.house.model.tournament import MOST_ENTRANTS, PausedSeries, Tournament, pool_account
from core.house.store import stored
from core.house.store.changes import Change, Delete, Expect, Put, SetTimer, log_act
from core.house.store.context import Context
from core.house.store.errors import Conflict, Unreadable
from core.house.store.queues import Queues
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.tables.leaving import free_table
from core.house.tournaments.clock import wake_at
from core.house.tournaments.phases import Transition, note_recent_entrants, refunds
from core.house.tournaments.results import telling_refunds
from core.house.tournaments.series import following

log = logging.getLogger(__name__)

Decide = Callable[[Tournament, float], Transition | Awaitable[Transition]]
"""Takes the tournament as it is stored and the time, and returns what becomes of it."""


class PhaseOver(Exception):
    """The tournament has moved on from the phase that a commit was for. Nothing is written."""


def same_phase(tournament: Tournament) -> Change:
    """Return a change that fails a commit with `PhaseOver` once the phase has changed."""
    phase = stored.TOURNAMENT.tags["phase"](tournament)
    return Expect(stored.TOURNAMENT.of(tournament.place), "phase", str(phase), PhaseOver)


def same_version(tournament: Tournament) -> list[Change]:
    """Return changes that fail a commit with `PhaseOver` after any change, such as a withdrawal."""
    key = stored.TOURNAMENT.of(tournament.place)
    return [same_phase(tournament), Expect(key, "version", str(tournament.version), PhaseOver)]


class Records:
    def __init__(self, context: Context, tables: Tables) -> None:
        # Tournaments have their own longer queue, so that a rush of entries delays no daily.
        self._context = replace(context, queues=Queues(most_waiters=2 * MOST_ENTRANTS))
        self._tables = tables

    async def at(self, place: Place) -> Tournament | None:
        """Return a channel's tournament, if any. A finished one stays until its end is posted."""
        try:
            return await self._context.read(place.server, stored.TOURNAMENT.of(place))
        except Unreadable as damage:
            await self._set_aside(place, damage.mark)
            return None

    async def running(self, server: Server) -> list[Tournament]:
        places = await tournament_places(self._context, server)
        try:
            found = await self._context.store.read(server, [*map(stored.TOURNAMENT.of, places)])
        except Unreadable:  # Only a read of its own tells which tournament to set aside.
            found = [await self.at(place) for place in places]
        return [each for each in found if each and each.phase != "over"]

    async def entered_by(self, server: Server, person: str) -> list[Tournament]:
        """Return the running tournaments that a person has entered."""
        return [each for each in await self.running(server) if person in each.entrants]

    async def paused_at(self, place: Place) -> PausedSeries | None:
        """Return a channel's paused series, if any. Delete one that is damaged."""
        key = stored.PAUSED_SERIES.of(place)
        try:
            return await self._context.read(place.server, key)
        except Unreadable:
            logged = self._logging("series damaged", place)
            await self._context.write(Request.by_house(place), Delete(key), logged)
            log.error("A damaged paused series was deleted", extra=log_fields(place))
            return None

    async def paused(self, server: Server) -> list[PausedSeries]:
        names = await self._context.store.names(server, stored.PAUSED_SERIES)
        found = [await self.paused_at(name) for name in names if isinstance(name, Place)]
        return sorted(filter(None, found), key=lambda each: each.place.channel)

    async def results(self, server: Server) -> list[TournamentResult]:
        """Return the last result of each channel, newest first."""
        return await self._context.read(server, stored.RESULTS.of())

    async def has_untold_place(self, server: Server, person: str, channel: str) -> bool:
        """True if the person's news has yet to tell them their place in a channel's tournament."""
        news = await self._context.read(server, stored.NEWS.of(person))
        return any(isinstance(each, Placing) and each.channel == channel for each in news)

    async def is_recent_entrant(self, server: Server, person: str) -> bool:
        """True if a tournament that the person was in has ended within `RECENTLY_ENDED_SECONDS`."""
        until = await self._context.store.score(server, stored.RECENT_ENTRANTS.of(), person)
        return (until or 0) > self._context.clock()

    async def edit(
        self, request: Request, seen: Tournament, decide: Decide, *, wakes_director: bool = True
    ) -> Tournament:
        """Reread the tournament, and commit what `decide` makes of it. Raise `NoTournament`."""

        async def decide_on_it(now: float) -> tuple[Tournament, list[Change]]:
            old = await self.at(seen.place)
            if old is None or old.id != seen.id:
                raise refusals.NoTournament
            step = decide(old, now)
            new, changes = step if isinstance(step, Transition) else await step
            if new == old:
                return old, list(changes)
            new = replace(new, revision=old.revision + 1)
            return new, [*changes, *saving(new, old, now, wakes_director=wakes_director)]

        return await self._context.transact(request, decide_on_it)

    async def advance(
        self, seen: Tournament, decide: Decide, *, wakes_director: bool = False
    ) -> Tournament:
        """Edit the tournament for the house, unless its phase has changed since it was seen."""

        def if_still_due(current: Tournament, now: float) -> Transition | Awaitable[Transition]:
            return decide(current, now) if current.phase == seen.phase else Transition(current)

        request = Request.by_house(seen.place)
        return await self.edit(request, seen, if_still_due, wakes_director=wakes_director)

    async def drop(self, over: Tournament, *along: Change, ends_series: bool = False) -> None:
        """Delete a tournament that is over, once its table is free, and continue its series."""
        with suppress(Conflict, PhaseOver):
            await free_table(self._tables, over.table, [same_phase(over)])
            # The director's check of the clock may have changed the mark during the render.
            if (stored_now := await self.at(over.place)) and stored_now.id == over.id:
                over = stored_now
            series = None if ends_series else over.series
            sequel = await self._continue_series(over, series) if series else []
            await self._delete(over.place, over.mark, [*along, *sequel])

    async def drop_unposted(self, over: Tournament) -> None:
        """Drop a tournament whose ending does not reach its channel, and tell the admin log."""
        await self.drop(over, self._logging("ending unposted", over.place))

    async def _continue_series(self, over: Tournament, series: Series) -> list[Change]:
        """Return the changes that open the series' next tournament, or that pause the series."""
        place, now = over.place, self._context.clock()
        sequel = following(over, series, await self._context.config(place.server), now)
        if isinstance(sequel, Tournament):
            return saving(sequel, over, now)
        act = AdminAct.automatic(
            now, "series paused", channel=place.channel, pause_reason=sequel.reason
        )
        return [Put(stored.PAUSED_SERIES.of(place), sequel), log_act(act)]

    async def _set_aside(self, place: Place, mark: str) -> None:
        """Delete a damaged tournament, which cannot be played out, and return every buy-in.

        The qualifier tables stay until they expire.
        """
        await free_table(self._tables, TableRef(place))
        stakes = await self._context.store.books.stakes(pool := pool_account(place))
        ending = [
            *refunds(pool, stakes),
            *telling_refunds(CancelledEntry, place, stakes),
            *note_recent_entrants(list(stakes), self._context.clock()),
            self._logging("tournament damaged", place),
        ]
        with suppress(Conflict):
            await self._delete(place, mark, ending)
            log.error("A damaged tournament was cancelled", extra=log_fields(place))

    def _logging(self, act: str, place: Place) -> Change:
        return log_act(AdminAct.automatic(self._context.clock(), act, channel=place.channel))

    async def _delete(self, place: Place, mark: str, then: Sequence[Change]) -> None:
        key, kinds = stored.TOURNAMENT.of(place), (TOURNAMENT_KIND, TOURNAMENT_MESSAGE)
        timers = [SetTimer(Timer(place, kind), None) for kind in kinds]
        changes = [Expect(key, "mark", mark), Delete(key), *timers, *then]
        await self._context.commit(Request.by_house(place), changes)


async def tournament_places(context: Context, server: Server) -> list[Place]:
    """Return the channels that have a stored tournament."""
    names = await context.store.names(server, stored.TOURNAMENT)
    return [name for name in names if isinstance(name, Place)]


def _stage(tournament: Tournament) -> tuple[object, ...]:
    """Return the facts whose change brings a new phase or a new ping."""
    return tournament.phase, tournament.ping_reason, tournament.finalists


def saving(
    new: Tournament, old: Tournament | None, now: float, *, wakes_director: bool = False
) -> list[Change]:
    """Return the changes that store a tournament in place of `old`, and set its timers."""
    changes: list[Change] = [
        Put(stored.TOURNAMENT.of(new.place), new, replaces=old.mark if old else ""),
        SetTimer(new.timer, wake_at(new), is_published=wakes_director),
    ]
    if old is None or new.version != old.version:
        # A crowd's changes are left to the timer, so that one edit shows several of them.
        at_once = old is None or _stage(new) != _stage(old) or not new.is_crowded
        changes.append(SetTimer(new.message_timer, now + REFRESH_SECONDS, "sooner", at_once))
    return changes
