"""The outside figures, each file with its credit, and how far the solver is from them."""

import json
from functools import cache
from pathlib import Path

from core.game.cards import PACK
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, Situation
from core.game.rules import Rules
from core.odds.solver import solve

LETTERS = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}

solved = cache(solve)


def reference(name):
    return json.loads((Path(__file__).parent / "reference" / f"{name}.json").read_text())


def turn(ranks, upcard, rules, hands=1, bet=100):
    hand = Hand(tuple(PACK[rank + "S"] for rank in ranks), bet, from_split=hands > 1)
    return Situation(
        hand.cards, PACK[upcard + "S"], bet, hands, game_of(rules).legal_moves(hand, hands, rules)
    )


def offer(ranks, upcard, rules, bet=100):
    hand, shown = Hand(tuple(PACK[rank + "S"] for rank in ranks), bet), PACK[upcard + "S"]
    return Situation(hand.cards, shown, bet, 1, game_of(rules).offers(hand, shown, rules))


def edge_error(case):
    """In percentage points."""
    return abs(100 * solved(Rules(**case["rules"])).house_edge - case["house_edge_percent"])


def value_error(case):
    rules = Rules(**case["rules"])
    values = solved(rules).values(turn(case["player"], case["dealer_up"], rules))
    assert values.keys() == case["ev"].keys()
    assert next(iter(values)) == case["best"]
    return max(abs(values[move] - value) for move, value in case["ev"].items())


def first_moves(case):
    """In the form of a reference chart."""
    rules = Rules(**case["rules"])
    situations = {
        ranks: [turn(ranks, upcard, rules) for upcard in "23456789TA"] for ranks in case["chart"]
    }
    return {
        ranks: "".join(LETTERS[solved(rules).best(s)] if s.moves else "S" for s in row)
        for ranks, row in situations.items()
    }
