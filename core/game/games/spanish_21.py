"""Spanish 21: the tens are out, and a player's 21 always wins."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from core.game.cards import PACK, pack_cards
from core.game.games.variant import Variant
from core.game.hand import Hand
from core.game.moves import Move
from core.game.outcomes import Outcome

if TYPE_CHECKING:
    from core.game.rules import Rules

_BY_LENGTH = {5: Outcome.FIVE_CARD_21, 6: Outcome.SIX_CARD_21, 7: Outcome.SEVEN_CARD_21}
_BY_SUITS: dict[tuple[int, ...], tuple[Outcome, Outcome, Outcome]] = {
    (6, 7, 8): (Outcome.MIXED_678, Outcome.SUITED_678, Outcome.SPADE_678),
    (7, 7, 7): (Outcome.MIXED_777, Outcome.SUITED_777, Outcome.SPADE_777),
}


class Spanish21(Variant):
    pack = pack_cards(card for card in PACK.values() if card.rank != "T")
    defaults = {"resplit_aces": True, "hit_split_aces": True}
    allows = {**Variant.allows, "surrender": ["late", "none"]}
    bonuses = {
        Outcome.FIVE_CARD_21: Fraction(3, 2),
        Outcome.MIXED_678: Fraction(3, 2),
        Outcome.MIXED_777: Fraction(3, 2),
        Outcome.SIX_CARD_21: Fraction(2),
        Outcome.SUITED_678: Fraction(2),
        Outcome.SUITED_777: Fraction(2),
        Outcome.SEVEN_CARD_21: Fraction(3),
        Outcome.SPADE_678: Fraction(3),
        Outcome.SPADE_777: Fraction(3),
    }
    suited_hands = tuple(_BY_SUITS)
    pays_for_length = True

    def legal_moves(self, hand: Hand, hands: int, rules: Rules) -> tuple[Move, ...]:
        if hand.ending == "doubled" and hand.total.value < 21:
            return Move.STAND, Move.RESCUE
        moves = super().legal_moves(hand, hands, rules)
        if moves and len(hand.cards) > 2 and self._may_double(hand, rules):
            return (*moves, Move.DOUBLE)
        return moves

    def possible_moves(self, rules: Rules) -> tuple[Move, ...]:
        moves = super().possible_moves(rules)
        return (*moves, Move.RESCUE) if Move.DOUBLE in moves else moves

    def awaits_total(self, hand: Hand, rules: Rules) -> bool:
        return hand.total.value < 21 and not hand.is_given_up

    def outcome(self, hand: Hand, dealer: Hand, rules: Rules) -> Outcome:
        if hand.ending == "rescued":
            return Outcome.RESCUE
        if hand.is_blackjack:
            return Outcome.BLACKJACK
        if hand.total.value == 21:
            return Outcome.WIN if hand.is_doubled else _bonus_for_21(hand)
        return super().outcome(hand, dealer, rules)

    def payout(self, outcome: Outcome, wager: int, rules: Rules) -> int:
        return wager // 2 if outcome == Outcome.RESCUE else super().payout(outcome, wager, rules)


def _bonus_for_21(hand: Hand) -> Outcome:
    if by_suits := _BY_SUITS.get(tuple(sorted(card.value for card in hand.cards))):
        mixed, suited, spades = by_suits
        suits = {card.suit for card in hand.cards}
        return spades if suits == {"S"} else suited if len(suits) == 1 else mixed
    return _BY_LENGTH.get(min(len(hand.cards), 7), Outcome.WIN)
