"""Estimates a strategy's house edge by playing many rounds at a real `Table`, on all cores.

The rounds are split into batches, each with its own table and its own random stream from the seed.
The tallies are integers, so the result does not depend on the number of cores or on the order in
which batches finish.
"""

import signal
from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import lru_cache, partial
from math import sqrt
from multiprocessing import Pool
from operator import add

import numpy as np

from core.game.actions import PlaceBet, Play
from core.game.bets import Amounts
from core.game.rules import Rules
from core.game.shuffle import SEED_BYTES
from core.game.state import TableState
from core.game.table import Table
from core.odds.hands import WHOLE_BET
from core.odds.solver import Solution, solve
from core.odds.strategies import Strategy

BATCH_ROUNDS = 2_500
_PLAYER = "p1"
_FUNDS = 1 << 60
_solve_once = lru_cache(maxsize=1)(solve)


@dataclass(slots=True)
class Tally:
    """Running sums of each round's initial bet and the player's net, for the edge and its error."""

    rounds: int = 0
    bet: int = 0
    net: int = 0
    bet_squared: int = 0
    net_squared: int = 0
    bet_by_net: int = 0

    def record(self, bet: int, net: int) -> None:
        self.rounds += 1
        self.bet += bet
        self.net += net
        self.bet_squared += bet * bet
        self.net_squared += net * net
        self.bet_by_net += bet * net

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, astuple(self), astuple(other)))

    @property
    def house_edge(self) -> float:
        """The house's winnings as a share of the sum of the initial bets."""
        return -self.net / self.bet

    @property
    def standard_error(self) -> float:
        """The standard error of `house_edge`, as a ratio of two sums since the bets may vary."""
        scatter = (
            self.net_squared * self.bet**2
            - 2 * self.bet_by_net * self.bet * self.net
            + self.bet_squared * self.net**2
        )
        return sqrt(scatter * self.rounds / (self.rounds - 1)) / self.bet**2


class QuickCards:
    """A fast, seeded `CardSource` for simulations. Its shuffles cannot be verified."""

    def __init__(self, *seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def new_seed(self) -> str:
        return "00" * SEED_BYTES

    def shuffle(self, cards: str, seed: str, contribution: str, refill: int) -> str:
        two_letters = np.frombuffer(cards.encode(), dtype=np.uint16)
        return two_letters[self._random.permutation(len(two_letters))].tobytes().decode()


def new_table(rules: Rules, *seed: int) -> Table:
    cards = QuickCards(*seed)
    return Table(TableState.new("simulation", rules, cards), cards)


def play_round(table: Table, bet: int, strategy: Strategy, solution: Solution) -> int:
    """Play one round for a lone player with unlimited chips, and return the player's net."""
    net_before = table.state.sitting.nets.get(_PLAYER, 0)
    table.apply(PlaceBet(_PLAYER, Amounts(bet)), 0, _FUNDS)
    while situation := table.situation(_PLAYER, _FUNDS):
        table.apply(Play(_PLAYER, strategy.move(situation, solution)), 0, _FUNDS)
    return table.state.sitting.nets[_PLAYER] - net_before


def simulate(
    rules: Rules,
    strategy: Strategy,
    rounds: int,
    seed: int,
    on_progress: Callable[[int], None] = lambda rounds_played: None,
    cores: int | None = None,
) -> Tally:
    # The same spread of bets, in chips small enough that no payout is rounded.
    limits = {"min_bet": rules.min_bet * WHOLE_BET, "max_bet": rules.max_bet * WHOLE_BET}
    play_batch = partial(_play_batch, rules.model_copy(update=limits), strategy, rounds, seed)
    tally = Tally()
    # Ctrl-C is left to this process, which ends the workers as it leaves the block.
    with Pool(cores, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        for batch in pool.imap_unordered(play_batch, range(0, rounds, BATCH_ROUNDS)):
            tally += batch
            on_progress(tally.rounds)
    return tally


def _play_batch(rules: Rules, strategy: Strategy, rounds: int, seed: int, first: int) -> Tally:
    table, solution, tally = new_table(rules, seed, first), _solve_once(rules), Tally()
    for _ in range(min(BATCH_ROUNDS, rounds - first)):
        bet = strategy.bet(table.shoe_view(), rules)
        tally.record(bet, play_round(table, bet, strategy, solution))
    return tally
