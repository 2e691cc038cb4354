"""Computes the chance of each of the dealer's final hands, for thousands of shoes at once.

Every order of a set of cards is equally likely. So the dealer's play is reduced to the sets of
cards on which the dealer stands, each with the number of draw orders that lead to it from the
upcards.
"""

from collections import defaultdict
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import numpy as np
from cachetools import cached

from core.game.games import game_of
from core.game.hand import Hand
from core.game.rules import Rules
from core.odds.arrays import to_work_in
from core.odds.hands import BUST, CARDS, COUNTS, HANDS, NEXT, Floats, Ints, distinct, row_of
from core.odds.upcards import upcards_of

# Shoes differ in few ways within a few values, so each group's products are worked out only once.
_VALUE_GROUPS = slice(0, 3), slice(3, 10)
_SHOES_AT_ONCE = 64  # few enough for the processor's cache
_TRACE = 1e-30


class _Sets(NamedTuple):
    """The sets of cards on which the dealer stands, sorted by rank, then the sets of upcards."""

    by_group: list[tuple[Ints, Ints]]
    """For each of `_VALUE_GROUPS`, the result of `distinct` on the sets' counts of those values."""
    by_length: tuple[Ints, Ints]
    orders: Floats
    """The number of draw orders that lead to each standing set, indexed [set, upcards]."""
    ranks: list[slice]
    examples: list[Hand]


def endings(rules: Rules) -> list[Hand]:
    """Return one example hand for each rank that the dealer stands on, lowest first.

    A blackjack is not among them.
    """
    return _sets(rules).examples


def finishes(shoes: Ints, rules: Rules) -> Floats:
    """Return the chance of each of the dealer's `endings`, indexed [shoe, upcards, ending].

    Each shoe is a count of each of the ten card values, and still includes the upcards: the chance
    of drawing them is divided out.
    """
    sets = _sets(rules)
    standing, shown = slice(len(sets.orders)), slice(len(sets.orders), None)
    groups = [shoes[:, group] for group in _VALUE_GROUPS]
    (low, by_low), (high, by_high) = map(_ways_to_draw, sets.by_group, groups)
    any_cards, by_size = _ways_to_draw(sets.by_length, shoes.sum(axis=1, keepdims=True))

    chances = to_work_in((len(shoes), sets.orders.shape[1], len(sets.ranks)))
    buffers = np.empty((2, _SHOES_AT_ONCE, low.shape[1]))  # "clip" fills them with no copy.
    for size, all_ways in enumerate(any_cards):
        of_size, weights = np.flatnonzero(by_size == size), sets.orders / all_ways[standing, None]
        for start in range(0, len(of_size), _SHOES_AT_ONCE):
            some = of_size[start : start + _SHOES_AT_ONCE]
            ways, factor = buffers[:, : len(some)]
            low.take(by_low[some], axis=0, out=ways, mode="clip")
            ways *= high.take(by_high[some], axis=0, out=factor, mode="clip")
            ends = np.array([ways[:, rank] @ weights[rank] for rank in sets.ranks])
            chances[some] = (ends * (all_ways[shown] / ways[:, shown])).transpose(1, 2, 0)
    return chances


def _ways_to_draw(distinct_sets: tuple[Ints, Ints], shoes: Ints) -> tuple[Floats, Ints]:
    """Count the ways to draw each set of cards, in one given order, from each shoe.

    Return the counts, indexed [distinct shoe, set], and each shoe's row in them.
    """
    (sets, columns), (shoes, rows) = distinct_sets, distinct(shoes)
    # A value that has run out gets a tiny count, which cancels out if it is among the upcards.
    least = _TRACE * (np.arange(sets.max()) < 2)
    falling = np.ones((*shoes.shape, len(least) + 1))
    falling[..., 1:] = np.maximum(shoes[..., None] - np.arange(len(least)), least).cumprod(axis=-1)
    ways: Floats = falling[:, np.arange(sets.shape[1]), sets].prod(axis=-1)
    return ways.take(columns, axis=1), rows


@cached({}, key=lambda rules: (game_of(rules), rules.dealer_hits_soft_17))
def _sets(rules: Rules) -> _Sets:
    game, upcards = game_of(rules), upcards_of(rules)
    orders = np.zeros((BUST + 1, len(upcards)))
    for column, shown in enumerate(upcards.sets):
        for hidden in product(CARDS, repeat=2 - len(shown)):
            if not Hand(shown + hidden).is_blackjack:
                orders[row_of(shown + hidden), column] += 1
    by_rank = defaultdict[int, list[int]](list)
    for row, hand in enumerate(HANDS):
        if game.dealer_draws(hand, rules):
            orders[NEXT[row]] += orders[row]
        elif orders[row].any():
            by_rank[game.rank(hand)].append(row)
    ranked = [by_rank[rank] for rank in sorted(by_rank)]
    rows = np.concatenate(ranked)
    counts = np.concatenate([COUNTS[rows], upcards.counts])
    return _Sets(
        by_group=[distinct(counts[:, group]) for group in _VALUE_GROUPS],
        by_length=distinct(counts.sum(axis=1, keepdims=True)),
        orders=orders[rows],
        ranks=[slice(*ends) for ends in pairwise([0, *accumulate(map(len, ranked))])],
        examples=[HANDS[alike[0]] for alike in ranked],
    )
