"""Classic blackjack, from the deal to the payout."""

from __future__ import annotations

from typing import TYPE_CHECKING

from core.game.cards import DECK, Card
from core.game.games.game import Game, Showing
from core.game.hand import Hand, may_be_blackjack
from core.game.moves import Move, full_insurance
from core.game.outcomes import Outcome
from core.game.payout import Payout

if TYPE_CHECKING:
    from core.game.rules import Rules

_DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}
# In Python 3.11 an enum's member is slow to look up, so the most used are looked up once.
_HIT_OR_STAND = Move.HIT, Move.STAND
_WAGERS_BACK = {
    Outcome.WIN: 2,
    Outcome.DEALER_BUST: 2,
    Outcome.CHARLIE: 2,
    Outcome.EVEN_MONEY: 2,
    Outcome.PUSH: 1,
    Outcome.LOSS: 0,
    Outcome.BUST: 0,
    Outcome.DEALER_BLACKJACK: 0,
}


class Classic(Game):
    pack = DECK
    is_counted = True

    def dealer_shows(self, rules: Rules) -> tuple[Showing, Showing]:
        return "face up", "face down" if rules.hole_card == "peek" else "after the turns"

    def offers(self, hand: Hand, upcard: Card, rules: Rules) -> tuple[Move, ...]:
        if not may_be_blackjack(upcard):
            return ()
        offers = []
        if upcard.is_ace and rules.insurance:
            if full_insurance(hand.bet):
                offers.append(Move.INSURE)
            if hand.is_blackjack and self.has_even_money(rules):
                offers.append(Move.EVEN_MONEY)
        if rules.surrender == "early" and not hand.is_blackjack:
            offers.append(Move.SURRENDER)
        return (*offers, Move.DECLINE) if offers else ()

    def has_even_money(self, rules: Rules) -> bool:
        return rules.insurance and rules.blackjack_pays is Payout.THREE_TO_TWO

    def peeks(self, rules: Rules) -> bool:
        return rules.hole_card == "peek"

    def legal_moves(self, hand: Hand, hands: int, rules: Rules) -> tuple[Move, ...]:
        if hand.ending or hand.total.value >= 21:
            return ()
        if len(hand.cards) > 2:
            return () if hand.is_charlie(rules.charlie) else _HIT_OR_STAND
        is_split_ace = hand.from_split and hand.cards[0].is_ace
        may_split = (
            hand.cards[0].value == hand.cards[1].value
            and hands < rules.max_hands
            and (rules.resplit_aces or not is_split_ace)
        )
        if is_split_ace and not rules.hit_split_aces:
            return (Move.STAND, Move.SPLIT) if may_split else ()
        moves = [*_HIT_OR_STAND]
        if self._may_double(hand, rules):
            moves.append(Move.DOUBLE)
        if may_split:
            moves.append(Move.SPLIT)
        if rules.surrender != "none" and not hand.from_split:
            moves.append(Move.SURRENDER)
        return tuple(moves)

    def possible_moves(self, rules: Rules) -> tuple[Move, ...]:
        is_allowed = {
            Move.DOUBLE: rules.double_on != "none",
            Move.SPLIT: rules.max_hands > 1,
            Move.SURRENDER: rules.surrender != "none",
        }
        return (*_HIT_OR_STAND, *filter(is_allowed.get, is_allowed))

    def _may_double(self, hand: Hand, rules: Rules) -> bool:
        if hand.from_split and not rules.double_after_split:
            return False
        # A soft hand makes 12 or more, so it is never in one of these ranges.
        return rules.double_on == "any" or hand.total.value in _DOUBLING_TOTALS[rules.double_on]

    def dealer_draws(self, dealer: Hand, rules: Rules) -> bool:
        value, is_soft = dealer.total
        return value < 17 or (value == 17 and is_soft and rules.dealer_hits_soft_17)

    def awaits_total(self, hand: Hand, rules: Rules) -> bool:
        if hand.is_surrendered or hand.is_bust or hand.is_blackjack:
            return False
        return not hand.is_charlie(rules.charlie)

    def fears_blackjack(self, hand: Hand) -> bool:
        return hand.ending not in ("took even money", "surrendered early") and not hand.is_bust

    def outcome(self, hand: Hand, dealer: Hand, rules: Rules) -> Outcome:
        """Return the hand's result against the dealer's. The first check that matches decides."""
        if hand.ending == "took even money":
            return Outcome.EVEN_MONEY
        if hand.is_surrendered:
            # Only without a peek can a late surrender meet a blackjack.
            is_too_late = hand.ending == "surrendered" and dealer.is_blackjack
            return Outcome.DEALER_BLACKJACK if is_too_late else Outcome.SURRENDER
        total = hand.total.value
        if total > 21:
            return Outcome.BUST
        if hand.is_blackjack:
            return Outcome.PUSH if dealer.is_blackjack else Outcome.BLACKJACK
        if dealer.is_blackjack:
            return Outcome.DEALER_BLACKJACK
        if hand.is_charlie(rules.charlie):
            return Outcome.CHARLIE
        to_beat = dealer.total.value
        if to_beat > 21:
            return Outcome.DEALER_BUST
        if total == to_beat:
            return Outcome.PUSH
        return Outcome.WIN if total > to_beat else Outcome.LOSS

    def payout(self, outcome: Outcome, wager: int, rules: Rules) -> int:
        if outcome == Outcome.BLACKJACK:
            return wager + rules.blackjack_pays.on(wager)
        if outcome == Outcome.SURRENDER:
            return wager // 2
        if bonus := self.bonuses.get(outcome):
            return wager + int(wager * bonus)
        return wager * _WAGERS_BACK[outcome]
