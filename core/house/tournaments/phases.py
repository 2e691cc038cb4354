"""The steps from one phase of a tournament to the next, and the chips that they move."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from core.house.chips.ledger import Account, Movement
from core.house.people.champions import Honours, Title
from core.house.place import TableRef
from core.house.store.changes import AddHonours, Change, DropTable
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
        return cancel(tournament, "too few")
    if not tournament.has_qualifier:
        return to_the_table(replace(tournament, finalists=tournament.entrants), now)
    window = max(SHORTEST_QUALIFIER_SECONDS, tournament.terms.hands * QUALIFIER_SECONDS_A_HAND)
    return Step(visibly(tournament, phase="qualifier", deadline=now + window, seen_at=now))


def end_qualifier(tournament: Tournament, late: Mapping[str, Run], now: float) -> Step:
    """`late` are the runs that the deadline cut short."""
    counted = replace(tournament, runs={**tournament.runs, **late})
    finalists = tuple(counted.qualified[:FINAL_SEATS])
    if not finalists:
        return cancel(counted, "unplayed")
    called = replace(counted, finalists=finalists, deadline=now + INTERVAL_SECONDS, seen_at=now)
    return Step(visibly(called, phase="interval"), _drop_qualifier_tables(tournament))


def to_the_table(tournament: Tournament, now: float) -> Step:
    return Step(visibly(tournament, phase="seating", deadline=now, seen_at=now))


def pay(tournament: Tournament, may_win: Collection[str], now: float) -> Step:
    """By its standings."""
    ref, pool, entrants = tournament.ref, tournament.pool, tournament.entrants
    takers = [each for each in tournament.standings if each.person in may_win]
    if not takers:
        return cancel(tournament, "unplayed")
    prizes, changes = divide(pool, entrants, takers), list[Change]()
    for person, chips in tournament.stakes.items():
        changes += movement(ref, person, "table", "house", chips, "buy-in pooled")
    for person, chips in prizes.items():
        changes += movement(ref, person, "house", "wallet", chips, "tournament prize")
    title = Title("tournament", tuple(each.person for each in places(takers)[0]), pool)
    changes.append(AddHonours(Honours(now, (title,), entrants=len(entrants))))
    won = visibly(tournament, phase="over", outcome="won", prizes=prizes, standings=tuple(takers))
    return Step(won, changes)


def cancel(tournament: Tournament, why: Outcome) -> Step:
    changes = [*refunds(tournament.ref, tournament.stakes), *_drop_qualifier_tables(tournament)]
    return Step(visibly(tournament, phase="over", outcome=why), changes)


def with_standings(tournament: Tournament, standings: Sequence[Standing], hands: int) -> Tournament:
    ranked = tuple(each for tied in places(standings) for each in tied)
    if (ranked, hands) == (tournament.standings, tournament.hands_played):
        return tournament
    return visibly(tournament, standings=ranked, hands_played=hands)


def _drop_qualifier_tables(tournament: Tournament) -> list[Change]:
    entrants = tournament.entrants if tournament.phase in ("qualifier", "counting") else ()
    return [DropTable(tournament.qualifier_table(each)) for each in entrants]
