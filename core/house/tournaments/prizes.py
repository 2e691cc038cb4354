"""Divides a tournament's pool among its winners."""

from collections.abc import Sequence
from itertools import groupby

from core.house.model.tournament import Standing

PRIZE_PLACES = {2: (100,), 4: (70, 30), 8: (50, 30, 20)}
"""The prize places' percentages of the pool, by the fewest entrants for whom they hold."""


def percentages(entrants: int) -> tuple[int, ...]:
    """Return the percentage of the pool that each prize place gets, from first place down."""
    reached = (fewest for fewest in PRIZE_PLACES if fewest <= entrants)
    return PRIZE_PLACES[max(reached, default=min(PRIZE_PLACES))]


def places(standings: Sequence[Standing]) -> list[list[Standing]]:
    """Return the standings in groups of those who are tied, best group first."""
    ranked = sorted(standings, key=lambda each: each.merit, reverse=True)
    return [list(tied) for _, tied in groupby(ranked, lambda each: each.merit)]


def divide(pool: int, entrants: Sequence[str], takers: Sequence[Standing]) -> dict[str, int]:
    """Return each winner's prize. The prizes add up to the whole pool.

    `takers` must not be empty. `entrants` are in order of entry, and the earliest entrant in first
    place gets the chips that rounding leaves.
    """
    shares = list(percentages(len(entrants)))
    shares[0] += sum(shares[len(takers) :])
    ranked, prizes = places(takers), dict[str, int]()
    for tied in ranked:
        share, shares = sum(shares[: len(tied)]), shares[len(tied) :]
        prizes |= {each.person: pool * share // (100 * len(tied)) for each in tied if share}
    earliest = min((winner.person for winner in ranked[0]), key=entrants.index)
    prizes[earliest] += pool - sum(prizes.values())
    return prizes
