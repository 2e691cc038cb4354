"""Who gets what of a pool."""

from collections.abc import Sequence
from itertools import groupby

from core.house.model.tournament import Standing


def percentages(entrants: int) -> tuple[int, ...]:
    """Of the pool, place by place."""
    return (100,) if entrants < 4 else (70, 30) if entrants < 8 else (50, 30, 20)


def places(standings: Sequence[Standing]) -> list[list[Standing]]:
    """Best first, with those who are tied together."""
    ranked = sorted(standings, key=lambda each: each.merit, reverse=True)
    return [list(tied) for _, tied in groupby(ranked, lambda each: each.merit)]


def divide(pool: int, entrants: Sequence[str], takers: Sequence[Standing]) -> dict[str, int]:
    """All of the pool, among at least one taker. `entrants` are in order of entry."""
    shares = list(percentages(len(entrants)))
    shares[0] += sum(shares[len(takers) :])
    ranked, prizes = places(takers), dict[str, int]()
    for tied in ranked:
        share, shares = sum(shares[: len(tied)]), shares[len(tied) :]
        prizes |= {each.person: pool * share // (100 * len(tied)) for each in tied if share}
    earliest = min((winner.person for winner in ranked[0]), key=entrants.index)
    prizes[earliest] += pool - sum(prizes.values())
    return prizes
