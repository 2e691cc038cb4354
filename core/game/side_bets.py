"""The side bets and their paytables. Only the best result pays."""

from collections.abc import Mapping
from enum import StrEnum

from core.game.cards import RANKS, Card

INSURANCE_PAYS = 2


class SideBet(StrEnum):
    PAIRS = "pairs"
    TWENTY_ONE_PLUS_THREE = "21+3"


PAYTABLES: Mapping[SideBet, Mapping[str, int]] = {
    SideBet.PAIRS: {"suited pair": 25, "same-colour pair": 12, "mixed pair": 6},
    SideBet.TWENTY_ONE_PLUS_THREE: {
        "suited trips": 100,
        "straight flush": 40,
        "trips": 30,
        "straight": 10,
        "flush": 5,
    },
}

# The ace is both low and high, but no straight goes round the corner.
_STRAIGHTS = {frozenset((RANKS + "A")[low : low + 3]) for low in range(len(RANKS) - 1)}


def side_bet_result(side_bet: SideBet, first: Card, second: Card, upcard: Card) -> str | None:
    """Return the name of the paytable line that these cards hit, or None if the side bet loses."""
    if side_bet is SideBet.PAIRS:
        return _pair(first, second)
    return _poker_hand(first, second, upcard)


def _pair(first: Card, second: Card) -> str | None:
    if first.rank != second.rank:
        return None
    if first.suit == second.suit:
        return "suited pair"
    return "same-colour pair" if first.is_red == second.is_red else "mixed pair"


def _poker_hand(*cards: Card) -> str | None:
    ranks = frozenset(card.rank for card in cards)
    is_flush = len({card.suit for card in cards}) == 1
    if len(ranks) == 1:
        return "suited trips" if is_flush else "trips"
    if ranks in _STRAIGHTS:
        return "straight flush" if is_flush else "straight"
    return "flush" if is_flush else None
