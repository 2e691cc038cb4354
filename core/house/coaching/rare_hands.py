"""Finds the rare hands that earn a title, in a round's record.

Under the default rules, Double Strike comes about once in 2,000 rounds, and each of the others
about once in 6,000. Some rules allow no such hand.
"""

from collections.abc import Iterator
from itertools import pairwise

from core.game.hand import total_of
from core.game.log import Dealt, Decided
from core.game.moves import Move
from core.game.records import RoundRecord
from core.house.model.earned import EarnedTitle

_LONG_HAND_CARDS = 6
_DRAWS = Move.HIT, Move.DOUBLE


def rare_hands(record: RoundRecord, seat: int, bet: int) -> Iterator[EarnedTitle]:
    """Yield the title for each rare hand of one seat, however well the hand was played."""
    won = [each for each in record.settled(seat) if each.wager == "hand" and each.net > 0]
    if len(won) >= 4:
        yield EarnedTitle.FOUR_HANDS
    if sum(each.stake > bet for each in won) >= 2:
        yield EarnedTitle.TWO_DOUBLES
    for decided, dealt in pairwise(record.log):
        if type(decided) is not Decided or decided.seat != seat or decided.move not in _DRAWS:
            continue
        if type(dealt) is Dealt and dealt.card:
            cards = *decided.situation.cards, dealt.card
            if len(cards) >= _LONG_HAND_CARDS and total_of(cards).value == 21:
                yield EarnedTitle.LONG_21
            elif [card.value for card in cards] == [7, 7, 7]:
                yield EarnedTitle.THREE_SEVENS
