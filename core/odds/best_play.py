"""The best play of every hand from a full shoe, found from 21 downwards."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.game.hand import Hand
from core.game.moves import Move, legal_moves
from core.game.rules import Rules
from core.odds.arrays import to_keep
from core.odds.hands import BUST, HANDS, KINDS, LENGTHS, Floats, shoe_of
from core.odds.outlook import Choice, Outlook
from core.odds.payoffs import Payoffs, payoffs_of

Flags = NDArray[np.bool_]

_FIRST_MOVES = [Choice(Move.STAND), Choice(Move.HIT), Choice(Move.DOUBLE)]
_CHOICES = [*_FIRST_MOVES, *(Choice(move, True) for move in (Move.STAND, Move.HIT, Move.RESCUE))]
_, _EXAMPLES, _PLACES = np.unique(KINDS, return_index=True, return_inverse=True)


@dataclass(frozen=True)
class BestPlay:
    """Its arrays run [hand, upcards]."""

    nets: dict[tuple[Move, bool], Floats]
    plan: dict[Choice, Flags]
    """Where each is best, for hands of three cards or more. The rest stand."""
    payoffs: Payoffs


def best_first(values: dict[Move, float]) -> dict[Move, float]:
    """Ties keep their order, whatever the noise: to double after a hit can be as good as now."""
    return dict(sorted(values.items(), key=lambda item: -round(item[1], 11)))


def best_plays(rules: Rules) -> tuple[BestPlay, BestPlay]:
    """Of unsplit hands, and of split ones. They differ if only the former may double late."""
    outlook = Outlook(np.arange(BUST), shoe_of(rules)[None], payoffs_of(rules), rules)
    unsplit, split = _legal(rules, hands=1), _legal(rules, hands=2)
    play = _best_play(outlook, unsplit)
    is_same = all(np.array_equal(unsplit[choice], split[choice]) for choice in _CHOICES)
    return play, play if is_same else _best_play(outlook, split)


def _legal(rules: Rules, hands: int) -> dict[Choice, Flags]:
    """Which hands of three cards or more have each choice."""
    moves = [
        [
            legal_moves(Hand(HANDS[row].cards, 0, hands > 1, ending), hands, rules)
            for row in _EXAMPLES
        ]
        for ending in (None, "doubled")
    ]
    return {
        choice: np.array([choice.move in each for each in moves[choice.doubled]])[_PLACES]
        & (LENGTHS > 2)
        for choice in _CHOICES
    }


def _best_play(outlook: Outlook, legal: dict[Choice, Flags]) -> BestPlay:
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
