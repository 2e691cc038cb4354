"""Do the table and the solver agree?

Usage: python -m benchmarks.odds_agreement [ROUNDS [RULE SET...]]
"""

import sys
import time

from core.game.rules import Rules
from core.odds.simulation import simulate
from core.odds.solver import solve
from core.odds.strategies import STRATEGIES

RULE_SETS = {
    "default": {},
    "generous single deck": {
        "decks": 1,
        "blackjack_pays": "2:1",
        "resplit_aces": True,
        "hit_split_aces": True,
        "surrender": "early",
        "charlie": 5,
    },
    "European eight decks": {
        "decks": 8,
        "dealer_hits_soft_17": True,
        "blackjack_pays": "7:5",
        "hole_card": "european",
        "double_on": "9-11",
        "max_hands": 3,
        "resplit_aces": True,
        "charlie": 6,
    },
    "mean double deck": {
        "decks": 2,
        "dealer_hits_soft_17": True,
        "blackjack_pays": "6:5",
        "double_on": "10-11",
        "double_after_split": False,
        "max_hands": 2,
        "surrender": "none",
        "insurance": False,
        "side_bets": [],
        "min_bet": 7,
        "max_bet": 33,
    },
    **{game: {"game": game} for game in ("spanish-21", "double-exposure", "pontoon")},
}


def main(rounds=10_000_000, *names):
    if unknown := set(names) - RULE_SETS.keys():
        sys.exit(f"No rule set is called {unknown.pop()}. There are: {', '.join(RULE_SETS)}")
    worst, rounds = 0, int(rounds)
    for seed, (name, changes) in enumerate(RULE_SETS.items()):
        if names and name not in names:
            continue
        rules = Rules(penetration=0, **changes)
        exact = solve(rules).house_edge
        started = time.perf_counter()
        tally = simulate(rules, STRATEGIES["basic"], rounds, seed)
        speed = rounds / (time.perf_counter() - started)
        gap = (tally.house_edge - exact) / tally.standard_error
        worst = max(worst, abs(gap))
        print(
            f"{name}: solver {exact:.4%}, table {tally.house_edge:.4%} ± {tally.standard_error:.4%}"
            f" over {rounds:,} rounds, {gap:+.2f} standard errors, {speed:,.0f} rounds/s",
            flush=True,
        )
    return worst <= 3


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
