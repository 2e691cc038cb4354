"""What else anyone may see of a table. The view's tuples are public, so they cannot grow."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from core.game.choices import Move
from core.game.games import game_of
from core.game.moves import offers_for
from core.game.round import Round
from core.game.sitting import Sitting
from core.game.state import TableState
from core.game.view import RoundView, view_of_round


class Details(NamedTuple):
    last_round: RoundView | None
    moves: frozenset[Move]
    """Those that need a button. While several may press them, they stay the same."""
    hands_to_play: Mapping[str, int]
    """By each player who has a decision to come, which of their hands it is for."""
    nudged: Sequence[str]
    sat_out: Sequence[str]
    called: Sequence[str]
    """Those who have been seated from the waiting list, and have not bet yet."""
    waiting_list: Sequence[str]
    sitting: Sitting
    reserved_for: str
    active_at: float


def details_of(state: TableState) -> Details:
    round_, sitting = state.live_round, state.sitting
    spots = round_.spots if round_ else ()
    return Details(
        last_round=view_of_round(state.last_round) if state.last_round else None,
        moves=_moves(round_) if round_ else frozenset(),
        hands_to_play={
            spot.player: spot.hand_index
            for spot in spots
            if round_ and not spot.absence and round_.moves(spot)
        },
        nudged=_nudged(state, round_) if round_ else [],
        sat_out=[seat.player for seat in state.seats if seat.sat_out],
        called=[seat.player for seat in state.seats if seat.is_called],
        waiting_list=[waiter.player for waiter in state.waiting_list],
        sitting=replace(sitting, nets=dict(sitting.nets), heat=deepcopy(sitting.heat)),
        reserved_for=state.reserved_for,
        active_at=state.active_at,
    )


def _nudged(state: TableState, round_: Round) -> list[str]:
    nudged, heat = [spot.player for spot in round_.spots if spot.nudged], state.live_heat
    now = state.round_number, round_.step
    return [each for each in nudged if heat.first_nudged.get(each) == now] if heat else nudged


def _moves(round_: Round) -> frozenset[Move]:
    rules = round_.rules
    if round_.phase == "offers":
        offers = (offers_for(spot.hands[0], round_.upcard, rules) for spot in round_.spots)
        return frozenset().union(*offers)
    if rules.pace == "together":
        return frozenset(game_of(rules).possible_moves(rules))
    return frozenset(round_.moves(round_.waiting_for()[0]))
