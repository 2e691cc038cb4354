"""A hand of cards, and its total."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Final, Literal, NamedTuple

from core.game.cards import Card


class Total(NamedTuple):
    value: int
    is_soft: bool


def total_of(cards: Iterable[Card]) -> Total:
    hard, has_ace = 0, False
    for card in cards:
        hard += card.value
        if card.value == 1:
            has_ace = True
    return _total(hard, has_ace)


@cache  # There are few totals, and a round asks for a dozen.
def _total(hard: int, has_ace: bool) -> Total:
    return Total(hard + 10, True) if has_ace and hard <= 11 else Total(hard, False)


def makes_blackjack(cards: Sequence[Card]) -> bool:
    return len(cards) == 2 and (cards[0].value, cards[1].value) in ((1, 10), (10, 1))


def may_be_blackjack(upcard: Card) -> bool:
    return upcard.value in (1, 10)


Ending = Literal[
    "stood",
    "doubled",
    "doubled and stood",
    "rescued",
    "surrendered",
    "surrendered early",
    "took even money",
]
_DOUBLED = frozenset[Ending | None](["doubled", "doubled and stood", "rescued"])


# The fields are `Final` because a frozen dataclass takes three times as long to build.
@dataclass(slots=True, unsafe_hash=True)
class Hand:
    """One hand's cards, its bet and how it ended. The dealer's hand has a bet of 0."""

    cards: Final[tuple[Card, ...]]
    bet: Final[int] = 0
    from_split: Final[bool] = False
    ending: Final[Ending | None] = None
    """The decision that ended the hand, if any. A hand can also be over without one, as at 21.

    In some games a hand plays on after "doubled".
    """

    @property
    def total(self) -> Total:
        return total_of(self.cards)

    @property
    def wager(self) -> int:
        return self.bet * 2 if self.ending in _DOUBLED else self.bet

    @property
    def is_doubled(self) -> bool:
        return self.ending in _DOUBLED

    @property
    def is_bust(self) -> bool:
        return self.total.value > 21

    @property
    def is_blackjack(self) -> bool:
        return not self.from_split and makes_blackjack(self.cards)

    @property
    def is_surrendered(self) -> bool:
        return self.ending in ("surrendered", "surrendered early")

    @property
    def is_given_up(self) -> bool:
        return self.is_surrendered or self.ending == "rescued"

    def is_charlie(self, charlie: int) -> bool:
        """True if the hand has at least `charlie` cards and is not bust. 0 turns the rule off."""
        return 0 < charlie <= len(self.cards) and not self.is_bust

    def with_card(self, card: Card) -> "Hand":
        return Hand((*self.cards, card), self.bet, self.from_split, self.ending)

    def ended(self, ending: Ending) -> "Hand":
        return Hand(self.cards, self.bet, self.from_split, ending)
