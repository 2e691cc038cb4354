"""A player's moves, what each costs, and what the player knows when choosing one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from operator import not_
from typing import Annotated, Final

from pydantic import Field

from core.game.cards import Card
from core.game.hand import Hand


class Move(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    EVEN_MONEY = "even-money"
    DECLINE = "decline"
    RESCUE = "rescue"


_MATCH_THE_BET = Move.DOUBLE, Move.SPLIT


@dataclass(slots=True, unsafe_hash=True)  # `Final` and not frozen, for speed, as `Hand` is.
class Situation:
    """Everything that a player may know at one decision. It is also a strategy's input."""

    cards: Final[tuple[Card, ...]]
    upcard: Final[Card | None]
    """The dealer's first face-up card, or None in a game where the dealer shows no card."""
    bet: Final[int]
    hands: Final[int]
    """How many hands the seat holds. More than one means that this hand came from a split."""
    moves: Final[tuple[Move, ...]]
    """The moves that are legal and that the player can pay for."""
    # These two are stored only when set, since format 1 records have no such fields.
    second_upcard: Final[Annotated[Card | None, Field(exclude_if=not_)]] = None
    doubled: Final[Annotated[bool, Field(exclude_if=not_)]] = False

    @property
    def is_offer(self) -> bool:
        return Move.DECLINE in self.moves

    @property
    def upcards(self) -> tuple[Card, ...]:
        first, second = self.upcard, self.second_upcard
        return (first, second) if first and second else (first,) if first else ()

    @property
    def hand(self) -> Hand:
        return Hand(self.cards, self.bet, self.hands > 1, "doubled" if self.doubled else None)


def situation_of(
    hand: Hand, upcards: Sequence[Card], hands: int, moves: tuple[Move, ...]
) -> Situation:
    upcard = upcards[0] if upcards else None
    second = upcards[1] if len(upcards) > 1 else None
    return Situation(hand.cards, upcard, hand.bet, hands, moves, second, hand.is_doubled)


def full_insurance(bet: int) -> int:
    return bet // 2


def least_cost(move: Move, bet: int) -> int:
    """Return the fewest extra chips that a player needs to make the move on this bet."""
    if move in _MATCH_THE_BET:
        return bet
    return 1 if move is Move.INSURE else 0
