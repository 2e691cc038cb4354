"""Admins' requests of a tournament or a series: open, start, cancel and resume."""

from dataclasses import dataclass, replace

from core.house.model import refusals
from core.house.model.admin_log import AdminAct, Differences
from core.house.model.config import Config
from core.house.model.place import Place
from core.house.model.series import Series
from core.house.model.tournament import (
    FINAL_SEATS,
    INTERVAL_SECONDS,
    Ending,
    PausedSeries,
    Tournament,
    TournamentTerms,
)
from core.house.store import stored
from core.house.store.changes import Change, Delete, log_act
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tournaments import phases
from core.house.tournaments.director import Director
from core.house.tournaments.entries import check_open
from core.house.tournaments.phases import Transition
from core.house.tournaments.records import Records, saving
from core.house.tournaments.series import new_tournament, resumed

_MOVES_A_HAND = 2
"""The moves for which a slow finalist is taken to use the whole clock, in each hand."""


@dataclass
class Hosting:
    context: Context
    records: Records
    director: Director

    async def open(
        self,
        request: Request,
        terms: TournamentTerms,
        start_at: float,
        series: Series | None = None,
    ) -> Tournament:
        """Open a tournament. A new series takes the place of the channel's paused one."""
        place = request.place

        async def decide(now: float) -> tuple[Tournament, list[Change]]:
            config = await self._config_if_free(place)
            new = new_tournament(place, terms, config, start_at, now)
            new = replace(new, language=request.language, series=series)
            if series and _longest_seconds(new) > series.longest_seconds:
                raise refusals.OutlastsRepeat
            facts = {
                "buy-in": terms.buy_in,
                "prize": terms.prize,
                "repeat": series and series.repeat,
            }
            changed: Differences = {name: (0, value) for name, value in facts.items() if value}
            act = replace(_act(request, "tournament open", place, now), changed=changed)
            replaced = [Delete(stored.PAUSED_SERIES.of(place))] if series else []
            return new, [*saving(new, None, now), *replaced, log_act(act)]

        return await self.context.transact(request, decide)

    async def start(self, request: Request, seen: Tournament) -> Tournament:
        def decide(tournament: Tournament, now: float) -> Transition:
            check_open(tournament)
            act = _act(request, "tournament start", seen.place, now)
            return phases.start(tournament, now).along_with(log_act(act))

        return await self.records.edit(request, seen, decide)

    async def cancel(
        self,
        request: Request,
        seen: Tournament,
        *along: Change,
        why: Ending = "cancelled",
        ends_series: bool = False,
    ) -> Tournament:
        """Cancel the tournament, refund every buy-in, and free the final's table."""

        def decide(tournament: Tournament, now: float) -> Transition:
            if tournament.phase == "over":
                raise refusals.NoTournament
            if ends_series:
                tournament = replace(tournament, series=None)
            act = "series cancel" if ends_series else "tournament cancel"
            logged = log_act(_act(request, act, seen.place, now))
            return phases.cancel(tournament, why, now).along_with(logged, *along)

        cancelled = await self.records.edit(request, seen, decide)
        await self.director.advance(seen.place)
        return cancelled

    async def resume(self, request: Request, place: Place) -> Tournament:
        """Open the next tournament of a channel's paused series."""

        async def decide(now: float) -> tuple[Tournament, list[Change]]:
            paused = await self._paused_at(place)
            paused = replace(paused, series=replace(paused.series, cancelled_in_a_row=0))
            new = resumed(paused, await self._config_if_free(paused.place), now)
            act = _act(request, "series resume", place, now)
            return new, [
                *saving(new, None, now),
                Delete(stored.PAUSED_SERIES.of(paused.place)),
                log_act(act),
            ]

        return await self.context.transact(request, decide)

    async def cancel_paused(self, request: Request, place: Place) -> None:
        async def decide(now: float) -> tuple[None, list[Change]]:
            paused = await self._paused_at(place)
            act = _act(request, "series cancel", place, now)
            return None, [Delete(stored.PAUSED_SERIES.of(paused.place)), log_act(act)]

        await self.context.transact(request, decide)

    async def _paused_at(self, place: Place) -> PausedSeries:
        if paused := await self.records.paused_at(place):
            return paused
        raise refusals.NoPausedSeries

    async def _config_if_free(self, place: Place) -> Config:
        """Return the server's config. Refuse if no tournament may be opened in that place."""
        config = await self.context.config(place.server)
        if not config.access.allows(place):
            raise refusals.WrongChannel(config.access.channels)
        if last := await self.records.at(place):
            if last.phase == "over":
                raise refusals.ResultPending
            raise refusals.TournamentOn(place.channel, is_series=bool(last.series))
        return config


def _longest_seconds(tournament: Tournament) -> float:
    """Return how long the tournament lasts with a full qualifier, and a full and slow final."""
    terms, rules = tournament.terms, tournament.rules
    hand = rules.bet_seconds + FINAL_SEATS * _MOVES_A_HAND * rules.turn_seconds
    return terms.qualifier_seconds + INTERVAL_SECONDS + terms.hands * hand


def _act(request: Request, act: str, place: Place, now: float) -> AdminAct:
    return AdminAct(now, request.person, act, channel=place.channel)
