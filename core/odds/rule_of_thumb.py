"""The obvious move: how a casual player plays, which tells a tricky decision from a plain one.

The player splits aces and eights, and doubles a hard 10 or 11 that is above what the dealer shows.
Otherwise they stand from 17, or from 12 against a dealer who is likely to bust, or on whatever
beats a dealer who must stand. They hit a soft hand at least up to 17.
"""

from collections.abc import Mapping

import numpy as np

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move
from core.game.rules import Rules
from core.odds.best_play import Flags
from core.odds.hands import ACE, COUNTS, HARD_TOTALS, TOTALS, Ints
from core.odds.upcards import upcards_of

_EIGHT = 7
_WEAK_TOTALS = {*range(2, 7), *range(12, 17)}


def obvious_moves(rows: Ints, legal: Mapping[Move, Flags], rules: Rules) -> Ints:
    """Return the obvious move's position among the keys of `legal`, indexed [hand, upcards].

    `legal` has, for each move, a mask of the hands in `rows` that may make the move.
    """
    upcards = upcards_of(rules).sets
    totals, is_soft = TOTALS[rows, None], (TOTALS != HARD_TOTALS)[rows, None]
    stands_from = np.array([_stands_from(cards, rules) for cards in upcards])
    shown = np.array([Hand(cards).total.value for cards in upcards])
    is_wanted = {
        Move.SPLIT: COUNTS[rows][:, [ACE, _EIGHT]].any(axis=1, keepdims=True),
        Move.DOUBLE: np.isin(totals, (10, 11)) & (totals > shown),
        Move.STAND: totals >= np.where(is_soft, np.maximum(stands_from, 18), stands_from),
    }
    moves = list(legal)
    obvious = np.full((len(rows), len(upcards)), moves.index(Move.HIT))
    for move in reversed(is_wanted):  # So the first that is wanted and legal prevails.
        if move in legal:
            obvious = np.where(is_wanted[move] & legal[move][:, None], moves.index(move), obvious)
    return obvious


def _stands_from(upcards: tuple[Card, ...], rules: Rules) -> int:
    """Return the least hard total on which the player stands against those cards."""
    dealer = Hand(upcards)
    if len(upcards) == 2 and not game_of(rules).dealer_draws(dealer, rules):
        return dealer.total.value + 1
    return 12 if dealer.total.value in _WEAK_TOTALS and not dealer.total.is_soft else 17
