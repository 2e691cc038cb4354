"""A tournament's tables: played from stacks, which touch no wallet, stat or board."""

from collections.abc import Sequence
from typing import ClassVar

from core.game.actions import Action, Close, PlaceBet, TakeHint, Tick
from core.game.bets import Bet
from core.game.events import Event, RoundEnded
from core.game.log import Settled
from core.game.refusals import ShortOfChips
from core.game.rules import Rules
from core.game.state import TableState
from core.game.view import SeatView, TableView, view_of
from core.house import refusals
from core.house.servers.calendar import DAY_SECONDS
from core.house.store.changes import Change, SaveRound, Wake
from core.house.tables.admission import check_may_bet
from core.house.tables.policy import Occasion, Sequel
from core.house.tournaments.tournament import tournament_ref

SEALED = Bet(0)
"""Stands in a view for a bet that has been made."""
_ABANDONED_SECONDS = 14 * DAY_SECONDS


class FinalPolicy:
    """A channel's own table, while a heat is played there."""

    shortage: ClassVar[type[ShortOfChips]] = refusals.ShortStack

    def rules(self, occasion: Occasion) -> Rules | None:
        return None

    def in_effect(self, action: Action, state: TableState, occasion: Occasion) -> Action | None:
        return action

    def admit(self, action: Action, state: TableState, occasion: Occasion) -> None:
        if isinstance(action, PlaceBet):
            check_may_bet(occasion.person.profile, occasion.now)
            if state.live_heat and action.player in state.live_heat.lasted:
                raise refusals.OutOfFinal
        elif isinstance(action, TakeHint):
            raise refusals.NoHints
        elif isinstance(action, Close) and state.is_closed:
            raise refusals.NoTable

    def funds(self, events: Sequence[Event], state: TableState, occasion: Occasion) -> int:
        """Insurance may be settled before the round has ended and the stacks have followed."""
        player, round_ = occasion.person.id, state.live_round
        free = state.sitting.stacks.get(player, 0) - state.stakes()[player]
        if round_ and (spot := round_.spot_of(player)):
            free += sum(e.net for e in round_.log if type(e) is Settled and e.seat == spot.seat)
        return free

    def payments(
        self, events: Sequence[Event], round_number: int, occasion: Occasion
    ) -> list[Change]:
        """None, but the tournament takes a look."""
        return [Wake(tournament_ref(occasion.ref.place))]

    def booked_stakes(self, state: TableState) -> dict[str, int]:
        return {}

    def due_at(self, state: TableState) -> float | None:
        return state.due_at

    def view(self, state: TableState) -> TableView:
        seats = tuple(SeatView(seat.player, seat.bet and SEALED) for seat in state.seats)
        return view_of(state)._replace(seats=seats)

    def after_round(self, ended: RoundEnded, state: TableState, occasion: Occasion) -> Sequel:
        """It is in nobody's history, but its shoe can be verified."""
        return Sequel([SaveRound(occasion.ref, ended.record, {})])


class QualifierPolicy(FinalPolicy):
    """One entrant's private table. It has no clock: its tournament ends it, and drops it."""

    def in_effect(self, action: Action, state: TableState, occasion: Occasion) -> Action | None:
        if isinstance(action, Tick) and not _has_bet(state):
            due_at = self.due_at(state)
            return Close() if due_at is not None and due_at <= occasion.now else None
        return action

    def admit(self, action: Action, state: TableState, occasion: Occasion) -> None:
        if isinstance(action, PlaceBet) and state.is_closed:
            raise refusals.RunOver
        super().admit(action, state, occasion)

    def payments(
        self, events: Sequence[Event], round_number: int, occasion: Occasion
    ) -> list[Change]:
        return []

    def due_at(self, state: TableState) -> float | None:
        """For a hand to be dealt again, or a table whose tournament was too damaged to drop it."""
        if _has_bet(state):
            return state.deadline
        return None if state.is_closed else state.active_at + _ABANDONED_SECONDS

    def view(self, state: TableState) -> TableView:
        return view_of(state)._replace(deadline=None)


def _has_bet(state: TableState) -> bool:
    """A qualifier's bet is dealt in its own commit, so only a restore leaves one lying."""
    return any(seat.bet for seat in state.seats)
