"""The solver against every outside figure. Usage: python -m benchmarks.odds_references"""

import sys
from fractions import Fraction

from core.game.rules import Rules
from core.game.side_bets import SideBet
from core.odds.side_bets import insurance_edge, side_bet_edge
from tests.core.odds import figures, variants
from tests.core.odds.figures import reference


def house_edges():
    errors = [figures.edge_error(case) for case in reference("house_edges")["cases"]]
    print(f"House edges: {len(errors)} rule sets, at most {max(errors):.5f} points off")
    return max(errors) <= 0.001


def move_values():
    errors = [figures.value_error(case) for case in reference("decision_evs")["cases"]]
    print(f"Values of moves: {len(errors)} hands, at most {max(errors):.7f} bets off")
    return max(errors) <= 0.0001


def charts():
    same = [figures.first_moves(c) == c["chart"] for c in reference("basic_strategy")["charts"]]
    print(f"Charts: {sum(same)} of {len(same)} the same in every cell")
    return all(same)


def other_games():
    def errors(error, cases):
        return [error(game, case) for game, its in variants.GAMES.items() for case in its[cases]]

    edges = errors(variants.edge_error, "house_edges")
    values = errors(variants.value_error, "decisions")
    print(f"Other games: {len(edges)} house edges, at most {max(edges):.5f} points off")
    print(f"Other games: {len(values)} hands, at most {max(values):.7f} bets off")
    is_met = max(edges) <= 0.001 and max(values) <= 0.0001
    for game, names in variants.CHARTS.items():
        for name in names:
            compared, differences = variants.chart_differences(game, name)
            print(f"Chart of {game} {name}: of {compared} cells, these differ: {differences}")
            is_met &= differences == variants.EXPLAINED.get(name, {})
    return is_met


def side_bets():
    edges = {
        "pair": lambda decks: side_bet_edge(SideBet.PAIRS, decks),
        "twenty_one_plus_three": lambda decks: side_bet_edge(SideBet.TWENTY_ONE_PLUS_THREE, decks),
        "insurance": lambda decks: insurance_edge(Rules(decks=decks)),
    }
    same = [
        edge(row["decks"]) == Fraction(row["house_edge_fraction"])
        for name, edge in edges.items()
        for row in reference("side_bets")[name]
    ]
    print(f"Side bets and insurance: {sum(same)} of {len(same)} the same fraction")
    return all(same)


if __name__ == "__main__":
    results = [check() for check in (house_edges, move_values, charts, other_games, side_bets)]
    sys.exit(not all(results))
