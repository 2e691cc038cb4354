"""What each hand brings back when it stands, by the game's own settlement."""

from typing import NamedTuple

import numpy as np

from core.game.cards import parse_cards
from core.game.hand import Hand
from core.game.rules import Rules
from core.game.settlement import outcome_of, payout_for
from core.odds.dealer import FINAL_TOTALS
from core.odds.hands import COUNTS, HANDS, TOTALS, WHOLE_BET, Floats

DEALER_BLACKJACK = Hand(parse_cards("AS TS"))
DEALER_BUST = Hand(parse_cards("TS 6S TS"))

# To save time, one hand answers for all of its kind: the dealer's of one total, and the player's
# of one total and as many cards.
_DEALER_STANDS = [Hand(parse_cards(f"TS 5S {total - 15}S")) for total in FINAL_TOTALS]
_, _ONE_OF_A_KIND, _KINDS = np.unique(
    32 * TOTALS + COUNTS.sum(axis=1), return_index=True, return_inverse=True
)


class Payoffs(NamedTuple):
    """In bets, stake included."""

    on_bust: Floats
    """When the dealer busts, as [hand]."""
    on_total: Floats
    """When he stands, as [hand, final total]."""


def payoffs_of(rules: Rules) -> Payoffs:
    # An ace and a ten that get as far as standing came from a split.
    hands = [Hand(HANDS[row].cards, WHOLE_BET, from_split=True) for row in _ONE_OF_A_KIND]
    ends = DEALER_BUST, *_DEALER_STANDS
    returns = np.array([[return_of(hand, dealer, rules) for dealer in ends] for hand in hands])
    return Payoffs(returns[_KINDS, 0], returns[_KINDS, 1:])


def return_of(hand: Hand, dealer: Hand, rules: Rules) -> float:
    return payout_for(outcome_of(hand, dealer, rules), hand.wager, rules) / hand.bet
