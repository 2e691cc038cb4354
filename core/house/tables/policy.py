"""How one kind of table differs from another. Nothing else asks which kind a table is."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

from core.game.actions import Action, StartHeat
from core.game.events import Event, RoundEnded
from core.game.refusals import ShortOfChips
from core.game.rules import Rules
from core.game.state import TableState
from core.game.view import TableView
from core.house.people.person import Person
from core.house.place import Place, TableRef
from core.house.servers.config import Config
from core.house.store.changes import Change


class Occasion(NamedTuple):
    """Where and when an action is taken, and by whom."""

    ref: TableRef
    asked_in: Place
    config: Config
    person: Person
    now: float


class Sequel(NamedTuple):
    changes: list[Change]
    """For the commit that ends the round."""
    then: Sequence[Callable[[], None]] = ()
    """Called once that has gone through."""


class Policy(Protocol):
    """None of its methods waits, since the table is locked meanwhile."""

    shortage: ClassVar[type[ShortOfChips]]
    """The refusal for someone whose `funds` do not suffice."""

    def rules(self, occasion: Occasion) -> Rules | None:
        """None keeps those that the table has."""

    def in_effect(self, action: Action, state: TableState, occasion: Occasion) -> Action | None:
        """What an action comes to at this table. None is nothing."""

    def admit(self, action: Action, state: TableState, occasion: Occasion) -> None:
        """Who may sit and act. Raises a `Refusal`."""

    def funds(self, events: Sequence[Event], state: TableState, occasion: Occasion) -> int:
        """Whose chips: those that the person may still stake, after these events."""

    def payments(
        self, events: Sequence[Event], round_number: int, occasion: Occasion
    ) -> list[Change]:
        """What the events' bets and payouts change in the books."""

    def booked_stakes(self, state: TableState) -> dict[str, int]:
        """What the books should have at the table, by person."""

    def due_at(self, state: TableState) -> float | None:
        """The clock: when the table next needs a `Tick`, if ever."""

    def view(self, state: TableState) -> TableView:
        """What people may see of it."""

    def after_round(self, ended: RoundEnded, state: TableState, occasion: Occasion) -> Sequel: ...


Policies = Mapping[str, Policy]
"""By a table's `kind`."""

FINAL = "final"
"""The kind that a channel's own table is while a heat is played there."""


def policy_of(
    policies: Policies, ref: TableRef, state: TableState | None, action: Action | None = None
) -> Policy:
    is_heat = isinstance(action, StartHeat) or (state and state.live_heat)
    return policies[FINAL if is_heat and not ref.kind else ref.kind]
