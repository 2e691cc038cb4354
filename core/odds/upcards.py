"""The dealer's possible face-up cards, which form the upcards axis of the solver's arrays."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.rules import Rules
from core.odds.hands import ACE, CARDS, TEN, Floats, Ints, key_of


class Upcards:
    """Every set of `how_many` card values that the dealer can show: 10 cards, 55 pairs or none."""

    def __init__(self, how_many: int) -> None:
        self.how_many = how_many
        self.sets = list(combinations_with_replacement(CARDS, how_many))
        self.counts: Ints = np.array([[each.count(card) for card in CARDS] for each in self.sets])
        self._columns = {key_of(cards): column for column, cards in enumerate(self.sets)}

    def __len__(self) -> int:
        return len(self.sets)

    def column_of(self, cards: Iterable[Card]) -> int:
        return self._columns[key_of(cards)]

    def next_card(self, shoes: Ints) -> Floats:
        """Return each card's chance once the upcards are out, indexed [..., upcards, card]."""
        left: Floats = np.maximum(shoes[..., None, :] - self.counts, 0, dtype=float)
        left /= (left @ np.ones(len(CARDS)))[..., None]
        return left

    def blackjack(self, shoes: Ints) -> Floats:
        """Return the chance that the dealer has a blackjack, indexed [..., upcards]."""
        if self.how_many == 2:
            shown = np.array([Hand(cards).is_blackjack for cards in self.sets], dtype=float)
            return np.broadcast_to(shown, (*shoes.shape[:-1], len(self)))
        chances = np.zeros((*shoes.shape[:-1], len(self)))
        for first, second in (ACE, TEN), (TEN, ACE):
            chance = shoes[..., second] / (shoes.sum(axis=-1) - (shoes[..., first] > 0))
            if self.how_many:
                chances[..., first] = chance
            else:
                chances[..., 0] += chance * shoes[..., first] / shoes.sum(axis=-1)
        return chances


_upcards = cache(Upcards)


def upcards_of(rules: Rules) -> Upcards:
    return _upcards(game_of(rules).dealer_shows(rules).count("face up"))
