"""Who sees a table: a whole channel, or one person. That decides how the table keeps time."""

from dataclasses import dataclass, replace
from typing import Protocol

from core.game.actions import Action, Close, Leave, Tick
from core.game.state import TableState
from core.game.view import TableView, view_of


class Audience(Protocol):
    """Who sees a table, and so how the table's clock runs and what its view shows."""

    def due_at(self, state: TableState) -> float | None:
        """Return when the table next needs a `Tick`, if ever."""

    def in_effect(self, action: Action, state: TableState, now: float) -> Action | None:
        """Return the action to apply in place of the one asked for. None means no action."""

    def view(self, state: TableState) -> TableView: ...


class Channel:
    """Everyone in a channel sees the table. Its turns are timed, since others are waiting."""

    def due_at(self, state: TableState) -> float | None:
        return state.due_at

    def in_effect(self, action: Action, state: TableState, now: float) -> Action | None:
        return action

    def view(self, state: TableState) -> TableView:
        return view_of(state)


@dataclass(frozen=True)
class Private:
    """One player sees the table, in the answers to their own clicks. No turn is timed."""

    idle_seconds: float
    """How long the table stays open without play. A hand that is left for this long stands."""
    is_personal: bool = True
    """True if each person has one such table, which `personal_table` names."""

    def due_at(self, state: TableState) -> float | None:
        if _has_undealt_bet(state):
            return state.deadline
        # Counted from the deal, not the last click, so no click can keep a losing hand open.
        return None if state.is_closed else (state.dealt_at or state.active_at) + self.idle_seconds

    def in_effect(self, action: Action, state: TableState, now: float) -> Action | None:
        if isinstance(action, Tick) and not _has_undealt_bet(state):
            due_at = self.due_at(state)
            return Close() if due_at is not None and due_at <= now else None
        return Close() if isinstance(action, Leave) else action

    def view(self, state: TableState) -> TableView:
        return replace(view_of(state), deadline=None)


def _has_undealt_bet(state: TableState) -> bool:
    """True if a seat has a bet that is not dealt yet.

    A private table deals in the bet's own commit, so there only a restore leaves a bet undealt.
    """
    return any(seat.bet for seat in state.seats)
