"""Adjusts the value of hitting for a hand's suits, in a game with bonuses for suited hands."""

from collections import Counter
from functools import lru_cache

import numpy as np

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.rules import Rules
from core.odds.hands import CARDS, NEXT, WHOLE_BET, row_of, shoe_of
from core.odds.outlook import shoes_without
from core.odds.payoffs import DEALER_BUST, average_return
from core.odds.upcards import upcards_of


def suited_draws(rules: Rules) -> dict[int, tuple[int, ...]]:
    """Map the row of each hand that is one card short of a suit bonus to the bonus's values."""
    return {
        row_of(CARDS[value - 1] for value in (*values[:place], *values[place + 1 :])): values
        for values in game_of(rules).suited_hands
        for place in range(len(values))
    }


def gain_from_suits(
    cards: tuple[Card, ...], column: int, values: tuple[int, ...], rules: Rules
) -> float:
    """Return how much these cards' suits add to the net of hitting, compared with average suits.

    The result is a net from before the peek. The upcard's suit is ignored.
    """
    (needed,) = Counter(values) - Counter(card.value for card in cards)
    upcards, row = upcards_of(rules), row_of(cards)
    now, then = shoes_without(np.array([row, NEXT[row, needed - 1]]), shoe_of(rules)[None])[:, 0]
    chance = upcards.next_card(now)[column, needed - 1] * (1 - upcards.blackjack(then)[column])
    return float(chance) * (_paid(cards, (needed,), rules) - _paid((), values, rules))


@lru_cache(maxsize=256)
def _paid(cards: tuple[Card, ...], to_come: tuple[int, ...], rules: Rules) -> float:
    return average_return(Hand(cards, WHOLE_BET), to_come, DEALER_BUST, rules)
