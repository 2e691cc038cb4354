"""The computer players' strategies. They use only what a person at the table could see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from core.game.games import game_of
from core.game.moves import Move, Situation
from core.game.rules import Rules
from core.game.shoe import ShoeView
from core.odds.counting import true_count
from core.odds.solver import Solution

_MOST_UNITS = 12
_UNITS_PER_COUNT = 3


@dataclass(frozen=True)
class Strategy:
    """How a computer player sizes its bets and chooses its moves."""

    bet: Callable[[ShoeView, Rules], int]
    move: Callable[[Situation, Solution], Move]


def flat_bet(_shoe: ShoeView, rules: Rules) -> int:
    return rules.min_bet


def counted_bet(shoe: ShoeView, rules: Rules) -> int:
    """Bet the minimum, or 3, 6, 9 or 12 times that at a true count of +1, +2, +3 or +4 and up."""
    if not game_of(rules).is_counted:
        return flat_bet(shoe, rules)
    units = min(max(1, _UNITS_PER_COUNT * int(true_count(shoe))), _MOST_UNITS)
    return min(units * rules.min_bet, rules.max_bet)


def best_move(situation: Situation, solution: Solution) -> Move:
    return solution.best(situation)


STRATEGIES: Mapping[str, Strategy] = {
    "basic": Strategy(flat_bet, best_move),
    "counter": Strategy(counted_bet, best_move),
}


def strategies_for(rules: Rules) -> list[str]:
    """Return the names of the strategies that apply to this game. Counting does not suit all."""
    is_counted = game_of(rules).is_counted
    return [name for name, each in STRATEGIES.items() if is_counted or each.bet is not counted_bet]
