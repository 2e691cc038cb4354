"""The moves that there are, what each costs, and what a player knows when choosing one."""

from enum import StrEnum

from core.game.cards import Card
from core.game.frozen import frozen


class Move(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    EVEN_MONEY = "even-money"
    DECLINE = "decline"


_MATCH_THE_BET = Move.DOUBLE, Move.SPLIT


@frozen
class Situation:
    """All that a player may know when deciding, and all that a strategy is given."""

    cards: tuple[Card, ...]
    upcard: Card
    bet: int
    hands: int
    """How many hands the seat holds; more than one means that this one came from a split."""
    moves: tuple[Move, ...]
    """Those that are legal, and that the player can pay for."""

    @property
    def is_offer(self) -> bool:
        return Move.DECLINE in self.moves


def full_insurance(bet: int) -> int:
    return bet // 2


def least_cost(move: Move, bet: int) -> int:
    """The fewest chips with which a move can be made."""
    if move in _MATCH_THE_BET:
        return bet
    return 1 if move is Move.INSURE else 0
