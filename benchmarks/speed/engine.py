"""Rounds a second on one core, against PyPI's blackjack21.

Both play six decks by one look-up table: the best move for the cards held and the upcard.
"""

import time
from functools import cache

import blackjack21

from core.game.cards import PACK
from core.game.moves import Move, Situation
from core.game.rules import Rules
from core.odds.simulation import new_table, play_round
from core.odds.solver import solve
from core.odds.strategies import Strategy, flat_bet

TURNS = 5
ROUNDS_A_TURN = 10_000
BET = 10
_CARDS = {card.value: card for card in PACK.values()}
_ACTIONS = {Move(action.value): action for action in blackjack21.Action}


async def measure(report, size):
    rules, rounds = Rules(insurance=False), round(ROUNDS_A_TURN * size)
    solution = solve(rules)

    @cache
    def best(values, upcard, moves):
        cards = tuple(_CARDS[value] for value in values)
        return solution.best(Situation(cards, _CARDS[upcard], BET, 1, moves))

    seconds = {_upcard(rules, best): 0, _blackjack21(rules, best): 0}
    for turn in range(1 + TURNS):
        for play in seconds:
            started = time.process_time()
            for _ in range(rounds):
                play()
            if turn:  # The first fills the look-up table.
                seconds[play] += time.process_time() - started
    ours, theirs = (TURNS * rounds / each for each in seconds.values())
    figures = f"{ours:,.0f} against {theirs:,.0f}, {ours / theirs:.2f}×"
    report.target("Rounds a second", figures, "at least 0.75×", ours >= 0.75 * theirs)


def _upcard(rules, best):
    def move(situation, _):
        values = tuple(sorted([card.value for card in situation.cards]))
        return best(values, situation.upcard.value, situation.moves)

    table, strategy = new_table(rules, 0), Strategy(flat_bet, move)
    return lambda: play_round(table, BET, strategy, None)


def _blackjack21(rules, best):
    deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS, count=rules.decks)
    reshuffle = blackjack21.shoe_reset_hook(deck, rules.penetration)
    table = blackjack21.Table([("p1", BET)], deck, on_round_reset=reshuffle)
    methods = table.hit, table.stand, table.double_down, table.split, table.surrender
    make = dict(zip(Move, methods, strict=False))

    @cache
    def moves_of(actions):
        return tuple(move for move, action in _ACTIONS.items() if action in actions)

    def play():
        table.start_game()
        while actions := table.available_actions():
            # Its aces count 11.
            values = tuple(sorted([card.value % 11 or 1 for card in table.current_hand]))
            make[best(values, table.dealer.hand[0].value % 11 or 1, moves_of(actions))]()

    return play
