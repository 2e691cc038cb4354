"""Computer players. They see what a person sees, and act within the commit that reaches them."""

from collections.abc import Callable, Iterator

from core.game.actions import PlaceBet, Play
from core.game.bets import Amounts
from core.game.events import Event
from core.game.round import Round, Spot
from core.game.rules import MAX_BET, Rules
from core.game.seats import is_bot, parse_bot_id
from core.game.table import Table
from core.odds.solver import Solution
from core.odds.strategies import STRATEGIES

SolutionFor = Callable[[Rules], Solution | None]


def bot_to_move(round_: Round) -> Spot | None:
    return next((spot for spot in round_.waiting_for() if is_bot(spot.player)), None)


def let_bots_act(table: Table, now: float, solution_for: SolutionFor) -> Iterator[Event]:
    """Make every move and bet that is due from a bot, and yield the events.

    If the rules are not solved yet, a bot keeps its turn, since no action waits for a solve.
    """
    state = table.state
    while round_ := state.live_round:
        if not ((spot := bot_to_move(round_)) and (solution := solution_for(round_.rules))):
            return
        strategy = STRATEGIES[parse_bot_id(spot.player)[0]]
        move = strategy.move(round_.situation(spot, MAX_BET), solution)
        yield from table.apply(Play(spot.player, move), now, MAX_BET)
    for seat in state.seats:
        if is_bot(seat.player) and not (seat.bet or state.reserved_for):
            strategy = STRATEGIES[parse_bot_id(seat.player)[0]]
            amounts = Amounts(strategy.bet(table.shoe_view(), state.rules))
            yield from table.apply(PlaceBet(seat.player, amounts), now, MAX_BET)
