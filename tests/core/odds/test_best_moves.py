"""The cache of best moves never answers for another decision."""

import weakref

import pytest

from core.game.cards import parse_cards
from core.game.games import GAMES, game_of
from core.game.hand import Hand
from core.game.moves import Move, situation_of
from core.game.rules import Rules
from core.odds import solver
from core.odds.simulation import new_table, play_round
from core.odds.strategies import Strategy, flat_bet
from tests.core.odds.figures import solved, turn


def checked_move(situation, solution):
    move = solution.best(situation)
    assert move is next(iter(solution.values(situation))), situation
    return move


@pytest.mark.parametrize("game", GAMES)
def test_in_play_the_best_move_is_the_one_of_most_value(game):
    rules = Rules(game=game, min_bet=1)
    table, strategy = new_table(rules, 0), Strategy(flat_bet, checked_move)
    for bet in (1, 10) * 1500:
        play_round(table, bet, strategy, solved(rules))


def test_suits_count_where_a_bonus_is_in_reach():
    rules = Rules(game="spanish-21")

    def best(cards):
        hand = Hand(parse_cards(cards), 100)
        moves = game_of(rules).legal_moves(hand, 1, rules)
        return solved(rules).best(situation_of(hand, parse_cards("4D"), 1, moves))

    assert (best("7S 8S"), best("7S 8H")) == (Move.HIT, Move.STAND)


def test_each_set_of_rules_has_its_own_moves():
    both = Rules(), Rules(dealer_hits_soft_17=True)
    assert [solved(rules).best(turn("74", "A", rules)) for rules in both] == ["hit", "double"]


def test_the_cache_is_bounded_and_keeps_no_solution_in_memory(monkeypatch):
    monkeypatch.setattr(solver, "MOST_CACHED_MOVES", 3)
    solution = solver.solve(rules := Rules(max_hands=1))
    for bet in range(1, 10):
        solution.best(turn("T6", "T", rules, bet=bet))
        assert len(solver._best_moves) <= 3
    reference = weakref.ref(solution)
    del solution
    assert reference() is None
