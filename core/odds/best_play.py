"""Finds the best move for every hand from a full shoe, working from hard 21 downwards."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move
from core.game.rules import Rules
from core.odds.arrays import to_keep
from core.odds.hands import BUST, HANDS, KINDS, LENGTHS, Floats, shoe_of
from core.odds.outlook import Outlook, SolverMove
from core.odds.payoffs import Payoffs, payoffs_of

Flags = NDArray[np.bool_]

_FIRST_MOVES = [SolverMove(Move.STAND), SolverMove(Move.HIT), SolverMove(Move.DOUBLE)]
_CHOICES = [
    *_FIRST_MOVES,
    *(SolverMove(move, True) for move in (Move.STAND, Move.HIT, Move.RESCUE)),
]
_, _EXAMPLES, _PLACES = np.unique(KINDS, return_index=True, return_inverse=True)


@dataclass(frozen=True)
class BestPlay:
    """Each move's value, and the best move, for every hand. Arrays are indexed [hand, upcards]."""

    nets: dict[tuple[Move, bool], Floats]
    plan: dict[SolverMove, Flags]
    """For each move but standing, a mask of the hands of three or more cards where it is best."""
    payoffs: Payoffs


def best_first(values: dict[Move, float]) -> dict[Move, float]:
    """Return the moves sorted by value, best first. Values equal but for float noise keep order.

    Real ties occur: hitting and then doubling can be worth the same as doubling at once.
    """
    return dict(sorted(values.items(), key=lambda item: -round(item[1], 11)))


def best_plays(rules: Rules) -> tuple[BestPlay, BestPlay]:
    """Return the best play for unsplit hands, and the best play for split hands.

    The two differ only if a hand may double on three or more cards, but not after a split.
    """
    outlook = Outlook(np.arange(BUST), shoe_of(rules)[None], payoffs_of(rules), rules)
    unsplit, split = _legal(rules, hands=1), _legal(rules, hands=2)
    play = _best_play(outlook, unsplit)
    is_same = all(np.array_equal(unsplit[choice], split[choice]) for choice in _CHOICES)
    return play, play if is_same else _best_play(outlook, split)


def _legal(rules: Rules, hands: int) -> dict[SolverMove, Flags]:
    """Return, for each move, a mask of the hands of three or more cards that may make it."""
    moves = [
        [
            game_of(rules).legal_moves(Hand(HANDS[row].cards, 0, hands > 1, ending), hands, rules)
            for row in _EXAMPLES
        ]
        for ending in (None, "doubled")
    ]
    return {
        choice: np.array([choice.move in each for each in moves[choice.doubled]])[_PLACES]
        & (LENGTHS > 2)
        for choice in _CHOICES
    }


def _best_play(outlook: Outlook, legal: dict[SolverMove, Flags]) -> BestPlay:
    choices = [choice for choice in _CHOICES if choice in _FIRST_MOVES or legal[choice].any()]
    returns = [standing.copy() for standing in outlook.standing]
    shape = BUST, returns[0].shape[-1]
    nets: dict[tuple[Move, bool], Floats] = {choice: to_keep(shape) for choice in choices}
    plan = {choice: np.zeros(shape, dtype=bool) for choice in choices}
    for rows in outlook.levels:
        for doubled in sorted({choice.doubled for choice in choices}):
            open_ = [choice for choice in choices if choice.doubled == doubled]
            worths = np.array([outlook.worth(choice, rows, returns) for choice in open_])
            may = np.array([legal[choice][rows, None, None] for choice in open_])
            # Standing comes first, so a hand with no move stands.
            best = np.where(may, worths, -np.inf).argmax(axis=0)
            returns[doubled][rows] = np.choose(best, worths)
            for number, choice in enumerate(open_):
                nets[choice][rows] = (worths[number] - outlook.stake(rows, doubled))[:, 0]
                plan[choice][rows] = best[:, 0] == number
    moving = {c: where for c, where in plan.items() if c.move is not Move.STAND and where.any()}
    return BestPlay(nets, moving, outlook.payoffs)
