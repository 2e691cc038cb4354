"""Lists all 3,072 hands that are not bust, ignoring order and suits, with lookup tables for them.

Each hand is one row of the solver's arrays. An axis of cards has the ten values, ace first.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.game.cards import PACK, Card, unpack_cards
from core.game.games import game_of
from core.game.hand import Hand
from core.game.rules import Rules

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

CARDS = tuple({card.value: card for card in PACK.values() if card.rank not in "JQK"}.values())
"""One card of each value."""
ACE, TEN = 0, 9


# A set of cards as one number, with five bits for the count of each value.
_DIGITS = {card.value: 1 << 5 * place for place, card in enumerate(CARDS)}


def key_of(cards: Iterable[Card]) -> int:
    key = 0
    for card in cards:
        key += _DIGITS[card.value]
    return key


def _adding_to(hard: int, highest: int = 10) -> Iterator[tuple[Card, ...]]:
    if hard == 0:
        yield ()
    for card in CARDS[: min(hard, highest)]:
        for rest in _adding_to(hard - card.value, card.value):
            yield (card, *rest)


HANDS = [Hand(cards) for hard in range(2, 22) for cards in _adding_to(hard) if len(cards) > 1]
BUST = len(HANDS)
_ROWS = {key_of(hand.cards): row for row, hand in enumerate(HANDS)}

COUNTS: Ints = np.array(list(_ROWS))[:, None] // list(_DIGITS.values()) % 32
"""How many cards of each value each hand holds."""
HARD_TOTALS: Ints = COUNTS @ np.array([card.value for card in CARDS])
TOTALS: Ints = np.array([hand.total.value for hand in HANDS])
LENGTHS: Ints = COUNTS.sum(axis=1)
KINDS: Ints = (32 * TOTALS + HARD_TOTALS) * 32 + LENGTHS
"""Each hand's group id: equal for hands with the same total, softness and number of cards.

To save time, the game's rules are consulted for only one hand of each group.
"""
NEXT: Ints = np.array(
    [[_ROWS.get(key + digit, BUST) for digit in _DIGITS.values()] for key in _ROWS]
)
"""The row of the hand that results from drawing a card, or `BUST`. Indexed [hand, card]."""

WHOLE_BET = 10
"""The smallest bet on which no payout is rounded."""
STARTING_HANDS = [Hand(hand.cards, WHOLE_BET) for hand in HANDS if len(hand.cards) == 2]


def row_of(cards: Iterable[Card]) -> int:
    return _ROWS[key_of(cards)]


def distinct(counts: Ints) -> tuple[Ints, Ints]:
    """Return the unique rows of `counts`, and each row's index among them. Faster than numpy's."""
    keys = (counts - counts[0]) @ 64 ** np.arange(counts.shape[1])  # No two are 32 cards apart.
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return counts[firsts], places


def shoe_of(rules: Rules) -> Ints:
    """Return the number of cards of each value in a full shoe under these rules."""
    return rules.decks * _counts(game_of(rules).pack)


@cache
def _counts(pack: str) -> Ints:
    return np.bincount([card.value - 1 for card in unpack_cards(pack)], minlength=len(CARDS))


def chance_of_deal(hand: Hand, upcards: Sequence[Card], shoe: Ints) -> float:
    """Return the chance of dealing this hand and these upcards from `shoe`, each in any order."""
    left: list[int] = shoe.tolist()
    size, chance = sum(left), 1.0
    for cards in hand.cards, upcards:
        copies = [0] * len(CARDS)
        for length, card in enumerate(cards, start=1):
            place = card.value - 1
            copies[place] += 1
            chance *= max(left[place], 0) / size * length / copies[place]
            left[place] -= 1
            size -= 1
    return chance
