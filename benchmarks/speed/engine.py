"""Rounds a second on one core: `upcard simulate` beside the release, `Table` beside blackjack21.

The command is timed in CPU, less a run of two rounds, which starts up and solves the rules.
`Table` and PyPI's blackjack21 play six decks by one look-up table: the best move for the cards held
and the upcard.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import blackjack21

from benchmarks.speed.release import TODAY, released_source
from core.game.cards import PACK
from core.game.games import GAMES
from core.game.moves import Move, Situation
from core.game.rules import Rules
from core.odds.simulation import new_table, play_round
from core.odds.solver import solve
from core.odds.strategies import Strategy, flat_bet

TURNS = 5
ROUNDS_A_TURN = 10_000
BET = 10
SIMULATIONS = 3
ROUNDS_A_SIMULATION = 50_000
TARGET = 1.1
# The command starts a worker for each core, and has no option to start fewer.
_ON_ONE_CORE = """
import os
from bot.cli import upcard
os.cpu_count = os.process_cpu_count = lambda: 1
upcard()
"""
_CARDS = {card.value: card for card in PACK.values()}
_ACTIONS = {Move(action.value): action for action in blackjack21.Action}


async def measure(report, size):
    with released_source() as release, tempfile.TemporaryDirectory() as folder:
        for game in GAMES:
            (rules_file := Path(folder, f"{game}.toml")).write_text(f'game = "{game}"')
            _beside_release(report, release, rules_file, max(1, round(SIMULATIONS * size)))
    _beside_blackjack21(report, size)


def _beside_release(report, release, rules_file, simulations):
    seconds = {TODAY: 0, release: 0}
    for source in seconds:  # The first run also compiles the source, which is no part of start-up.
        _simulate(source, rules_file, 2, 0)
    for seed in range(simulations):
        edges = set()
        for source in seconds:
            start_up, _ = _simulate(source, rules_file, 2, seed)
            whole, edge = _simulate(source, rules_file, ROUNDS_A_SIMULATION, seed)
            seconds[source] += whole - start_up
            edges.add(edge)
        assert len(edges) == 1, f"seed {seed} of {rules_file.stem} no longer gives the same result"
    ours, theirs = (simulations * ROUNDS_A_SIMULATION / each for each in seconds.values())
    name = f"simulate, {rules_file.stem}"
    report.target(name, _figures(ours, theirs), f"at least {TARGET}×", ours >= TARGET * theirs)


def _simulate(source, rules_file, rounds, seed):
    """Run the command of that source, and return its CPU seconds and the house edge."""
    options = f"--rounds={rounds}", f"--seed={seed}", f"--rules={rules_file}", "--json"
    before = _cpu_of_children()
    output = subprocess.check_output(
        [sys.executable, "-c", _ON_ONE_CORE, "simulate", *options],
        cwd=source,
        env=os.environ | {"PYTHONPATH": str(source)},
    )
    return _cpu_of_children() - before, json.loads(output)["house_edge_percent"]


def _cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _figures(ours, theirs):
    return f"{ours:,.0f} against {theirs:,.0f}, {ours / theirs:.2f}×"


def _beside_blackjack21(report, size):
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
    report.figure("Table beside blackjack21", _figures(ours, theirs))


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
