"""What a finished round adds to its players' history, tallies, boards and titles."""

from collections.abc import Iterator, Sequence

from core.game.events import RoundEnded
from core.game.hand import Hand
from core.game.log import Settled
from core.game.outcomes import Outcome
from core.game.seats import is_bot
from core.game.side_bets import SideBet
from core.house.model.config import Config
from core.house.model.earned import COMPANY_PEOPLE, EarnedTitle
from core.house.model.history import past_round
from core.house.model.place import TableRef
from core.house.store import stored
from core.house.store.boards import RECENT, board_at
from core.house.store.changes import Append, Award, Change, Count, Rank

_SIDE_BETS = frozenset(SideBet)


def results_of(ended: RoundEnded, ref: TableRef, config: Config, now: float) -> Iterator[Change]:
    record = ended.record
    for seat, player in enumerate(ended.players, start=1):
        if not is_bot(player):
            past = past_round(record, seat, ref.place.channel, now)
            is_dealt_21 = Hand(record.first_cards(seat)).is_blackjack
            yield Append(stored.HISTORY.of(player), past)
            yield count_round(player, record.settled(seat), is_dealt_21=is_dealt_21)
            yield from rank_round(player, past.net, config, now)
    yield from award_company(ended.players)


def award_company(players: Sequence[str]) -> list[Award]:
    """Return a title for each person who played a round, if there were enough people."""
    people = [each for each in players if not is_bot(each)]
    if len(people) < COMPANY_PEOPLE:
        return []
    return [Award(each, EarnedTitle.COMPANY, needs_wallet=True) for each in people]


def count_round(person: str, settled: Sequence[Settled], *, is_dealt_21: bool) -> Count:
    """Return the change that adds a round to a person's tallies. A push keeps a streak alive."""
    sides = [entry for entry in settled if entry.wager in _SIDE_BETS]
    side_net = sum(entry.net for entry in sides)
    net = sum(entry.net for entry in settled) - side_net
    pontoons = sum(entry.outcome == Outcome.PONTOON for entry in settled)  # Split hands too.
    tallies = {
        "rounds": 1,
        "wins": int(net > 0),
        "pushes": int(net == 0),
        "losses": int(net < 0),
        "streak": int(net > 0),
        "blackjacks": max(int(is_dealt_21), pontoons),
        "net": net,
        "side_bets": len(sides),
        "side_net": side_net,
    }
    ended = ["streak"] if net < 0 else []
    return Count(stored.TALLIES.of(person), tallies, ended, {"streak": "best_streak"})


def rank_round(person: str, net: int, config: Config, now: float) -> Iterator[Rank]:
    if net > 0:
        yield Rank(board_at("win", config, now), person, net, "raise")
    yield Rank(board_at("week", config, now), person, net, "add")
    yield Rank(board_at("season", config, now), person, net, "add")
    yield Rank(RECENT, person, now)
