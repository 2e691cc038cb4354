"""The steps from one phase of a tournament to the next, and the chips that they move."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from core.house.chips.ledger import Account, Movement
from core.house.people.champions import Honours, Title
from core.house.place import TableRef
from core.house.store.changes import AddHonours, Change, DropTable, ListRecentEntrants
from core.house.tournaments.prizes import divide, places
from core.house.tournaments.tournament import (
    FINAL_SEATS,
    Outcome,
    Run,
    Standing,
    Tournament,
)

QUALIFIER_SECONDS_A_HAND = 60
SHORTEST_QUALIFIER_SECONDS = 600
INTERVAL_SECONDS = 120
AFTERMATH_SECONDS = 120
"""For so long after the end, an entrant's typed bet may still be meant for the tournament."""


class Step(NamedTuple):
    tournament: Tournament
    changes: Sequence[Change] = ()

    def along_with(self, *changes: Change) -> "Step":
        return Step(self.tournament, [*self.changes, *changes])


def visibly(tournament: Tournament, **changes: Any) -> Tournament:
    """Changed in a way that its message shows."""
    return replace(tournament, version=tournament.version + 1, **changes)


def movement(
    ref: TableRef, person: str, source: Account, target: Account, chips: int, reason: str
) -> list[Change]:
    moved = Movement(person, source, target, chips, reason, ref.place.channel, slot=ref.slot)
    return [moved] if chips else []


def refunds(ref: TableRef, stakes: Mapping[str, int]) -> list[Change]:
    return [
        change
        for person, chips in stakes.items()
        for change in movement(ref, person, "table", "wallet", chips, "buy-in returned")
    ]


def start(tournament: Tournament, now: float) -> Step:
    if len(tournament.entrants) < 2:
        return cancel(tournament, "too few", now)
    if not tournament.has_qualifier:
        return to_the_table(replace(tournament, finalists=tournament.entrants), now)
    window = max(SHORTEST_QUALIFIER_SECONDS, tournament.terms.hands * QUALIFIER_SECONDS_A_HAND)
    return Step(visibly(tournament, phase="qualifier", deadline=now + window, seen_at=now))


def end_qualifier(tournament: Tournament, late: Mapping[str, Run], now: float) -> Step:
    """`late` are the runs that the deadline cut short. Whoever has no run never pressed Play."""
    counted = replace(tournament, runs={**tournament.runs, **late})
    if len(counted.runs) < 2:
        return cancel(counted, "no-shows", now)
    if not (finalists := tuple(counted.qualified[:FINAL_SEATS])):
        return cancel(counted, "unplayed", now)
    counted, refunded = strike_off_all_but(counted, counted.runs)
    called = replace(counted, finalists=finalists, deadline=now + INTERVAL_SECONDS, seen_at=now)
    return Step(visibly(called, phase="interval"), [*refunded, *_drop_qualifier_tables(tournament)])


def strike_off_all_but(tournament: Tournament, present: Collection[str]) -> Step:
    """The other entrants are out, and get their buy-ins back."""
    if not (absent := [each for each in tournament.participants if each not in present]):
        return Step(tournament)
    refunded = refunds(tournament.ref, dict.fromkeys(absent, tournament.terms.buy_in))
    return Step(visibly(tournament, no_shows=(*tournament.no_shows, *absent)), refunded)


def to_the_table(tournament: Tournament, now: float) -> Step:
    return Step(visibly(tournament, phase="seating", deadline=now, seen_at=now))


def pay(tournament: Tournament, may_win: Collection[str], now: float) -> Step:
    """By its standings."""
    ref, pool, entrants = tournament.ref, tournament.pool, tournament.participants
    takers = [each for each in tournament.standings if each.person in may_win]
    if not takers:
        return cancel(tournament, "unplayed", now)
    prizes, changes = divide(pool, entrants, takers), list[Change]()
    for person, chips in tournament.stakes.items():
        changes += movement(ref, person, "table", "house", chips, "buy-in pooled")
    for person, chips in prizes.items():
        changes += movement(ref, person, "house", "wallet", chips, "tournament prize")
    title = Title("tournament", tuple(each.person for each in places(takers)[0]), pool)
    changes.append(AddHonours(Honours(now, (title,), entrants=len(entrants))))
    won = visibly(tournament, phase="over", outcome="won", prizes=prizes, standings=tuple(takers))
    return Step(won, [*changes, aftermath(tournament.entrants, now)])


def cancel(tournament: Tournament, why: Outcome, now: float) -> Step:
    changes = [*refunds(tournament.ref, tournament.stakes), *_drop_qualifier_tables(tournament)]
    if tournament.phase != "entries":
        changes.append(aftermath(tournament.entrants, now))
    return Step(visibly(tournament, phase="over", outcome=why), changes)


def aftermath(entrants: Sequence[str], now: float) -> Change:
    """For the commit that ends a tournament, whose own record goes as soon as it is posted."""
    return ListRecentEntrants(entrants, now + AFTERMATH_SECONDS)


def with_standings(tournament: Tournament, standings: Sequence[Standing], hands: int) -> Tournament:
    ranked = tuple(each for tied in places(standings) for each in tied)
    if (ranked, hands) == (tournament.standings, tournament.hands_played):
        return tournament
    return visibly(tournament, standings=ranked, hands_played=hands)


def _drop_qualifier_tables(tournament: Tournament) -> list[Change]:
    entrants = tournament.entrants if tournament.phase in ("qualifier", "counting") else ()
    return [DropTable(tournament.qualifier_table(each)) for each in entrants]
