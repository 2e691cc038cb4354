"""Every hand that is not bust, listed once. Order and suits do not matter, which leaves 3,072.

A hand is a row in the solver's arrays. Cards and upcards run along an axis of ten, ace first.
"""

from collections.abc import Iterable, Iterator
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


@cache
def _counts(pack: str) -> Ints:
    return np.bincount([card.value - 1 for card in unpack_cards(pack)], minlength=len(CARDS))


DECK = _counts("".join(PACK))
"""How many cards of each value the usual 52 hold."""

# A set of cards as one number, with five bits for the count of each value.
_DIGITS = {card.value: 1 << 5 * place for place, card in enumerate(CARDS)}


def _key(cards: Iterable[Card]) -> int:
    return sum([_DIGITS[card.value] for card in cards])


def _adding_to(hard: int, highest: int = 10) -> Iterator[tuple[Card, ...]]:
    if hard == 0:
        yield ()
    for card in CARDS[: min(hard, highest)]:
        for rest in _adding_to(hard - card.value, card.value):
            yield (card, *rest)


HANDS = [Hand(cards) for hard in range(2, 22) for cards in _adding_to(hard) if len(cards) > 1]
BUST = len(HANDS)
_ROWS = {_key(hand.cards): row for row, hand in enumerate(HANDS)}

COUNTS: Ints = np.array(list(_ROWS))[:, None] // list(_DIGITS.values()) % 32
"""How many cards of each value each hand holds."""
HARD_TOTALS: Ints = COUNTS @ np.array([card.value for card in CARDS])
TOTALS: Ints = np.array([hand.total.value for hand in HANDS])
NEXT: Ints = np.array(
    [[_ROWS.get(key + digit, BUST) for digit in _DIGITS.values()] for key in _ROWS]
)
"""The row that each hand becomes with each card."""

WHOLE_BET = 10
"""The least bet on which no payout is rounded."""
STARTING_HANDS = [Hand(hand.cards, WHOLE_BET) for hand in HANDS if len(hand.cards) == 2]


def row_of(cards: Iterable[Card]) -> int:
    return _ROWS[_key(cards)]


def deck_of(rules: Rules) -> Ints:
    """How many cards of each value one of the game's decks holds."""
    return _counts(game_of(rules).pack)


def chance_of_deal(hand: Hand, upcard: Card, decks: int, deck: Ints = DECK) -> float:
    """Of this starting hand, in either order, and this upcard from a full shoe."""
    left: list[int] = (decks * deck).tolist()
    chance = 1.0 if hand.cards[0].value == hand.cards[1].value else 2.0
    for card in (*hand.cards, upcard):
        chance *= left[card.value - 1] / sum(left)
        left[card.value - 1] -= 1
    return chance
