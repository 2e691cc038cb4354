"""Pontoon: both of the dealer's cards lie face down, and five cards beat any total."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from core.game.games.game import Showing
from core.game.games.variant import Variant
from core.game.hand import Hand, Total
from core.game.moves import Move
from core.game.outcomes import Outcome
from core.game.payout import Payout

if TYPE_CHECKING:
    from core.game.rules import Rules

_LEAST_TO_STAND = 15
_TRICK_CARDS = 5
_HARD_21 = Total(21, is_soft=False)
_RANKS: dict[Outcome | None, int] = {Outcome.PONTOON: 23, Outcome.TRICK: 22}
_LOST = Outcome.DEALER_PONTOON, Outcome.DEALER_TRICK, Outcome.TIE_LOST


class Pontoon(Variant):
    defaults = {
        "decks": 8,
        "dealer_hits_soft_17": True,
        "blackjack_pays": Payout.TWO_TO_ONE,
        "max_hands": 3,
        "resplit_aces": True,
        "hit_split_aces": True,
    }
    allows = {**Variant.allows, "surrender": ["none"], "insurance": [False]}
    words = {Move.HIT: "twist", Move.STAND: "stick", Move.DOUBLE: "buy"}
    bonuses = {Outcome.TRICK: Fraction(2)}
    pays_for_length = True

    def title_of(self, hand: Hand) -> Outcome | None:
        """Return pontoon for a two-card 21, even after a split, or trick for five unbust cards."""
        if len(hand.cards) == 2 and hand.total.value == 21:
            return Outcome.PONTOON
        return Outcome.TRICK if len(hand.cards) >= _TRICK_CARDS and not hand.is_bust else None

    def rank(self, hand: Hand) -> int:
        return _RANKS.get(self.title_of(hand), hand.total.value)

    def dealer_shows(self, rules: Rules) -> tuple[Showing, Showing]:
        return "face down", "face down"

    def legal_moves(self, hand: Hand, hands: int, rules: Rules) -> tuple[Move, ...]:
        is_over = self.title_of(hand) or hand.is_bust or hand.total == _HARD_21
        if is_over or hand.ending not in (None, "doubled"):
            return ()
        if len(hand.cards) == 2:
            moves = super().legal_moves(hand, hands, rules)
        elif hand.is_doubled or not self._may_double(hand, rules):
            moves = Move.HIT, Move.STAND
        else:
            moves = Move.HIT, Move.STAND, Move.DOUBLE
        if hand.total.value < _LEAST_TO_STAND and Move.HIT in moves:
            return tuple(move for move in moves if move is not Move.STAND)
        return moves

    def dealer_draws(self, dealer: Hand, rules: Rules) -> bool:
        return len(dealer.cards) < _TRICK_CARDS and super().dealer_draws(dealer, rules)

    def awaits_total(self, hand: Hand, rules: Rules) -> bool:
        return not hand.is_bust and self.title_of(hand) != Outcome.PONTOON

    def outcome(self, hand: Hand, dealer: Hand, rules: Rules) -> Outcome:
        if hand.is_bust:
            return Outcome.BUST
        if dealer.is_bust:
            return self.title_of(hand) or Outcome.DEALER_BUST
        if self.rank(hand) > self.rank(dealer):
            return self.title_of(hand) or Outcome.WIN
        if title := self.title_of(dealer):
            return Outcome.DEALER_PONTOON if title == Outcome.PONTOON else Outcome.DEALER_TRICK
        return Outcome.TIE_LOST if self.rank(hand) == self.rank(dealer) else Outcome.LOSS

    def payout(self, outcome: Outcome, wager: int, rules: Rules) -> int:
        if outcome == Outcome.PONTOON:
            return wager + rules.blackjack_pays.on(wager)
        return 0 if outcome in _LOST else super().payout(outcome, wager, rules)
