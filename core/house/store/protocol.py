"""What the house needs of a store. Any method may raise `StoreUnavailable`."""

import math
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from core.game.records import RetiredShoe, RoundRecord
from core.game.state import TableState
from core.house.chips.ledger import LedgerLine
from core.house.people.boards import Board, Standings
from core.house.people.champions import Honours
from core.house.people.news import News
from core.house.people.person import Person
from core.house.place import Server, TableRef
from core.house.servers.config import Config
from core.house.store.changes import AdminAct, Change, Lock
from core.house.store.transfers import TransferStore
from core.house.tables.results import PastRound
from core.house.tournaments.tournament import Tournament

REDRAW_SECONDS = 4
"""If nobody has drawn a change by then, as after a crash, a sweeper does."""
LANDING_SECONDS = 15
"""A draw that nobody confirmed may reach the channel for this long. Then it is drawn over."""
BRIEF_PAUSE_SECONDS = 1
"""A click waits out a pause this short, and nobody hears of it."""


class StoreUnavailable(Exception):
    """The store cannot be reached or is out of memory. A commit may still have been applied."""


class ServerPaused(StoreUnavailable):
    """A backup is copying this one server, which stands still meanwhile. Nothing is written."""


class Conflict(Exception):
    """The lock has expired, a wallet is short or something read has changed. Nothing is written."""


class AlreadyDone(Exception):
    """This request was committed before."""


class UnreadableTable(Exception):
    """A table's state is damaged. Whoever was locking it holds the lock."""


class PhaseOver(Exception):
    """The tournament has moved on from the phase that the commit was for. Nothing is written."""


class UnreadableTournament(Exception):
    def __init__(self, mark: str) -> None:
        self.mark = mark


class UnreadableLedger(Exception): ...


class Posted(NamedTuple):
    """The bot's messages in a channel: the table's, and its pings."""

    round: int = 0
    """The one that was on show when the table's message was posted."""
    message_id: str = ""
    ping_for: str = ""
    """The occasions for which someone has been pinged, with spaces between them."""
    ping_id: str = ""
    """Likewise, the message for each."""
    at: float = 0
    """When the table's message was posted."""
    last_ping_id: str = ""
    """The newest ping since then, though it may be deleted."""
    claims: int = 0
    """Counts the changes of pings, so that an outdated draw never finds what it read."""
    is_summary: bool = False
    """The table's message tells of a sitting that is over, and stays when the next begins."""


class StoredTable(NamedTuple):
    state: TableState | None
    version: int
    """Rises with each change that people can see."""
    posted: Posted
    balances: Mapping[str, int]
    """The wallets of the last round's players, as it ended."""
    language: str
    """That of the request which opened the sitting."""


class Loaded(NamedTuple):
    table: StoredTable
    config: Config
    person: Person
    resumed_at: float
    """When the server last went on after a long pause, or 0."""
    has_news: bool


class Holdings(NamedTuple):
    """A server's chips at one instant."""

    house: int
    wallets: dict[str, int]
    staked: dict[str, int]
    stakes: dict[TableRef, dict[str, int]]
    """By table, then by person. The books do not say which channel a thread is in."""


class BookedTable(NamedTuple):
    """A table and what the books have at it, at one instant."""

    state: TableState | None
    """None if it cannot be read."""
    is_open: bool
    stakes: dict[str, int]


class TableStore(Protocol):
    async def lock(self, lock: Lock, person: str, request: str) -> Loaded | None:
        """Lock and load, or give None while another holds the lock. Raises `AlreadyDone`."""

    async def unlock(self, lock: Lock) -> None: ...

    async def read(self, ref: TableRef) -> StoredTable: ...

    async def open_tables(self, server: Server) -> list[TableRef]: ...

    async def closed_tables(self, server: Server) -> list[TableRef]:
        """The channels' tables that have closed lately, and may still be kept."""

    async def stakes(self, ref: TableRef) -> dict[str, int]:
        """Each person's chips at a table, by the books and not by its state."""

    async def swap_posted(self, ref: TableRef, old: Posted, new: Posted) -> bool:
        """False if another process got there first."""

    async def begin_draw(self, ref: TableRef, draw: str, now: float) -> StoredTable:
        """Read the table, and note a draw as under way. So does a commit, by its lock's token."""

    async def mark_drawn(
        self, ref: TableRef, draws: Iterable[str], version: int, due_at: float | None
    ) -> bool:
        """If `version` is still the newest, end those draws and put the table's timer off.

        It fires at `due_at`, or sooner if another draw is still under way.
        """

    async def due(self, platform: str, now: float) -> list[TableRef]: ...

    async def claim(self, ref: TableRef, now: float, until: float) -> float | None:
        """Push a due timer forward, and tell when it was due. None if it no longer is."""


class TournamentStore(Protocol):
    async def read(self, ref: TableRef) -> Tournament | None:
        """Raises `UnreadableTournament`."""

    async def on(self, server: Server) -> list[TableRef]: ...

    async def is_recent_entrant(self, server: Server, person: str, now: float) -> bool:
        """Whether a `ListRecentEntrants` still holds for the person."""

    async def with_stakes(
        self, ref: TableRef, people: Iterable[str]
    ) -> tuple[Tournament | None, dict[str, int]]:
        """At one instant, with what the books have there of those people and of its entrants."""


class Books(Protocol):
    """Everything else that a server keeps. Lists come newest first."""

    async def config(self, server: Server) -> Config: ...

    async def person(self, server: Server, person: str) -> Person: ...

    async def names(self, server: Server, people: Sequence[str]) -> dict[str, str]:
        """The display names that are stored."""

    def people(self, server: Server) -> AsyncIterator[str]:
        """Everyone who has a wallet."""

    async def ledger(self, server: Server, person: str) -> tuple[Person, list[LedgerLine]]:
        """A ledger and the balances that it should lead to, at one instant."""

    async def older_lines(self, server: Server, person: str) -> list[LedgerLine]:
        """The gifts and corrections that are kept from before a ledger's oldest line."""

    def ranked(self, server: Server, board: Board) -> AsyncIterator[str]:
        """All who are on it. One whose rank changes meanwhile may be missed."""

    async def holdings(self, server: Server) -> Holdings: ...

    async def table(self, ref: TableRef, people: Iterable[str]) -> BookedTable:
        """With the stakes of those people, and of all whom its state names."""

    async def admin_log(self, server: Server) -> list[AdminAct]: ...

    async def tallies(self, server: Server, person: str) -> dict[str, float]: ...

    async def standings(
        self, server: Server, board: Board, now: float, rows: range, person: str = ""
    ) -> Standings:
        """Those rows, counted from 0, and the person's own."""

    async def bans(self, server: Server, now: float) -> dict[str, float]:
        """By person, when their ban ends, soonest first. Infinity is never."""

    async def honours(self, server: Server) -> list[Honours]: ...

    async def history(self, server: Server, person: str) -> list[PastRound]: ...

    async def news(self, server: Server, person: str) -> list[News]: ...

    async def drop_news(self, server: Server, person: str, news: News) -> None: ...

    async def rounds(self, server: Server, ids: Sequence[str]) -> list[RoundRecord]:
        """Those that are still kept, in the order asked."""

    async def shoe(self, server: Server, fingerprint: str) -> RetiredShoe | None: ...

    async def recent_shoes(self, ref: TableRef) -> list[RetiredShoe]: ...

    async def unname(self, server: Server, person: str, *, as_admin: bool) -> None:
        """Take a person out of others' and the server's lists; `as_admin`, of their own acts."""


class ServerStore(Protocol):
    """An application is the bot's identity on a platform. Several may share a store."""

    async def deletion_times(self, platform: str) -> dict[Server, float]:
        """Every server that has data: at infinity while it is kept, minus that as it is deleted."""

    async def platforms(self) -> list[str]: ...

    async def applications(self, servers: Sequence[Server]) -> dict[Server, set[str]]:
        """Those that are in each server or, when all have left, the last to go."""

    async def keep(self, server: Server, application: str) -> bool:
        """The application is in it. True if that calls a deletion off."""

    async def condemn(self, server: Server, application: str, delete_at: float) -> float:
        """The application has left. Gives the time of deletion, which is infinite while another is
        in the server. An earlier time, if one is set, stands.
        """

    async def delete(self, server: Server, due_by: float = math.inf) -> bool:
        """False if it is not due after all, or is being backed up."""


class Store(Protocol):
    @property
    def tables(self) -> TableStore: ...

    @property
    def tournaments(self) -> TournamentStore: ...

    @property
    def books(self) -> Books: ...

    @property
    def servers(self) -> ServerStore: ...

    @property
    def transfers(self) -> TransferStore: ...

    async def commit(
        self, server: Server, request: str, now: float, changes: Sequence[Change]
    ) -> Mapping[str, int]:
        """Apply all of it once, or raise `Conflict` or `AlreadyDone`.

        Gives the players' wallets if a round ended.
        """
