"""What people and admins ask of a tournament."""

import secrets
from dataclasses import dataclass, replace

from core.game.refusals import ShortOfChips
from core.house import refusals
from core.house.store.changes import AdminAct, Change, SaveProfile, SaveTournament, opening
from core.house.store.transactions import Request
from core.house.tables.admission import check_account_age, check_may_bet
from core.house.tables.open_tables import Display
from core.house.tournaments import phases
from core.house.tournaments.clock import wake_at
from core.house.tournaments.director import Director
from core.house.tournaments.phases import Step, visibly
from core.house.tournaments.records import Records
from core.house.tournaments.tournament import (
    MOST_ENTRANTS,
    Terms,
    Tournament,
    heat_rules,
    tournament_ref,
)


@dataclass
class Entries:
    records: Records
    director: Director

    async def open(self, request: Request, terms: Terms, wait_seconds: float) -> Tournament:
        transactions, place = self.records.transactions, request.place

        async def decide(now: float) -> tuple[Tournament, list[Change]]:
            config = await transactions.store.books.config(place.server)
            if not config.access.allows(place):
                raise refusals.WrongChannel(config.access.channels)
            last = await self.records.at(tournament_ref(place))
            if last and last.phase != "over":
                raise refusals.TournamentOn(place.channel)
            if last:
                raise refusals.ResultPending
            rules = heat_rules(config.rules_at(place))
            new = Tournament(secrets.token_hex(4), place, terms, rules, now + wait_seconds, now)
            new = replace(new, language=request.language)
            facts = {"buy-in": (0, terms.buy_in), "prize": (0, terms.prize)}
            act = _act(request, "tournament open", now)
            act = replace(act, changed={name: was for name, was in facts.items() if any(was)})
            return new, [SaveTournament(new, None, wake_at(new)), act]

        return await transactions.run(request, decide)

    async def join(self, request: Request, seen: Tournament) -> Tournament:
        books = self.records.transactions.store.books

        async def decide(tournament: Tournament, now: float) -> Step:
            _check_open(tournament)
            if request.person in tournament.entrants:
                raise refusals.AlreadyEntered
            if len(tournament.entrants) >= MOST_ENTRANTS:
                raise refusals.TournamentFull(MOST_ENTRANTS)
            person = await books.person(request.place.server, request.person)
            settings = (await books.config(request.place.server)).settings
            check_may_bet(person.profile, now)
            if tournament.terms.buy_in or tournament.terms.prize:
                check_account_age(request, settings, now)
            if (buy_in := tournament.terms.buy_in) > (funds := person.funds(settings)):
                raise ShortOfChips(needed=buy_in, funds=funds)
            paid = phases.movement(tournament.ref, person.id, "wallet", "table", buy_in, "buy-in")
            entered = visibly(tournament, entrants=(*tournament.entrants, person.id))
            # Saving the profile makes a break, a ban or an erasure at this moment a conflict.
            checked = SaveProfile(person.id, person.profile)
            return Step(entered, [*opening(person, settings), checked, *paid])

        return await self.records.edit(request, seen, decide)

    async def leave(
        self, request: Request, seen: Tournament, person: str, *, even_if_begun: bool = False
    ) -> Tournament:
        """Before the start the buy-in goes back. After it, only as that of a no-show does.

        The final is left at its table.
        """

        def decide(tournament: Tournament, now: float) -> Step:
            if tournament.phase == "over" or person not in tournament.contenders:
                raise refusals.NotEntered
            if tournament.phase == "entries":
                others = tuple(each for each in tournament.entrants if each != person)
                refund = phases.refunds(tournament.ref, {person: tournament.terms.buy_in})
                return Step(visibly(tournament, entrants=others), refund)
            if not even_if_begun:
                raise refusals.TournamentBegun
            if tournament.phase == "final":
                return Step(tournament)
            return Step(visibly(tournament, withdrawn=(*tournament.withdrawn, person)))

        return await self.records.edit(request, seen, decide)

    async def get_ready(self, request: Request, seen: Tournament, display: Display) -> None:
        """A finalist presses Play. Where there was no qualifier, that commits their buy-in."""

        def decide(tournament: Tournament, now: float) -> Step:
            if tournament.call != "final" or request.person in tournament.ready:
                return Step(tournament)
            return Step(visibly(tournament, ready=(*tournament.ready, request.person)))

        await self.director.check_in(await self.records.edit(request, seen, decide), display)

    async def start(self, request: Request, seen: Tournament) -> Tournament:
        def decide(tournament: Tournament, now: float) -> Step:
            _check_open(tournament)
            return phases.start(tournament, now).along_with(_act(request, "tournament start", now))

        return await self.records.edit(request, seen, decide)

    async def cancel(self, request: Request, seen: Tournament, display: Display) -> Tournament:
        def decide(tournament: Tournament, now: float) -> Step:
            if tournament.phase == "over":
                raise refusals.NoTournament
            act = _act(request, "tournament cancel", now)
            return phases.cancel(tournament, "cancelled", now).along_with(act)

        cancelled = await self.records.edit(request, seen, decide)
        await self.director.advance(seen.ref, display)
        return cancelled


def _check_open(tournament: Tournament) -> None:
    if tournament.phase != "entries":
        raise refusals.NoTournament if tournament.phase == "over" else refusals.TournamentBegun


def _act(request: Request, act: str, now: float) -> AdminAct:
    return AdminAct(now, request.person, act, channel=request.place.channel)
