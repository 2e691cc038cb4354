"""Double Exposure: both of the dealer's cards lie face up, and the dealer wins ties."""

from __future__ import annotations

from typing import TYPE_CHECKING

from core.game.games.game import Showing
from core.game.games.variant import Variant
from core.game.hand import Hand
from core.game.outcomes import Outcome
from core.game.payout import Payout

if TYPE_CHECKING:
    from core.game.rules import Rules


class DoubleExposure(Variant):
    defaults = {
        "blackjack_pays": Payout.ONE_TO_ONE,
        "double_on": "9-11",
        "double_after_split": False,
        "max_hands": 2,
    }
    allows = {**Variant.allows, "surrender": ["none"], "insurance": [False]}

    def dealer_shows(self, rules: Rules) -> tuple[Showing, Showing]:
        return "face up", "face up"

    def outcome(self, hand: Hand, dealer: Hand, rules: Rules) -> Outcome:
        if hand.is_blackjack:
            return Outcome.BLACKJACK
        outcome = super().outcome(hand, dealer, rules)
        return Outcome.TIE_LOST if outcome == Outcome.PUSH else outcome

    def payout(self, outcome: Outcome, wager: int, rules: Rules) -> int:
        return 0 if outcome == Outcome.TIE_LOST else super().payout(outcome, wager, rules)
