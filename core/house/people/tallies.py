"""A person's running totals: what a round adds to them, and what ends a streak."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from core.game.log import Settled
from core.game.outcomes import Outcome
from core.game.side_bets import SideBet
from core.house.people.boards import RANKED_FROM_DECISIONS, Board, in_season, season_board

_RANKED_TALLIES = ("correct", "decisions", "hinted", "costly_absences")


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
    """Ranks a person by one tally over the sum of some, once that sum has reached `least`."""

    board: Board
    part: str
    whole: Sequence[str]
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


def count_round(person: str, settled: Sequence[Settled], *, is_dealt_21: bool) -> Count:
    """A win lengthens a streak and a loss ends it. A push does neither."""
    sides = [entry for entry in settled if entry.wager in list(SideBet)]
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
    return Count(person, tallies, ["streak"] if net < 0 else [], {"streak": "best_streak"})


def count_grades(person: str, tallies: Mapping[str, float], season: int) -> Count:
    """Accuracy is kept for life, and ranked by the season's own decisions.

    On the board a hinted decision counts as a miss, as does an absence that cost chips. Otherwise
    taking a hint, or leaving, at every hard decision would give a perfect score.
    """
    names = [in_season(name, season) for name in _RANKED_TALLIES]
    seasons = {own: tallies.get(name, 0) for name, own in zip(_RANKED_TALLIES, names, strict=True)}
    correct, *decisions = names
    accuracy = Ratio(season_board("accuracy", season), correct, decisions, RANKED_FROM_DECISIONS)
    return Count(person, {**tallies, **seasons}, ratio=accuracy)
