"""What a chart has across its top: what the dealer shows or, if nothing, the cards held."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.rules import Rules
from core.odds.hands import CARDS, HANDS
from core.odds.upcards import upcards_of

UPCARDS = (*CARDS[1:], CARDS[0])


class Column(NamedTuple):
    label: str
    upcards: Sequence[tuple[Card, ...]]
    length: int = 0
    """The number of cards held, if it is for only one."""


def columns_of(rules: Rules) -> list[Column]:
    match upcards_of(rules).how_many:
        case 0:
            lengths = {len(h.cards) for h in HANDS if game_of(rules).legal_moves(h, 1, rules)}
            return [Column(str(length), [()], length) for length in sorted(lengths)]
        case 1:
            return [Column(card.rank, [(card,)]) for card in UPCARDS]
    return _by_dealers_total(rules)


def _by_dealers_total(rules: Rules) -> list[Column]:
    """A soft total on which he stands is as good as a hard one. The others go by their cards."""
    hard, soft = defaultdict[int, list[tuple[Card, ...]]](list), []
    for cards in upcards_of(rules).sets:
        dealer = Hand(cards)
        if dealer.total.is_soft and game_of(rules).dealer_draws(dealer, rules):
            soft.append(Column("".join(card.rank for card in cards), [cards]))
        elif not dealer.is_blackjack:
            hard[dealer.total.value].append(cards)
    return [*(Column(str(total), hard[total]) for total in sorted(hard)), *soft]
