"""The exact value of every move, and the house edge, under any house rules.

One player, a full shoe, and decisions that depend on the very cards held and on the upcard.
"""

from collections.abc import Hashable
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, Situation, full_insurance, legal_moves, offers_for
from core.game.rules import Rules
from core.game.settlement import Outcome, payout_for
from core.game.side_bets import INSURANCE_PAYS
from core.odds.hands import BUST, CARDS, STARTING_HANDS, Floats, chance_of_deal, deck_of, row_of
from core.odds.payoffs import DEALER_BLACKJACK, DEALER_BUST, return_of
from core.odds.play import Nets, best_play, dealer_blackjack, shoes_without
from core.odds.splits import split_nets


class Solution:
    def __init__(self, rules: Rules, nets: Nets, splits: dict[int, dict[int, Floats]]) -> None:
        self.rules = rules
        """A solution is shared by rules with the same `odds_key`, so rely only on those in it."""
        self._nets = nets
        self._splits = splits
        self._peeks = [game_of(rules).peeks(upcard, rules) for upcard in CARDS]
        deck = deck_of(rules)
        self._blackjack = _blackjack_chances(*rules.decks * deck)
        self.house_edge = -sum(
            chance_of_deal(hand, upcard, rules.decks, deck) * self._dealt(hand, upcard)
            for hand in STARTING_HANDS
            for upcard in CARDS
        )
        """The house's expected win as a share of the first bet, against perfect play."""

    def values(self, situation: Situation) -> dict[Move, float]:
        """Each move's expected net in bets, best first, with payouts rounded as at the table.

        A turn's values are given that the peek, if there was one, found nothing. An offer's are
        those of the whole hand before the peek.
        """
        values = self._offers(situation) if situation.is_offer else self._turn(situation)
        return dict(sorted(values.items(), key=lambda item: -item[1]))

    def best(self, situation: Situation) -> Move:
        values = self._offers(situation) if situation.is_offer else self._turn(situation)
        return max(values, key=values.__getitem__)

    def _turn(self, situation: Situation) -> dict[Move, float]:
        row, up = row_of(situation.cards), situation.upcard.value - 1
        blackjack = self._blackjack.item(row, up)
        reached = 1 - blackjack if self._peeks[up] else 1
        values = {}
        for move in situation.moves:
            if move is Move.SURRENDER:
                net = self._return(Outcome.SURRENDER, situation.bet) * (1 - blackjack) - reached
            elif move is Move.SPLIT:
                limit = self.rules.max_hands - situation.hands + 1
                net = self._splits[situation.cards[0].value][limit].item(up)
            else:
                net = self._nets[move].item(row, up)
            values[move] = net / reached
        return values

    def _offers(self, situation: Situation) -> dict[Move, float]:
        bet, upcard = situation.bet, situation.upcard
        blackjack = self._blackjack.item(row_of(situation.cards), upcard.value - 1)
        declined = self._declined(Hand(situation.cards, bet), upcard)
        insurance = full_insurance(bet) / bet * (blackjack * (INSURANCE_PAYS + 1) - 1)
        values = {
            Move.DECLINE: declined,
            Move.INSURE: declined + insurance,
            Move.EVEN_MONEY: self._return(Outcome.EVEN_MONEY, bet) - 1,
            Move.SURRENDER: self._return(Outcome.SURRENDER, bet) - 1,
        }
        return {move: values[move] for move in situation.moves}

    def _declined(self, hand: Hand, upcard: Card) -> float:
        """A starting hand's value before the peek, with no offer taken."""
        up = upcard.value - 1
        blackjack = self._blackjack.item(row_of(hand.cards), up)
        if hand.is_blackjack:
            alone = return_of(hand, DEALER_BUST, self.rules) - 1
            matched = return_of(hand, DEALER_BLACKJACK, self.rules) - 1
            return (1 - blackjack) * alone + blackjack * matched
        turn = Situation(hand.cards, upcard, hand.bet, 1, legal_moves(hand, 1, self.rules))
        best = max(self._turn(turn).values())
        return best * (1 - blackjack) - blackjack if self._peeks[up] else best

    def _dealt(self, hand: Hand, upcard: Card) -> float:
        offers = offers_for(hand, upcard, self.rules) or (Move.DECLINE,)
        return max(self._offers(Situation(hand.cards, upcard, hand.bet, 1, offers)).values())

    def _return(self, outcome: Outcome, bet: int) -> float:
        return payout_for(outcome, bet, self.rules) / bet


def solve(rules: Rules) -> Solution:
    # The matrices are small: more threads would only take cores from the tables.
    with threadpool_limits(1, user_api="blas"):
        play = best_play(rules)
        pairs = CARDS if rules.max_hands > 1 else ()
        splits = {card.value: split_nets(card, play, rules) for card in pairs}
    return Solution(rules, play.nets, splits)


def odds_key(rules: Rules) -> Hashable:
    """Equal for rules with the same solution. From a full shoe, insurance is never worth taking."""
    return (
        rules.decks,
        rules.dealer_hits_soft_17,
        rules.blackjack_pays,
        rules.hole_card,
        rules.double_on,
        rules.double_after_split,
        rules.max_hands,
        rules.resplit_aces,
        rules.hit_split_aces,
        rules.surrender,
        rules.charlie,
    )


@cache  # It would be a quarter of every solution's memory.
def _blackjack_chances(*shoe: int) -> Floats:
    """The dealer's, from a shoe with so many cards of each value, as [hand, upcard]."""
    return dealer_blackjack(shoes_without(np.arange(BUST), np.array([shoe])))[:, 0]
