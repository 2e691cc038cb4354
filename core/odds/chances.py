"""Computes the chances that explain a move, such as how often the dealer busts.

Like the solver's values, they are exact for a full shoe less the hand and the upcards. On a turn
they assume that the peek, if any, found no blackjack.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Situation
from core.game.rules import Rules
from core.odds.dealer import endings, finishes
from core.odds.hands import CARDS, Floats, row_of, shoe_of
from core.odds.outlook import shoes_without
from core.odds.payoffs import DEALER_BLACKJACK, DEALER_BUST, return_of
from core.odds.upcards import upcards_of


class Results(NamedTuple):
    """The chances that a hand wins and that it loses. The rest are pushes."""

    win: float
    loss: float


class Chances:
    """The chances in one situation. Each is computed when it is first asked for."""

    def __init__(self, situation: Situation, rules: Rules) -> None:
        self._hand, self._rules = situation.hand, rules
        self._upcards = upcards_of(rules)
        self._column = self._upcards.column_of(situation.upcards)
        self._has_peeked = game_of(rules).peeks(rules) and not situation.is_offer
        left = shoes_without(np.array([row_of(situation.cards)]), shoe_of(rules)[None])[0]
        self._shoes = np.concatenate([left, np.maximum(left - np.eye(len(CARDS), dtype=int), 0)])
        """The shoe as it is now, and then the shoe after a card of each value is drawn."""
        self._blackjacks = self._upcards.blackjack(self._shoes)[:, self._column]

    @property
    def dealer_blackjack(self) -> float:
        return 0 if self._has_peeked else float(self._blackjacks[0])

    @property
    def dealer_bust(self) -> float:
        """The chance that the dealer busts, if the hand takes no more cards."""
        return float(self._dealer[0])

    @property
    def standing(self) -> Results:
        return Results(*self._results(self._hand, self._dealer).tolist())

    @property
    def after_one_card(self) -> Results:
        """The results of taking exactly one more card."""
        each = map(self._results, self._drawn, self._dealer_from(slice(1, None)))
        return Results(*(self._next_card @ np.array(list(each))).tolist())

    def of_drawing_to(self, condition: Callable[[Hand], object]) -> float:
        """Return the chance that the next card makes a hand for which `condition` holds."""
        holds = [bool(condition(hand)) for hand in self._drawn]
        return float(self._next_card[holds].sum())

    @cached_property
    def _drawn(self) -> list[Hand]:
        """The hand after a card of each value is drawn."""
        return [self._hand.with_card(card) for card in CARDS]

    @cached_property
    def _next_card(self) -> Floats:
        chances: Floats = self._upcards.next_card(self._shoes[0])[self._column]
        if self._has_peeked:  # The peek tells of the hole card, and so of the cards that are left.
            chances *= (1 - self._blackjacks[1:]) / (1 - self._blackjacks[0])
        return chances

    @cached_property
    def _dealer(self) -> Floats:
        """The chances of the dealer's results, if the hand takes no more cards."""
        return self._dealer_from(slice(1)).ravel()

    def _dealer_from(self, shoes: slice) -> Floats:
        """Return the chances of a bust, a blackjack and each of `endings`, as [shoe, result]."""
        blackjacks = self._blackjacks[shoes]
        stands = finishes(self._shoes[shoes], self._rules)[:, self._column]
        busts = np.maximum(1 - blackjacks - stands.sum(axis=1), 0)
        chances = np.column_stack([busts, blackjacks * (not self._has_peeked), stands])
        shares: Floats = chances / chances.sum(axis=1, keepdims=True)
        return shares

    def _results(self, hand: Hand, dealer: Floats) -> Floats:
        finals = DEALER_BUST, DEALER_BLACKJACK, *endings(self._rules)
        returns = np.array([return_of(hand, final, self._rules) for final in finals])
        stake = hand.wager / hand.bet
        return np.array([dealer[returns > stake].sum(), dealer[returns < stake].sum()])
