"""The pit boss: detects a card counter by the correlation of their bets with the true count.

A player's whole record is six running sums, so it takes no more room as the rounds go by.
"""

from collections.abc import Mapping
from math import sqrt
from typing import Literal, NamedTuple

MIN_ROUNDS = 300
_COUNTING_CORRELATION = 0.4
_ROUNDING = 1e-9


class Assessment(NamedTuple):
    """The verdict on whether a player counts cards, with the figures behind it."""

    rounds: int
    correlation: float | None
    """The correlation of the player's bets with the true count. None if either has never varied."""
    verdict: Literal["too few", "counting", "not counting"]


def observe(bet_units: float, true_count: float) -> dict[str, float]:
    """Return the amount that one round adds to each of a player's six running sums."""
    return {
        "rounds": 1,
        "bet": bet_units,
        "count": true_count,
        "bet*bet": bet_units * bet_units,
        "bet*count": bet_units * true_count,
        "count*count": true_count * true_count,
    }


def assess(sums: Mapping[str, float]) -> Assessment:
    """Judge from a player's running sums whether they count cards. A missing sum is taken as 0."""
    rounds = round(sums.get("rounds", 0))
    correlation = None
    if _varies(sums, "bet") and _varies(sums, "count"):
        spreads = _scatter(sums, "bet", "bet") * _scatter(sums, "count", "count")
        correlation = _scatter(sums, "bet", "count") / sqrt(spreads)
    if rounds < MIN_ROUNDS:
        return Assessment(rounds, correlation, "too few")
    is_counting = correlation is not None and correlation >= _COUNTING_CORRELATION
    return Assessment(rounds, correlation, "counting" if is_counting else "not counting")


def _varies(sums: Mapping[str, float], name: str) -> bool:
    squares = sums.get(f"{name}*{name}", 0)
    return squares > 0 and _scatter(sums, name, name) > _ROUNDING * squares


def _scatter(sums: Mapping[str, float], one: str, other: str) -> float:
    """Return the covariance of two of the summed quantities, multiplied by the number of rounds."""
    return sums.get(f"{one}*{other}", 0) - sums.get(one, 0) * sums.get(other, 0) / sums["rounds"]
