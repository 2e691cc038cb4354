"""The house edge of the side bets and insurance, as a share of the stake, from a full shoe."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb

from core.game.cards import PACK
from core.game.rules import Rules
from core.game.side_bets import INSURANCE_PAYS, PAYTABLES, SideBet, side_bet_result
from core.odds.hands import TEN, shoe_of

_CARDS_THAT_COUNT = {SideBet.PAIRS: 2, SideBet.TWENTY_ONE_PLUS_THREE: 3}


def side_bet_edge(side_bet: SideBet, decks: int) -> Fraction:
    size = _CARDS_THAT_COUNT[side_bet]
    # Among three cards or fewer, only one card can be there more than once.
    returned = sum(
        returns * decks ** (different - 1) * comb(decks, size - different + 1)
        for different, returns in _returns_by_different_cards(side_bet).items()
    )
    return 1 - Fraction(returned, comb(decks * len(PACK), size))


def insurance_edge(rules: Rules) -> Fraction:
    shoe: list[int] = shoe_of(rules).tolist()
    return 1 - Fraction(shoe[TEN], sum(shoe) - 1) * (INSURANCE_PAYS + 1)


@cache
def _returns_by_different_cards(side_bet: SideBet) -> Counter[int]:
    """Sum the returns of a one-chip bet over all card sets, by their number of distinct cards.

    The sums do not depend on the number of decks.
    """
    returns = Counter[int]()
    for cards in combinations_with_replacement(PACK.values(), _CARDS_THAT_COUNT[side_bet]):
        if result := side_bet_result(side_bet, cards[0], cards[1], cards[-1]):
            returns[len(set(cards))] += PAYTABLES[side_bet][result] + 1
    return returns
