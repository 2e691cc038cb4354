"""What a tournament leaves behind: its result, and each entrant's news, statistics and titles.

The news is written by the commit that settles the entrant's buy-in. Nobody can be erased before
that commit, so the news cannot bring an erased person back.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from core.house.model.champions import FEWEST_FOR_PRIZES
from core.house.model.earned import EarnedTitle
from core.house.model.news import CancelledEntry, MissedEntry, Placing
from core.house.model.place import Place
from core.house.model.results import Finalist, TournamentResult
from core.house.model.tournament import Tournament
from core.house.store import stored
from core.house.store.changes import Append, Award, Change, Count, Remove
from core.house.tournaments.prizes import places


def finalists_of(tournament: Tournament) -> tuple[Finalist, ...]:
    """Return the rows of the final's standings, best first."""
    rows: list[Finalist] = []
    for tied in places(tournament.standings):
        place = len(rows) + 1
        for each in tied:
            prize = tournament.prizes.get(each.person, 0)
            by_qualifier = bool(each.qualifier_place)
            rows.append(Finalist(each.person, place, each.stack, each.lasted, prize, by_qualifier))
    return tuple(rows)


def result_of(won: Tournament, time: float, others: Sequence[str] = ()) -> TournamentResult:
    return TournamentResult(
        won.place.channel,
        time,
        won.player_count,
        won.pool,
        won.terms.prize - won.house_prize,
        finalists_of(won),
        tuple(others),
    )


def recording(result: TournamentResult, earlier: Sequence[TournamentResult]) -> Iterator[Change]:
    """Yield the changes that store a result in place of its channel's earlier one."""
    key = stored.RESULTS.of()
    yield from (Remove(key, each) for each in earlier if each.channel == result.channel)
    yield Append(key, result)


def telling_places(won: Tournament, result: TournamentResult) -> Iterator[Change]:
    """Yield the changes that tell each participant their place, and add to the players' stats."""
    place_of = result.places
    for person in won.participants:
        place, prize = place_of.get(person), won.prizes.get(person, 0)
        yield Append(stored.NEWS.of(person), Placing(result.channel, place, result.players, prize))
    for person in won.players or ():
        tallies = {"tournaments": 1, "tournaments_won": int(place_of.get(person) == 1)}
        yield Count(stored.TALLIES.of(person), tallies)


def awarding_titles(result: TournamentResult, played_in_final: Collection[str]) -> Iterator[Award]:
    """Yield the titles for playing in the final, and for winning among enough players."""
    for each in result.finalists:
        if each.person in played_in_final:
            yield Award(each.person, EarnedTitle.FINALIST, needs_wallet=True)
        if each.place == 1 and result.players >= FEWEST_FOR_PRIZES:
            yield Award(each.person, EarnedTitle.TOURNAMENT_WIN, needs_wallet=True)


def telling_refunds(
    news: type[CancelledEntry | MissedEntry], place: Place, refunds: Mapping[str, int]
) -> list[Change]:
    """Return the changes that tell people why they are out, and what buy-in has come back."""
    return [
        Append(stored.NEWS.of(person), news(place.channel, chips))
        for person, chips in refunds.items()
    ]
