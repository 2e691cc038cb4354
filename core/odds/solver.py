"""Computes the exact value of every move, and the house edge, under any house rules.

It assumes one player and a full shoe. Each decision depends on the exact cards held and on the
dealer's upcards.
"""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, Situation, full_insurance, situation_of
from core.game.outcomes import Outcome
from core.game.rules import Rules
from core.game.side_bets import INSURANCE_PAYS
from core.odds.best_play import best_first, best_plays
from core.odds.hands import (
    BUST,
    CARDS,
    COUNTS,
    STARTING_HANDS,
    WHOLE_BET,
    Floats,
    Ints,
    chance_of_deal,
    key_of,
    row_of,
    shoe_of,
)
from core.odds.outlook import shoes_without
from core.odds.payoffs import DEALER_BLACKJACK, DEALER_BUST, return_of
from core.odds.splits import split_nets
from core.odds.suits import gain_from_suits, suited_draws
from core.odds.upcards import Upcards, upcards_of

Nets = Mapping[tuple[Move, bool], Floats]
"""Each `SolverMove`'s expected net in initial bets. A round that the peek ends counts as 0."""

_Chance = TypeVar("_Chance", float, Floats)

MOST_CACHED_MOVES = 20_000
_best_moves: dict[Hashable, Move] = {}
"""The cache of `Solution.best`. All solutions share it, so that one limit bounds its memory."""


class Solution:
    """The solver's result for one set of rules: the value of every move, and the house edge."""

    def __init__(
        self, rules: Rules, nets: tuple[Nets, Nets], splits: dict[int, dict[int, Floats]]
    ) -> None:
        """`nets` holds the values for unsplit hands, then the values for split hands."""
        self.rules = rules
        """The rules that were solved. Rely only on those in `odds_key`: solutions are shared."""
        self._cache_id = object()  # Not `self`, which the cache would keep in memory.
        self._nets = nets
        self._splits = splits
        self._peeks = game_of(rules).peeks(rules)
        self._upcards = upcards_of(rules)
        self._suited = suited_draws(rules)
        shoe = shoe_of(rules)
        self._blackjack = _blackjack_chances(self._upcards, *shoe)
        self.house_edge = -sum(
            chance_of_deal(hand, upcards, shoe) * self._dealt(hand, upcards)
            for hand in STARTING_HANDS
            for upcards in self._upcards.sets
        )
        """The house's expected win as a share of the first bet, against perfect play."""

    def __sizeof__(self) -> int:
        arrays = {id(array): array for nets in self._nets for array in nets.values()}
        return sum(array.nbytes for array in arrays.values())

    def values(self, situation: Situation, *, suits: bool = True) -> dict[Move, float]:
        """Return each move's expected net, in units of the initial bet, best first.

        On a turn, the values assume that the peek, if any, found no blackjack. For an offer, they
        cover the whole hand from before the peek. A blackjack, a surrender and insurance are
        rounded as at the table. If `suits` is False, the values are averaged over all the suits
        that the cards could have.
        """
        values = self._offers(situation) if situation.is_offer else self._turn(situation, suits)
        return best_first(values)

    def best(self, situation: Situation) -> Move:
        key = self._cache_key(situation)
        if (move := _best_moves.get(key)) is None:
            if len(_best_moves) >= MOST_CACHED_MOVES:
                _best_moves.clear()
            move = _best_moves[key] = next(iter(self.values(situation)))
        return move

    def values_in_bulk(self, move: Move, rows: Ints) -> Floats:
        """Return one move's `values` for many unsplit hands, indexed [hand, upcards].

        Suits are averaged. An entry means nothing if its move is illegal or its turn never comes.
        """
        blackjack = self._blackjack[rows]
        if move is Move.SURRENDER:
            nets = self._surrender_net(WHOLE_BET, blackjack)
        elif move is Move.SPLIT:
            limit = self.rules.max_hands
            by_value = np.array([self._splits[card.value][limit] for card in CARDS])
            nets = by_value[COUNTS[rows].argmax(axis=1)]
        else:
            nets = self._nets[0][move, False][rows]
        with np.errstate(divide="ignore", invalid="ignore"):
            return nets / self._reached(blackjack)

    def _cache_key(self, situation: Situation) -> Hashable:
        """Return all that the moves' values depend on, without the order or suits of most hands."""
        row = row_of(situation.cards)
        return (
            self._cache_id,
            situation.cards if row in self._suited else row,
            key_of(situation.upcards),
            situation.bet,
            situation.hands,
            situation.doubled,
            situation.moves,
        )

    def _turn(self, situation: Situation, suits: bool) -> dict[Move, float]:
        row, column = row_of(situation.cards), self._upcards.column_of(situation.upcards)
        blackjack = self._blackjack.item(row, column)
        reached = self._reached(blackjack)
        values = {}
        for move in situation.moves:
            if move is Move.SURRENDER:
                net = self._surrender_net(situation.bet, blackjack)
            elif move is Move.SPLIT:
                limit = self.rules.max_hands - situation.hands + 1
                net = self._splits[situation.cards[0].value][limit].item(column)
            else:
                net = self._nets[situation.hands > 1][move, situation.doubled].item(row, column)
            if suits and row in self._suited and move is Move.HIT:
                net += gain_from_suits(situation.cards, column, self._suited[row], self.rules)
            values[move] = net / reached
        return values

    def _reached(self, blackjack: _Chance) -> _Chance | float:
        """Return the chance that a turn is reached, given the chance of a dealer blackjack."""
        return 1 - blackjack if self._peeks else 1

    def _surrender_net(self, bet: int, blackjack: _Chance) -> _Chance:
        return self._return(Outcome.SURRENDER, bet) * (1 - blackjack) - self._reached(blackjack)

    def _offers(self, situation: Situation) -> dict[Move, float]:
        bet, hand, upcards = situation.bet, situation.hand, situation.upcards
        blackjack, declined = (
            self._chance_of_blackjack(hand, upcards),
            self._declined(hand, upcards),
        )
        insurance = full_insurance(bet) / bet * (blackjack * (INSURANCE_PAYS + 1) - 1)
        values = {
            Move.DECLINE: declined,
            Move.INSURE: declined + insurance,
            Move.EVEN_MONEY: self._return(Outcome.EVEN_MONEY, bet) - 1,
            Move.SURRENDER: self._return(Outcome.SURRENDER, bet) - 1,
        }
        return {move: values[move] for move in situation.moves}

    def _declined(self, hand: Hand, upcards: tuple[Card, ...]) -> float:
        """Return a starting hand's expected net before the peek, if every offer is declined."""
        blackjack = self._chance_of_blackjack(hand, upcards)
        if hand.is_blackjack or blackjack == 1:
            alone = return_of(hand, DEALER_BUST, self.rules) - 1
            matched = return_of(hand, DEALER_BLACKJACK, self.rules) - 1
            return (1 - blackjack) * alone + blackjack * matched
        turn = situation_of(hand, upcards, 1, game_of(self.rules).legal_moves(hand, 1, self.rules))
        best = max(self._turn(turn, suits=False).values())
        return best * (1 - blackjack) - blackjack if self._peeks else best

    def _dealt(self, hand: Hand, upcards: tuple[Card, ...]) -> float:
        if upcards and (offers := game_of(self.rules).offers(hand, upcards[0], self.rules)):
            return max(self._offers(situation_of(hand, upcards, 1, offers)).values())
        return self._declined(hand, upcards)

    def _chance_of_blackjack(self, hand: Hand, upcards: tuple[Card, ...]) -> float:
        return self._blackjack.item(row_of(hand.cards), self._upcards.column_of(upcards))

    def _return(self, outcome: Outcome, bet: int) -> float:
        return game_of(self.rules).payout(outcome, bet, self.rules) / bet


def solve(rules: Rules) -> Solution:
    # The matrices are small: more threads would only take cores from the tables.
    with threadpool_limits(1, user_api="blas"):
        unsplit, split = best_plays(rules)
        pairs = CARDS if rules.max_hands > 1 else ()
        splits = {card.value: split_nets(card, split, rules) for card in pairs}
    return Solution(rules, (unsplit.nets, split.nets), splits)


def odds_key(rules: Rules) -> Hashable:
    """Return a cache key that is equal for any rules with the same solution.

    The insurance rule is left out, since from a full shoe insurance is never worth taking.
    """
    return (
        rules.game,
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


@lru_cache(maxsize=8)  # Shared, since a copy would be a quarter of a solution's memory.
def _blackjack_chances(upcards: Upcards, *shoe: int) -> Floats:
    """Return the chance of a dealer blackjack, indexed [hand, upcards], for these card counts."""
    return upcards.blackjack(shoes_without(np.arange(BUST), np.array([shoe])))[:, 0]
