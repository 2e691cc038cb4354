"""Who sees a table: a whole channel, or one person. That decides how the table keeps time."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, Protocol

from core.game.actions import Action, Close, Leave, Tick
from core.game.rules import Rules
from core.game.state import TableState
from core.game.view import TableView, view_of
from core.house.model.posted import REFRESH_SECONDS


class Audience(Protocol):
    """Who sees a table, and so how the table's clock runs and what its view shows."""

    has_live_message: ClassVar[bool]
    """True if a keeper renders each change. Otherwise the answer to each action shows the table."""

    def adapt(self, rules: Rules) -> Rules:
        """Return those rules as a table with this audience plays them."""

    def due_at(self, state: TableState, *, nudges: bool = True) -> float | None:
        """Return when the table next needs a `Tick`, if ever. With `nudges`, half time counts."""

    def wake_at(self, state: TableState, now: float) -> float | None:
        """Return the time to which a commit sets the table's timer, if any."""

    def countdown_since(self, state: TableState) -> float | None:
        """Return when the countdown that players see began, or None if there is none."""

    def in_effect(self, action: Action, state: TableState, now: float) -> Action | None:
        """Return the action to apply in place of the one asked for. None means no action."""

    def view(self, state: TableState) -> TableView: ...


class Channel:
    """Everyone in a channel sees the table. Its turns are timed, since others are waiting."""

    has_live_message: ClassVar[bool] = True

    def adapt(self, rules: Rules) -> Rules:
        return rules

    def due_at(self, state: TableState, *, nudges: bool = True) -> float | None:
        return state.due_at if nudges else state.due_at_without_nudges

    def wake_at(self, state: TableState, now: float) -> float | None:
        # Soon, so that a render which a crash has lost is repeated. A confirmed render puts it off.
        if state.due_at is None or state.is_deal_due(now):
            return now + REFRESH_SECONDS
        return min(state.due_at, now + REFRESH_SECONDS)

    def countdown_since(self, state: TableState) -> float | None:
        return state.waiting_since

    def in_effect(self, action: Action, state: TableState, now: float) -> Action | None:
        return action

    def view(self, state: TableState) -> TableView:
        return view_of(state)


@dataclass(frozen=True)
class Private:
    """One player sees the table, in the answers to their own clicks. No turn is timed."""

    has_live_message: ClassVar[bool] = False

    idle_seconds: float
    """How long the table stays open without play. A hand that is left for this long stands."""
    is_personal: bool = True
    """True if each person has one such table, which `personal_table` names."""

    def adapt(self, rules: Rules) -> Rules:
        return private_rules(rules)

    def due_at(self, state: TableState, *, nudges: bool = True) -> float | None:
        if _has_undealt_bet(state):
            return state.deadline
        # Counted from the deal, not the last click, so no click can keep a losing hand open.
        return None if state.is_closed else (state.dealt_at or state.active_at) + self.idle_seconds

    def wake_at(self, state: TableState, now: float) -> float | None:
        return self.due_at(state)

    def countdown_since(self, state: TableState) -> float | None:
        return None

    def in_effect(self, action: Action, state: TableState, now: float) -> Action | None:
        if isinstance(action, Tick) and not _has_undealt_bet(state):
            due_at = self.due_at(state)
            return Close() if due_at is not None and due_at <= now else None
        return Close() if isinstance(action, Leave) else action

    def view(self, state: TableState) -> TableView:
        return replace(view_of(state), deadline=None)


@lru_cache(maxsize=256)
def private_rules(rules: Rules) -> Rules:
    """Return the rules for a private table, which has a new shoe for every round.

    Rules that concern only a shared table take their defaults, so that a private table announces no
    change of them.
    """
    shared = {"seats", "bet_seconds", "turn_seconds", "pace"}
    return Rules.model_validate(rules.model_dump(exclude=shared) | {"penetration": 0})


def _has_undealt_bet(state: TableState) -> bool:
    """True if a seat has a bet that is not dealt yet.

    A private table deals in the bet's own commit, so there only a restore leaves a bet undealt.
    """
    return any(seat.bet for seat in state.seats)
