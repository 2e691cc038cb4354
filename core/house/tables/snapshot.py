"""A table as the house hands it out to be shown. It holds no secret."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from core.game.events import Event, RoundEnded
from core.game.heat import Heat
from core.game.rules import Rules
from core.game.seats import is_bot
from core.game.sitting import Sitting
from core.game.state import TableState
from core.game.view import RoundView, TableView
from core.house.model.config import Config, ServerSettings
from core.house.model.ledger import wallet_change
from core.house.model.person import Person
from core.house.model.place import Place, TableRef
from core.house.model.posted import Posted
from core.house.model.shop import WornTitle
from core.house.model.stored_table import StoredTable
from core.house.tables.kinds import Kind


class Snapshot(NamedTuple):
    """All that is needed to render a table."""

    ref: TableRef
    view: TableView
    version: int
    due_at: float | None
    posted: Posted
    balances: Mapping[str, int]
    settings: ServerSettings
    language: str
    """The language of the table's message."""
    titles: Mapping[str, WornTitle] = {}
    """The titles to show beside people's names."""

    @property
    def place(self) -> Place:
        return self.ref.place

    @property
    def has_message(self) -> bool:
        """True if this sitting's message has been posted."""
        return is_posted(self.posted, self.view.sitting)

    @property
    def live_round(self) -> RoundView | None:
        round_ = self.view.round
        return round_ if round_ and round_.phase != "over" else None

    @property
    def rules_in_play(self) -> Rules:
        """The rules of the round in play or, between rounds, of the next round."""
        return (self.live_round or self.view).rules

    @property
    def heat(self) -> Heat | None:
        return self.view.sitting.heat

    @property
    def live_heat(self) -> Heat | None:
        return None if self.view.is_closed else self.heat

    @property
    def round_on_show(self) -> RoundView | None:
        return self.view.round or self.view.last_round

    @property
    def named(self) -> list[str]:
        """Every player whom the table's message names."""
        spots = self.round_on_show.spots if self.round_on_show else ()
        players = [*(seat.player for seat in self.view.seats), *(spot.player for spot in spots)]
        return [*players, *self.view.sitting.stacks]

    def has_seated(self, player: str) -> bool:
        return any(seat.player == player for seat in self.view.seats)

    def is_shown_in(self, message_id: str | None) -> bool:
        return self.has_message and self.posted.message_id == message_id

    def is_deal_due(self, now: float) -> bool:
        """True if betting has closed, and the deal waits only for the table to be shown."""
        deadline = self.view.deadline
        return self.view.round is None and deadline is not None and deadline <= now

    @property
    def waiting_for(self) -> list[str]:
        spots = self.view.round.spots if self.view.round else ()
        return [spot.player for spot in spots if spot.moves]

    @property
    def people_to_ping(self) -> list[str]:
        return [player for player in self.view.nudged if not is_bot(player)]


class Played(NamedTuple):
    """The result of an action at a table."""

    table: Snapshot
    events: list[Event]
    config: Config
    person: Person
    """The person who acted, as they were before the action."""
    has_news: bool
    """True if news is waiting for the person."""
    render_id: str = ""
    """The id of the render that the commit noted as under way, or "" if it began none."""
    has_dealt: bool = False
    """True if a deal followed the action in the same commit."""

    @property
    def funds(self) -> int:
        """The person's free chips after the action, at a table that is played from wallets."""
        change = wallet_change(self.events, self.table.ref, self.person.id)
        return self.person.funds(self.config.settings) + change

    @property
    def ended_a_round(self) -> bool:
        return any(isinstance(event, RoundEnded) for event in self.events)


def is_posted(posted: Posted, sitting: Sitting) -> bool:
    """True if the recorded message is that sitting's, and not that of an earlier sitting."""
    return bool(posted.message_id) and posted.round >= sitting.first_round


def snapshot_of(
    ref: TableRef, state: TableState, table: StoredTable, kind: Kind, config: Config, now: float
) -> Snapshot:
    return Snapshot(
        ref=ref,
        view=kind.view(state),
        version=table.version,
        due_at=kind.audience.due_at(state, nudges=config.settings.hurry_pings),
        posted=table.posted,
        balances=table.balances,
        settings=config.settings,
        language=config.settings.language_or(table.language),
        titles=table.titles and {who: t for who, t in table.titles.items() if t.is_shown_at(now)},
    )


@lru_cache(maxsize=256)
def rules_stamp(rules: Rules) -> str:
    """Return a checksum of the rules that is short enough for a button's id."""
    return f"{crc32(rules.model_dump_json().encode()):x}"
