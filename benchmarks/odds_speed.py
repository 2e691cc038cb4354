"""The CPU time and memory of a solve and of a hint. Usage: python -m benchmarks.odds_speed"""

import statistics
import sys
import time
import timeit

from core.chat.text.locale import ENGLISH
from core.chat.views.hint import hint_blocks
from core.game.rules import Rules
from core.odds.solver import solve
from tests.core.odds.figures import offer, turn

HEAVIEST = Rules(dealer_hits_soft_17=True, resplit_aces=True, hit_split_aces=True)
LARGEST = Rules(game="double-exposure", max_hands=4, resplit_aces=True, hit_split_aces=True)
SOLVES = {
    "default rules": (Rules(), 0.7),
    "aces hit and resplit": (HEAVIEST, 0.7),
    **{game: (Rules(game=game), 1.5) for game in ("spanish-21", "double-exposure", "pontoon")},
    "the largest": (LARGEST, 1.5),
}


def solve_seconds(rules):
    started = time.process_time()
    solve(rules)
    return time.process_time() - started


def hint_seconds(solution, situation):
    calls = 1000
    return (
        timeit.timeit(
            lambda: hint_blocks(solution, situation, ENGLISH), timer=time.process_time, number=calls
        )
        / calls
    )


def main():
    is_met = True
    for name, (rules, target) in SOLVES.items():
        seconds = [solve_seconds(rules) for _ in range(11)]
        is_met &= max(seconds) <= target
        print(f"Solve, {name}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f}")

    for name, rules in (("classic", HEAVIEST), ("the largest", LARGEST)):
        print(f"A solution, {name}: {sys.getsizeof(solve(rules)) / 1e6:.1f} MB")

    solution = solve(HEAVIEST)
    on_turn = hint_seconds(solution, turn("88", "A", HEAVIEST))
    on_offer = hint_seconds(solution, offer("88", "A", HEAVIEST))
    to_double = hint_seconds(solution, turn("65", "6", HEAVIEST))
    print(f"Hint: {on_turn * 1e6:.0f} µs on a turn, {on_offer * 1e6:.0f} µs on an offer")
    print(f"Hint that advises a double: {to_double * 1e6:.0f} µs")
    return is_met and max(on_turn, on_offer, to_double) < 0.001


if __name__ == "__main__":
    sys.exit(not main())
