"""The steps from one phase of a tournament to the next, and the chips that they move."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from core.house.model.admin_log import AdminAct
from core.house.model.champions import Honours, Title
from core.house.model.ledger import Account, Movement
from core.house.model.news import CancelledEntry, MissedEntry
from core.house.model.place import TableRef
from core.house.model.results import TournamentResult
from core.house.model.tournament import (
    ENDING_SECONDS,
    FINAL_SEATS,
    INTERVAL_SECONDS,
    RECENTLY_ENDED_SECONDS,
    Ending,
    QualifierResult,
    Standing,
    Tournament,
    pool_account,
)
from core.house.store import stored
from core.house.store.changes import Append, Change, DropTable, Rank, log_act
from core.house.titles.champions import pass_champion_role
from core.house.tournaments import results
from core.house.tournaments.prizes import divide, places


class Transition(NamedTuple):
    """A tournament's next state, and whatever else its commit changes."""

    tournament: Tournament
    changes: Sequence[Change] = ()

    def along_with(self, *changes: Change) -> "Transition":
        return Transition(self.tournament, [*self.changes, *changes])


def with_new_version(tournament: Tournament, **changes: Any) -> Tournament:
    """Return the tournament with those changes and a new version, so its message is refreshed."""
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


def remind(tournament: Tournament) -> Transition:
    return Transition(with_new_version(tournament, reminded=len(tournament.entrants)))


def take_back_entry(tournament: Tournament, person: str) -> Transition:
    """Take a person off the entrants before the start, and refund their buy-in."""
    entrants, reminded = tournament.entrants, tournament.reminded
    if reminded and person in entrants[:reminded]:
        reminded -= 1
    others = tuple(each for each in entrants if each != person)
    refund = refunds(pool_account(tournament.place), {person: tournament.terms.buy_in})
    return Transition(with_new_version(tournament, entrants=others, reminded=reminded), refund)


def withdraw(tournament: Tournament, person: str, now: float) -> Transition:
    """Take a person out between the start and the final. The first reserve takes a free place.

    In `seating` the final may have begun at the table, so the director calls the reserve.
    """
    left = with_new_version(tournament, withdrawn=(*tournament.withdrawn, person))
    if left.phase == "interval" and left.replacements:
        return Transition(call_finalists(left, left.replacements, now))
    return Transition(left)


def start(tournament: Tournament, now: float) -> Transition:
    if len(tournament.entrants) < 2:
        return cancel(tournament, "too few", now)
    tournament = replace(tournament, started_at=now)
    if not tournament.has_qualifier:
        return Transition(call_finalists(tournament, tournament.entrants, now))
    window = tournament.terms.qualifier_seconds
    return Transition(
        with_new_version(tournament, phase="qualifier", deadline=now + window, seen_at=now)
    )


def end_qualifier(
    tournament: Tournament, late: Mapping[str, QualifierResult], now: float
) -> Transition:
    """Pick the finalists and refund the no-shows, or cancel if too few have played.

    `late` holds the runs that the deadline cut short. An entrant with no run never pressed Play.
    """
    counted = replace(tournament, runs={**tournament.runs, **late})
    if len(counted.runs) < 2:
        return cancel(counted, "no-shows", now)
    if not (finalists := counted.qualified[:FINAL_SEATS]):
        return cancel(counted, "unplayed", now)
    counted, refunded = strike_off_all_but(counted, counted.runs)
    called = call_finalists(counted, finalists, now)
    return Transition(called, [*refunded, *_drop_qualifier_tables(tournament)])


def call_finalists(tournament: Tournament, people: Sequence[str], now: float) -> Tournament:
    """Add those people to the finalists, and give them the whole interval to come."""
    return with_new_version(
        tournament,
        phase="interval",
        finalists=(*tournament.finalists, *people),
        deadline=now + INTERVAL_SECONDS,
        seen_at=now,
        pinged_for="",
    )


def strike_off_all_but(tournament: Tournament, present: Collection[str]) -> Transition:
    """Mark every participant who is not in `present` as a no-show, and refund their buy-in."""
    if not (absent := [each for each in tournament.participants if each not in present]):
        return Transition(tournament)
    struck = with_new_version(tournament, no_shows=(*tournament.no_shows, *absent))
    return Transition(struck, _sending_home(tournament, absent, MissedEntry))


def begin_seating(tournament: Tournament, now: float) -> Transition:
    """Begin the `seating` phase, in which the final waits for the channel's table."""
    return Transition(with_new_version(tournament, phase="seating", deadline=now, seen_at=now))


def pay(
    tournament: Tournament,
    played_in_final: Collection[str],
    banned: Collection[str],
    earlier: Sequence[TournamentResult],
    now: float,
) -> Transition:
    """End the tournament, and divide the pool by the standings.

    Nobody wins who never played, or is banned. `earlier` holds the server's stored results.
    """
    played = {*played_in_final, *(each for each, run in tournament.runs.items() if run.hands)}
    players = tuple(it for it in tournament.participants if it in played and it not in banned)
    tournament = replace(tournament, players=players)
    may_win = {*played_in_final, *tournament.qualified}.intersection(players)
    ref, pool, entrants = pool_account(tournament.place), tournament.pool, tournament.participants
    takers = [each for each in tournament.standings if each.person in may_win]
    if not takers:
        return cancel(tournament, "unplayed", now)
    prizes, changes = divide(pool, entrants, takers), list[Change]()
    for person, chips in tournament.stakes.items():
        changes += movement(ref, person, "table", "house", chips, "buy-in pooled")
    for person, chips in prizes.items():
        changes += movement(ref, person, "house", "wallet", chips, "tournament prize")
    title = Title("tournament", tuple(each.person for each in places(takers)[0]), pool)
    changes.append(Append(stored.CHAMPIONS.of(), Honours(now, (title,), entrants=len(players))))
    changes += pass_champion_role(tournament.place.server, now)
    won = replace(_ended(tournament, "won", now), prizes=prizes, standings=tuple(takers))
    others = (each for each in won.qualified if each in may_win and each not in won.finalists)
    result = results.result_of(won, now, list(others))
    changes += [*results.recording(result, earlier), *results.telling_places(won, result)]
    changes += results.awarding_titles(result, played_in_final)
    return Transition(won, [*changes, *note_recent_entrants(tournament.entrants, now)])


def cancel(tournament: Tournament, why: Ending, now: float) -> Transition:
    changes = [
        *_sending_home(tournament, tournament.participants, CancelledEntry),
        *_drop_qualifier_tables(tournament),
    ]
    if tournament.phase != "entries":
        changes += note_recent_entrants(tournament.entrants, now)
    return Transition(_ended(tournament, why, now), changes)


def cancel_missed(tournament: Tournament, now: float) -> Transition:
    """Cancel a tournament whose start fell into a long outage, and tell the admin log."""
    missed = AdminAct.automatic(now, "tournament missed", channel=tournament.place.channel)
    return cancel(tournament, "missed", now).along_with(log_act(missed))


def note_recent_entrants(entrants: Sequence[str], now: float) -> list[Change]:
    """Return the changes that list an ending tournament's entrants in `RECENT_ENTRANTS`.

    The list is needed since the tournament itself is deleted once its end is posted.
    """
    return [
        Rank(stored.RECENT_ENTRANTS.of(), each, now + RECENTLY_ENDED_SECONDS) for each in entrants
    ]


def with_standings(tournament: Tournament, standings: Sequence[Standing], hands: int) -> Tournament:
    ranked = tuple(each for tied in places(standings) for each in tied)
    if (ranked, hands) == (tournament.standings, tournament.hands_played):
        return tournament
    return with_new_version(tournament, standings=ranked, hands_played=hands)


def _ended(tournament: Tournament, how: Ending, now: float) -> Tournament:
    return with_new_version(tournament, phase="over", outcome=how, deadline=now + ENDING_SECONDS)


def _sending_home(
    tournament: Tournament, people: Sequence[str], news: type[CancelledEntry | MissedEntry]
) -> list[Change]:
    """Return the changes that refund those people's buy-ins, and tell the people why."""
    place, buy_ins = tournament.place, dict.fromkeys(people, tournament.terms.buy_in)
    return [*refunds(pool_account(place), buy_ins), *results.telling_refunds(news, place, buy_ins)]


def _drop_qualifier_tables(tournament: Tournament) -> list[Change]:
    entrants = tournament.entrants if tournament.phase in ("qualifier", "counting") else ()
    return [DropTable(tournament.qualifier_table(each)) for each in entrants]
