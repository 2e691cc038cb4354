"""Makes a day's puzzle: five decisions from easy to hard, none of which was asked lately."""

from collections.abc import Sequence
from random import Random

from core.game.moves import Situation
from core.odds.positions import Difficulty, Position, Positions, lead_of, positions_of
from core.odds.solver import Solution

DECISIONS = 5
FRESH_DAYS = 90
"""For how many days a position is not asked again, as far as the game has enough of them."""
_PLAIN = Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD


def make_puzzle(solution: Solution, recent: Sequence[Position], random: Random) -> list[Situation]:
    """Return three plain decisions and then two tricky ones, each part with its clearest first.

    `recent` has the positions of the last `FRESH_DAYS` days' puzzles, oldest first.
    """
    positions, chosen = positions_of(solution), list[Position]()
    for difficulty in *_PLAIN, Difficulty.TRICKY, Difficulty.TRICKY:
        chosen.append(_next(positions, difficulty, recent, chosen, random))
    dealt = [positions.deal(each, random) for each in chosen]
    parts = dealt[: len(_PLAIN)], dealt[len(_PLAIN) :]
    return [each for part in parts for each in sorted(part, key=lambda it: -lead_of(solution, it))]


def _next(
    positions: Positions,
    difficulty: Difficulty,
    recent: Sequence[Position],
    today: Sequence[Position],
    random: Random,
) -> Position:
    """Return a fresh position of that difficulty or, once those are spent, the best substitute."""
    substitutes = _PLAIN if difficulty in _PLAIN else (difficulty,)
    for difficulties in (difficulty,), substitutes:
        if fresh := positions.draw(difficulties, random, avoid=[*recent, *today], unlike=today):
            return fresh
    newest_first = dict.fromkeys(reversed([*recent, *today]))
    return next(
        each for each in reversed(newest_first) if positions.difficulty_of(each) in substitutes
    )
