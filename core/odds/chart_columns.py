"""A chart's columns: the dealer's face-up cards or, if there are none, the player's card count."""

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
    """One column of a strategy chart, with the sets of dealer upcards that it covers."""

    label: str
    upcards: Sequence[tuple[Card, ...]]
    length: int = 0
    """The number of cards in the player's hand that the column is for, or 0 for any number."""


def columns_of(rules: Rules) -> list[Column]:
    match upcards_of(rules).how_many:
        case 0:
            lengths = {len(h.cards) for h in HANDS if game_of(rules).legal_moves(h, 1, rules)}
            return [Column(str(length), [()], length) for length in sorted(lengths)]
        case 1:
            return [Column(card.rank, [(card,)]) for card in UPCARDS]
    return _by_dealers_total(rules)


def _by_dealers_total(rules: Rules) -> list[Column]:
    """Return the columns for a game in which the dealer shows two cards.

    There is one for each total, and one for each soft hand on which the dealer draws. A soft hand
    on which the dealer stands shares the column of its total.
    """
    hard, soft = defaultdict[int, list[tuple[Card, ...]]](list), []
    for cards in upcards_of(rules).sets:
        dealer = Hand(cards)
        if dealer.total.is_soft and game_of(rules).dealer_draws(dealer, rules):
            soft.append(Column("".join(card.rank for card in cards), [cards]))
        elif not dealer.is_blackjack:
            hard[dealer.total.value].append(cards)
    return [*(Column(str(total), hard[total]) for total in sorted(hard)), *soft]
