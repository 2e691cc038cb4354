"""Computes the expected value of each move, for many hands at once.

Values are returns: the chips paid back, stake included, in units of the initial bet. A bust and a
dealer blackjack both return 0, so the chance of each draw needs no adjusting for the peek. Arrays
are indexed [hand, shoe, upcards].
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.game.games import game_of
from core.game.moves import Move
from core.game.rules import Rules
from core.odds.arrays import to_work_in
from core.odds.dealer import finishes
from core.odds.hands import BUST, CARDS, COUNTS, HARD_TOTALS, NEXT, Floats, Ints, distinct
from core.odds.payoffs import Payoffs
from core.odds.upcards import upcards_of

Returns = Sequence[Floats]
"""Two arrays of expected returns: index 0 for hands that are not doubled, and 1 for doubled."""

_VALUES_AT_ONCE = 16_000  # Limits the memory that one batch takes.


class SolverMove(NamedTuple):
    """A move, and whether the hand is already doubled. The key of the solver's arrays."""

    move: Move
    doubled: bool = False
    """True if the hand was doubled before this move."""


def shoes_without(rows: Ints, shoes: Ints) -> Ints:
    """Return each shoe's card counts without each hand's cards, indexed [hand, shoe, card].

    Counts stop at 0, since a refilled shoe can deal a hand that the shoe did not hold.
    """
    left: Ints = np.maximum(shoes - COUNTS[rows, None], 0)
    return left


class Outlook:
    """Computes the expected returns of moves for a set of hands, each dealt from several shoes."""

    def __init__(self, rows: Ints, shoes: Ints, payoffs: Payoffs, rules: Rules) -> None:
        self.payoffs = payoffs
        self._shoes = shoes
        self._upcards = upcards_of(rules)
        self._peeks = game_of(rules).peeks(rules)
        at_once = _VALUES_AT_ONCE // (len(shoes) * len(self._upcards))
        alike = (rows[HARD_TOTALS[rows] == hard] for hard in range(21, 1, -1))
        self.levels = [batch for level in alike for batch in _batches(level, at_once)]
        """The hands, batched by hard total from 21 down, so a draw leads to an earlier batch."""
        shape = BUST + 1, len(shoes), len(self._upcards)
        self.standing = [to_work_in(shape) for _doubled in (False, True)]
        # A hand with one more pair card leaves the same shoe as one more pair card taken out.
        different, places = distinct(shoes_without(rows, shoes).reshape(-1, len(CARDS)))
        self._left = np.zeros(shape[:2], dtype=int)
        """The index of the distinct shoe that remains after each hand, indexed [hand, shoe]."""
        self._left[rows] = places.reshape(len(rows), -1)
        self._no_blackjack = 1 - self._upcards.blackjack(different)
        dealer = finishes(different, rules)
        for batch in _batches(rows, at_once):
            self._stand(batch, dealer[self._left[batch]])

    def worth(self, choice: SolverMove, rows: Ints, returns: Returns) -> Floats:
        """Return the expected return of making this move on each of the hands in `rows`.

        `returns` must already hold the final values of the hands that one more card leads to.
        """
        match choice.move:
            case Move.HIT:
                return self._after_a_card(rows, returns[choice.doubled])
            case Move.DOUBLE:
                return self._after_a_card(rows, returns[True]) - self.stake(rows)
            case Move.RESCUE:
                return self.payoffs.on_rescue * self._no_blackjack[self._left[rows]]
        return self.standing[choice.doubled][rows]

    def stake(self, rows: Ints, doubled: bool = False) -> Floats | int:
        """Return the stake to subtract from a return to get a net.

        A round that the peek ends is excluded: it counts as neither a stake nor a return.
        """
        return (1 + doubled) * (self._no_blackjack[self._left[rows]] if self._peeks else 1)

    def _stand(self, rows: Ints, dealer: Floats) -> None:
        """Fill `standing` with the expected return of standing on each of these hands.

        `dealer` has no chance for a bust, so this starts from the return against a bust and
        subtracts what each of the dealer's endings pays less.
        """
        no_blackjack, on_bust = self._no_blackjack[self._left[rows]], self.payoffs.on_bust[rows]
        taken = (on_bust[..., None] - self.payoffs.on_ending[rows]).transpose(0, 2, 1)
        by_hand = dealer.reshape(len(rows), -1, dealer.shape[-1])
        short = (by_hand @ taken).reshape(*no_blackjack.shape, -1)
        for doubled, standing in enumerate(self.standing):
            standing[rows] = on_bust[:, doubled, None, None] * no_blackjack - short[..., doubled]

    def _after_a_card(self, rows: Ints, returns: Floats) -> Floats:
        chances = self._upcards.next_card(shoes_without(rows, self._shoes))
        average: Floats = np.einsum("hsuc,hcsu->hsu", chances, returns[NEXT[rows]])
        return average


def _batches(rows: Ints, most: int) -> list[Ints]:
    return [rows[start : start + most] for start in range(0, len(rows), most)]
