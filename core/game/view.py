"""A table as anyone may see it: no hole card, no order of the shoe, no live seed."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Literal

from core.game.actions import Decision
from core.game.bets import Bet
from core.game.hand import Hand
from core.game.log import Absence, Settled
from core.game.moves import Move
from core.game.round import Round
from core.game.rules import Rules
from core.game.sitting import Sitting
from core.game.state import TableState


@dataclass(slots=True)
class SeatView:
    player: str
    bet: Bet | None
    """The player's bet for the next deal."""
    last_bet: Bet | None
    """The bet that the player was last dealt in with."""


@dataclass(slots=True)
class SpotView:
    """One player's part in a round."""

    player: str
    bet: Bet
    hands: tuple[Hand, ...]
    insurance: int
    absence: Absence | None
    moves: tuple[Move, ...]
    """Empty unless the round is waiting for this player."""
    settled: tuple[Settled, ...]

    @property
    def net(self) -> int:
        return sum(settled.net for settled in self.settled)


@dataclass(slots=True)
class RoundView:
    rules: Rules
    former_rules: Rules | None
    """The rules before a change that this round announces."""
    phase: Literal["offers", "turns", "over"]
    dealer: Hand
    """The dealer's face-up cards."""
    has_hole: bool
    """True while one or both of the dealer's first two cards lie face down."""
    spots: tuple[SpotView, ...]
    shoe: str
    """The commitment of the shoe that dealt the round."""
    contribution: str | None
    """The players' input to the shuffle, if this round opened its shoe."""


@dataclass(slots=True)
class Commitments:
    """The hashes that fix the seeds of the current shoe and of the shoe after it."""

    number: int
    current: str
    following: str
    contribution: str | None
    """The players' input to the current shoe's shuffle. None until the shoe is shuffled."""
    retires_first: Literal["no", "maybe", "yes"]
    """Whether the current shoe retires before the next deal, which may depend on how many bet."""


@dataclass(slots=True)
class TableView:
    """A snapshot of a table with no secrets in it, from which its message is rendered."""

    rules: Rules
    former_rules: Rules | None
    """The rules before a change that the next deal brings in."""
    is_closed: bool
    seats: tuple[SeatView, ...]
    round_number: int
    round: RoundView | None
    """The round in play, or one that has just ended. None while bets are taken."""
    last_round: RoundView | None
    """The previous result, which stays on show while bets are taken."""
    decision: Decision
    deadline: float | None
    """When the betting, the offers or the next turn times out. None if no countdown runs."""
    commitments: Commitments
    decks_left: float
    """The cards that are still in the shoe, in decks."""
    moves: frozenset[Move]
    """The moves that some player may make now."""
    hands_to_play: Mapping[str, int]
    """For each player who has a decision to come, the index of the hand that it is for."""
    nudged: Sequence[str]
    """The players who have used half the time for their decision."""
    sat_out: Sequence[str]
    """The seated players who made no bet on the last deal."""
    called: Sequence[str]
    """The players who have been seated from the waiting list, and have not bet yet."""
    waiting_list: Sequence[str]
    sitting: Sitting
    reserved_for: str
    """The name of the heat that the table is kept for, if any."""
    active_at: float
    """When a player last acted."""


def view_of(state: TableState) -> TableView:
    shoe, live, sitting = state.shoe, state.live_round, state.sitting
    round_ = view_of_round(state.round) if state.round else None
    return TableView(
        rules=state.rules,
        former_rules=state.former_rules,
        is_closed=state.is_closed,
        seats=tuple([SeatView(seat.player, seat.bet, seat.last_bet) for seat in state.seats]),
        round_number=state.round_number,
        round=round_,
        last_round=view_of_round(state.last_round) if state.last_round else None,
        decision=state.decision,
        deadline=state.deadline,
        commitments=Commitments(
            shoe.number,
            shoe.commitment,
            shoe.next_commitment(state.rules),
            shoe.contribution if shoe.order else None,
            _retires_first(state),
        ),
        decks_left=shoe.decks * max(0, 1 - shoe.dealt / shoe.size),
        moves=frozenset([move for spot in round_.spots for move in spot.moves] if round_ else ()),
        hands_to_play=_hands_to_play(live) if live else {},
        nudged=_nudged(state, live) if live else [],
        sat_out=[seat.player for seat in state.seats if seat.sat_out],
        called=[seat.player for seat in state.seats if seat.is_called],
        waiting_list=[waiter.player for waiter in state.waiting_list],
        sitting=replace(sitting, nets=dict(sitting.nets), heat=deepcopy(sitting.heat)),
        reserved_for=state.reserved_for,
        active_at=state.active_at,
    )


def view_of_round(round_: Round) -> RoundView:
    moves = {spot.seat: round_.moves(spot) for spot in round_.waiting_for()}
    settled = [entry for entry in round_.log if type(entry) is Settled]
    spots = [
        SpotView(
            player=spot.player,
            bet=spot.bet,
            hands=tuple(spot.hands),
            insurance=spot.insurance,
            absence=spot.absence,
            moves=moves.get(spot.seat, ()),
            settled=tuple([entry for entry in settled if entry.seat == spot.seat]),
        )
        for spot in round_.spots
    ]
    return RoundView(
        rules=round_.rules,
        former_rules=round_.former_rules,
        phase=round_.phase,
        dealer=round_.dealer,
        has_hole=round_.hole is not None,
        spots=tuple(spots),
        shoe=round_.shoe,
        contribution=round_.contribution,
    )


def _hands_to_play(round_: Round) -> dict[str, int]:
    playing = (spot for spot in round_.spots if not spot.absence and round_.moves(spot))
    return {spot.player: spot.hand_index for spot in playing}


def _nudged(state: TableState, round_: Round) -> list[str]:
    """Return the players to remind at half time. A heat reminds each for one decision only."""
    nudged, heat = [spot.player for spot in round_.spots if spot.nudged], state.live_heat
    now = state.round_number, round_.step
    return [each for each in nudged if heat.first_nudged.get(each) == now] if heat else nudged


def _retires_first(state: TableState) -> Literal["no", "maybe", "yes"]:
    shoe, rules = state.shoe, state.rules
    if not shoe.order:
        return "no"
    if shoe.is_spent(rules) or shoe.is_short_for(1):
        return "yes"
    return (
        "maybe" if shoe.is_short_for(len(state.seats) if state.live_heat else rules.seats) else "no"
    )
