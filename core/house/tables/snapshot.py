"""A table as the house hands it out to be shown. It holds no secret."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from core.game.details import Details, details_of
from core.game.events import Event, RoundEnded
from core.game.heat import Heat
from core.game.rules import Rules
from core.game.seats import is_bot
from core.game.state import TableState
from core.game.view import RoundView, TableView
from core.house.place import Place, TableRef
from core.house.servers.config import Config
from core.house.store.protocol import Posted, StoredTable
from core.house.tables.policy import Policy


class Snapshot(NamedTuple):
    """All that it takes to draw a table."""

    ref: TableRef
    view: TableView
    details: Details
    version: int
    due_at: float | None
    posted: Posted
    balances: Mapping[str, int]
    waiting_since: float | None
    offers_solo: bool
    language: str

    @property
    def place(self) -> Place:
        return self.ref.place

    @property
    def has_message(self) -> bool:
        """Whether this sitting has been posted."""
        posted = self.posted
        return bool(posted.message_id) and posted.round >= self.details.sitting.first_round

    @property
    def live_round(self) -> RoundView | None:
        round_ = self.view.round
        return round_ if round_ and round_.phase != "over" else None

    @property
    def rules_in_play(self) -> Rules:
        """Those of the live round, or else of the next."""
        return (self.live_round or self.view).rules

    @property
    def heat(self) -> Heat | None:
        return self.details.sitting.heat

    @property
    def live_heat(self) -> Heat | None:
        return None if self.view.is_closed else self.heat

    @property
    def round_on_show(self) -> RoundView | None:
        return self.view.round or self.details.last_round

    @property
    def named(self) -> list[str]:
        """Every player on show."""
        spots = self.round_on_show.spots if self.round_on_show else ()
        players = [*(seat.player for seat in self.view.seats), *(spot.player for spot in spots)]
        return [*players, *self.details.sitting.stacks]

    def has_seated(self, player: str) -> bool:
        return any(seat.player == player for seat in self.view.seats)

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
        return [player for player in self.details.nudged if not is_bot(player)]


class Played(NamedTuple):
    table: Snapshot
    events: list[Event]
    draw: str = ""
    """The draw that its commit noted as under way; empty if there is nothing to draw."""
    has_news: bool = True
    """False if it is known that none is waiting for the person who acted."""

    @property
    def ended_a_round(self) -> bool:
        return any(isinstance(event, RoundEnded) for event in self.events)


def snapshot_of(
    ref: TableRef, state: TableState, stored: StoredTable, policy: Policy, config: Config
) -> Snapshot:
    return Snapshot(
        ref=ref,
        view=policy.view(state),
        details=details_of(state),
        version=stored.version,
        due_at=policy.due_at(state),
        posted=stored.posted,
        balances=stored.balances,
        waiting_since=state.waiting_since,
        offers_solo=config.settings.solo,
        language=config.settings.language_or(stored.language),
    )


@lru_cache(maxsize=256)
def rules_stamp(rules: Rules) -> str:
    """A checksum of the rules that fits in a button's id."""
    return f"{crc32(rules.model_dump_json().encode()):x}"
