"""What may be done with a hand, for callers that hold the rules. Their game gives the answers."""

from collections.abc import Callable

from core.game.cards import Card
from core.game.choices import Move, Situation, full_insurance, least_cost
from core.game.games import game_of
from core.game.hand import Hand, may_be_blackjack
from core.game.rules import Rules

__all__ = [
    "DealerRule",
    "Move",
    "Situation",
    "draws_to_17",
    "full_insurance",
    "least_cost",
    "legal_moves",
    "may_be_blackjack",
    "offers_for",
]

DealerRule = Callable[[Hand, Rules], bool]
"""Whether the dealer draws to this hand."""


def draws_to_17(hand: Hand, rules: Rules) -> bool:
    """The game's own rule for the dealer."""
    return game_of(rules).dealer_draws(hand, rules)


def legal_moves(hand: Hand, hands: int, rules: Rules) -> tuple[Move, ...]:
    """The moves for one of a seat's `hands`, on its turn. There are none once it is over."""
    return game_of(rules).legal_moves(hand, hands, rules)


def offers_for(hand: Hand, upcard: Card | None, rules: Rules) -> tuple[Move, ...]:
    """What a seat is asked before the peek, if anything."""
    return game_of(rules).offers(hand, upcard, rules) if upcard else ()
