"""How the dealer finishes, for thousands of shoes at once.

Every order of a set of cards is as likely as any other, so the dealer's play is reduced to the
sets on which he stands, each with the number of orders that lead to it from each upcard.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from core.game.games import game_of
from core.game.games.game import Game
from core.game.hand import Hand
from core.game.rules import Rules
from core.odds.hands import BUST, CARDS, COUNTS, HANDS, NEXT, TOTALS, Floats, Ints, row_of

FINAL_TOTALS = np.arange(17, 22)

# Shoes differ in few ways within a few values, so each group's products are worked out only once.
_VALUE_GROUPS = (slice(0, 2), slice(2, 5), slice(5, 10))
_SHOES_AT_ONCE = 32  # few enough for the processor's cache
_TRACE = 1e-30


def finishes(shoes: Ints, rules: Rules) -> Floats:
    """The chance of each final total, short of a blackjack, as [shoe, upcard, total].

    Each shoe is ten counts, and still holds the upcard.
    """
    sets, orders, by_total = _standing_sets(game_of(rules), rules.dealer_hits_soft_17)
    # A trace of a value that has run out divides away again, should it be the upcard.
    left = np.maximum(shoes, _TRACE)
    size = shoes.sum(axis=1, keepdims=True)
    factors = [_ways_to_draw(sets[:, group], left[:, group]) for group in _VALUE_GROUPS]
    any_cards, by_size = _ways_to_draw(sets.sum(axis=1, keepdims=True), size.astype(float))
    per_order = 1 / any_cards

    chances = np.empty((len(FINAL_TOTALS), len(shoes), len(CARDS)))
    for start in range(0, len(shoes), _SHOES_AT_ONCE):
        some = slice(start, start + _SHOES_AT_ONCE)
        one_order = per_order[by_size[some]]
        for ways, by_shoe in factors:
            one_order *= ways[by_shoe[some]]
        for total, ending in enumerate(by_total):
            np.matmul(one_order[:, ending], orders[ending], out=chances[total, some])
    chances *= size / left
    return chances.transpose(1, 2, 0)


def _ways_to_draw(sets: Ints, shoes: Floats) -> tuple[Floats, Ints]:
    """The ways to draw each set in one order, as [distinct shoe, set], and each shoe's row."""
    keys = shoes.astype(int) @ 512 ** np.arange(shoes.shape[1])
    _, distinct, rows = np.unique(keys, return_index=True, return_inverse=True)
    ways = np.ones((len(distinct), len(sets)))
    for drawn, left in zip(sets.T, shoes[distinct].T, strict=True):
        falling = np.ones((len(distinct), drawn.max() + 1))
        falling[:, 1:] = np.maximum(left[:, None] - np.arange(drawn.max()), 0).cumprod(axis=1)
        ways *= falling.take(drawn, axis=1)
    return ways, rows


@cache
def _standing_sets(game: Game, hits_soft_17: bool) -> tuple[Ints, Floats, list[slice]]:
    """The sets, their orders from each upcard, and the stretch of them that makes each total."""
    rules = Rules(dealer_hits_soft_17=hits_soft_17)
    orders = np.zeros((BUST + 1, len(CARDS)))
    for up, upcard in enumerate(CARDS):
        for second in CARDS:
            if not Hand((upcard, second)).is_blackjack:
                orders[row_of((upcard, second)), up] = 1
    standing = []
    for row, hand in enumerate(HANDS):
        if game.dealer_draws(hand, rules):
            orders[NEXT[row]] += orders[row]
        elif orders[row].any():
            standing.append(row)
    standing.sort(key=TOTALS.item)
    starts = np.searchsorted(TOTALS[standing], FINAL_TOTALS)
    by_total = [slice(*ends) for ends in pairwise([*starts, None])]
    return COUNTS[standing], orders[standing], by_total
