"""Who wins and how much, for callers that hold the rules. Their game gives the answers."""

from core.game.games import game_of
from core.game.hand import Hand
from core.game.outcomes import Outcome
from core.game.rules import Rules

__all__ = ["Outcome", "outcome_of", "payout_for"]


def outcome_of(hand: Hand, dealer: Hand, rules: Rules) -> Outcome:
    return game_of(rules).outcome(hand, dealer, rules)


def payout_for(outcome: Outcome, wager: int, rules: Rules) -> int:
    """All that goes back to the player, stake included."""
    return game_of(rules).payout(outcome, wager, rules)
