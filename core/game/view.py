"""A table as anyone may see it: no hole card, no order of the shoe, no live seed."""

from typing import Literal, NamedTuple

from core.game.actions import Decision
from core.game.bets import Bet
from core.game.choices import Move
from core.game.hand import Hand
from core.game.log import Absence, Settled
from core.game.round import Round
from core.game.rules import Rules
from core.game.state import TableState


class SeatView(NamedTuple):
    player: str
    bet: Bet | None


class SpotView(NamedTuple):
    player: str
    hands: tuple[Hand, ...]
    insurance: int
    absence: Absence | None
    moves: tuple[Move, ...]
    """Empty unless the round is waiting for this player."""
    settled: tuple[Settled, ...]

    @property
    def net(self) -> int:
        return sum(settled.net for settled in self.settled)


class RoundView(NamedTuple):
    rules: Rules
    former_rules: Rules | None
    phase: Literal["offers", "turns", "over"]
    dealer: Hand
    has_hole: bool
    """Those of the dealer's first two cards that `dealer` lacks lie face down."""
    spots: tuple[SpotView, ...]
    hand_index: int
    """Which of its hands the first spot that has moves is playing."""
    shoe: str
    contribution: str | None


class Commitments(NamedTuple):
    """Of the shoe that deals next, or is dealing, and of the one after it."""

    number: int
    current: str
    following: str
    contribution: str | None
    """None until the shoe is shuffled."""


class TableView(NamedTuple):
    rules: Rules
    former_rules: Rules | None
    is_closed: bool
    seats: tuple[SeatView, ...]
    round_number: int
    round: RoundView | None
    decision: Decision
    deadline: float | None
    nudged: bool
    commitments: Commitments


def view_of(state: TableState) -> TableView:
    shoe = state.shoe
    return TableView(
        rules=state.rules,
        former_rules=state.former_rules,
        is_closed=state.is_closed,
        seats=tuple([SeatView(seat.player, seat.bet) for seat in state.seats]),
        round_number=state.round_number,
        round=view_of_round(state.round) if state.round else None,
        decision=state.decision,
        deadline=state.deadline,
        nudged=state.nudged,
        commitments=Commitments(
            shoe.number,
            shoe.commitment,
            shoe.next_commitment(state.rules),
            shoe.contribution if shoe.order else None,
        ),
    )


def view_of_round(round_: Round) -> RoundView:
    moves = {spot.seat: round_.moves(spot) for spot in round_.waiting_for()}
    settled = [entry for entry in round_.log if type(entry) is Settled]
    spots = [
        SpotView(
            player=spot.player,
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
        hand_index=round_.hand_index,
        shoe=round_.shoe,
        contribution=round_.contribution,
    )
