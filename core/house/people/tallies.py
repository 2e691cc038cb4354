"""A person's running totals: what a round adds to them, and what ends a streak."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from core.game.log import Settled
from core.game.side_bets import SideBet
from core.house.people.boards import RANKED_FROM_DECISIONS, Board, in_season, season_board


@dataclass(frozen=True, slots=True)
class Record:
    """A round is won, pushed or lost by its net in the main game, insurance included."""

    rounds: int = 0
    wins: int = 0
    pushes: int = 0
    losses: int = 0
    blackjacks: int = 0
    net: int = 0
    side_bets: int = 0
    side_net: int = 0
    best_streak: int = 0

    @classmethod
    def of(cls, tallies: Mapping[str, float]) -> "Record":
        return cls(**{each.name: int(tallies.get(each.name, 0)) for each in fields(cls)})


class Ratio(NamedTuple):
    """Ranks a person by one tally over another, once the second has reached `least`."""

    board: Board
    part: str
    whole: str
    least: int


@dataclass(slots=True)
class Count:
    """Changes a person's tallies, unless they have been forgotten.

    It names steps and not results, since two tables may end a person's rounds at once.
    """

    person: str
    add: Mapping[str, float]
    clear: Sequence[str] = ()
    peaks: Mapping[str, str] = field(default_factory=dict)
    """For a tally, the one that keeps the highest value it has had."""
    ratio: Ratio | None = None


@dataclass(slots=True)
class ClearTallies:
    person: str


def count_round(person: str, settled: Sequence[Settled], *, is_blackjack: bool) -> Count:
    """A win lengthens a streak and a loss ends it. A push does neither."""
    sides = [entry for entry in settled if entry.wager in list(SideBet)]
    side_net = sum(entry.net for entry in sides)
    net = sum(entry.net for entry in settled) - side_net
    tallies = {
        "rounds": 1,
        "wins": int(net > 0),
        "pushes": int(net == 0),
        "losses": int(net < 0),
        "streak": int(net > 0),
        "blackjacks": int(is_blackjack),
        "net": net,
        "side_bets": len(sides),
        "side_net": side_net,
    }
    return Count(person, tallies, ["streak"] if net < 0 else [], {"streak": "best_streak"})


def count_grades(person: str, tallies: Mapping[str, float], season: int) -> Count:
    """Accuracy is ranked by the season's own decisions, and also kept for life."""
    names = {name: in_season(name, season) for name in ("correct", "decisions")}
    seasons = {theirs: tallies.get(name, 0) for name, theirs in names.items()}
    board = season_board("accuracy", season)
    accuracy = Ratio(board, names["correct"], names["decisions"], RANKED_FROM_DECISIONS)
    return Count(person, {**tallies, **seasons}, ratio=accuracy)
