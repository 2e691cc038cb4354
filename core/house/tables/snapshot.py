"""A table as the house hands it out to be shown. It holds no secret."""

from collections.abc import Mapping
from typing import NamedTuple

from core.game.events import Event, RoundEnded
from core.game.seats import is_bot
from core.game.state import TableState
from core.game.view import TableView
from core.house.place import Place, TableRef
from core.house.store.protocol import Posted, StoredTable
from core.house.tables.policy import Policy


class Snapshot(NamedTuple):
    """All that it takes to draw a table."""

    ref: TableRef
    view: TableView
    version: int
    due_at: float | None
    posted: Posted
    balances: Mapping[str, int]
    waiting_since: float | None = None

    @property
    def place(self) -> Place:
        return self.ref.place

    @property
    def has_message(self) -> bool:
        """Whether the round on show has been posted."""
        return bool(self.posted.message_id) and self.posted.round == self.view.round_number

    def is_shown_in(self, message_id: str | None) -> bool:
        return self.has_message and self.posted.message_id == message_id

    def is_deal_due(self, now: float) -> bool:
        """The bets are in, and the round waits only to be shown."""
        deadline = self.view.deadline
        return self.view.round is None and deadline is not None and deadline <= now

    @property
    def waiting_for(self) -> list[str]:
        spots = self.view.round.spots if self.view.round else ()
        return [spot.player for spot in spots if spot.moves]

    @property
    def people_to_ping(self) -> list[str]:
        return [each for each in self.waiting_for if not is_bot(each)] if self.view.nudged else []


class Played(NamedTuple):
    table: Snapshot
    events: list[Event]
    left_behind: Snapshot | None
    """The finished round as it stood, if this action started the next."""
    draw: str = ""
    """The draw that its commit noted as under way; empty if there was nothing to commit."""

    @property
    def ended_a_round(self) -> bool:
        return any(isinstance(event, RoundEnded) for event in self.events)


def snapshot_of(ref: TableRef, state: TableState, stored: StoredTable, policy: Policy) -> Snapshot:
    view, due_at, (_, version, posted, balances) = policy.view(state), policy.due_at(state), stored
    return Snapshot(ref, view, version, due_at, posted, balances, state.waiting_since)
