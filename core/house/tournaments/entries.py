"""People's requests of a tournament: join, leave and get ready."""

from contextlib import suppress
from dataclasses import dataclass, replace

from core.game.refusals import Refusal, ShortOfChips
from core.house.model import refusals
from core.house.model.config import ServerSettings
from core.house.model.person import Person
from core.house.model.place import Server
from core.house.model.tournament import (
    MOST_ENTRANTS,
    Tournament,
    pool_account,
)
from core.house.store.changes import open_wallet, save_profile
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.admission import check_account_age, check_may_bet, unless_rewriting_wallets
from core.house.tournaments import phases
from core.house.tournaments.director import Director
from core.house.tournaments.phases import Transition, with_new_version
from core.house.tournaments.records import Records


@dataclass
class Entries:
    context: Context
    records: Records
    director: Director

    async def join(self, request: Request, seen: Tournament) -> Tournament:
        async def decide(tournament: Tournament, now: float) -> Transition:
            person, settings = await self._check_may_enter(request, tournament, now)
            buy_in = tournament.terms.buy_in
            paid = phases.movement(
                pool_account(tournament.place), person.id, "wallet", "table", buy_in, "buy-in"
            )
            entered = with_new_version(tournament, entrants=(*tournament.entrants, person.id))
            # Saving the profile makes a break, a ban or an erasure at this moment a conflict.
            checked = save_profile(person.id, person.profile)
            opened = open_wallet(person, settings)
            return Transition(entered, [*unless_rewriting_wallets(), *opened, checked, *paid])

        return await self.records.edit(request, seen, decide)

    async def next_open_to(self, request: Request) -> Tournament | None:
        """Return a tournament whose qualifier awaits the person, or the next they could enter."""
        running = sorted(await self.records.running(request.server), key=lambda it: it.deadline)
        if qualifying := [each for each in running if each.is_qualifying(request.person)]:
            return qualifying[0]
        for tournament in running:
            with suppress(Refusal):
                await self._check_may_enter(request, tournament, self.context.clock())
                return tournament
        return None

    async def _check_may_enter(
        self, request: Request, tournament: Tournament, now: float
    ) -> tuple[Person, ServerSettings]:
        """Raise a `Refusal` if the person cannot enter. Return what was read to tell."""
        check_open(tournament)
        if request.person in tournament.entrants:
            raise refusals.AlreadyEntered
        if len(tournament.entrants) >= MOST_ENTRANTS:
            raise refusals.TournamentFull(MOST_ENTRANTS)
        person = await self.context.person(request.server, request.person)
        settings = (await self.context.config(request.server)).settings
        check_may_bet(person.profile, now)
        if tournament.terms.buy_in or tournament.terms.prize:
            check_account_age(request, settings, now)
        if (buy_in := tournament.terms.buy_in) > (funds := person.funds(settings)):
            raise ShortOfChips(needed=buy_in, funds=funds)
        return person, settings

    async def leave(
        self, request: Request, seen: Tournament, person: str, *, even_if_begun: bool = False
    ) -> Tournament:
        """Withdraw a person from the tournament.

        Before the start, the buy-in is refunded. After the start, it is refunded only if the person
        turns out to be a no-show. During the final this changes nothing, since a finalist withdraws
        by leaving the table.
        """

        def decide(tournament: Tournament, now: float) -> Transition:
            is_in = person in tournament.contenders or person in tournament.reserves
            if tournament.phase == "over" or not is_in:
                raise refusals.NotEntered
            if tournament.phase == "entries":
                return phases.take_back_entry(tournament, person)
            if not even_if_begun:
                raise refusals.TournamentBegun
            if tournament.phase == "final":
                return Transition(tournament)
            return phases.withdraw(tournament, person, now)

        return await self.records.edit(request, seen, decide)

    async def withdraw_everywhere(
        self, server: Server, person: str, *, even_if_begun: bool
    ) -> None:
        """Withdraw a person from the server's tournaments that take entries, or from all."""
        for entered in await self.records.entered_by(server, person):
            with suppress(refusals.NotEntered, refusals.NoTournament, refusals.TournamentBegun):
                request = Request.by_house(entered.place)
                await self.leave(request, entered, person, even_if_begun=even_if_begun)

    async def get_ready(self, request: Request, seen: Tournament) -> None:
        """Note that a finalist has pressed Play. With no qualifier, that commits their buy-in."""

        def decide(tournament: Tournament, now: float) -> Transition:
            if tournament.ping_reason != "final" or request.person in tournament.ready:
                return Transition(tournament)
            ready = replace(tournament, ready=(*tournament.ready, request.person))
            is_shown = tournament.phase == "interval"
            return Transition(with_new_version(ready) if is_shown else ready)

        await self.director.check_in(await self.records.edit(request, seen, decide))


def check_open(tournament: Tournament) -> None:
    if tournament.phase == "over":
        raise refusals.NoTournament
    if tournament.phase != "entries":
        raise refusals.TournamentBegun(is_series=bool(tournament.series))
