"""The port: what the house needs of a store. Any method may raise `StoreUnavailable`."""

import math
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol, TypeVar

from core.game.state import TableState
from core.house.model.boards import Standings
from core.house.model.config import Config
from core.house.model.ledger import LedgerLine
from core.house.model.person import Person
from core.house.model.place import Server, TableRef, Timer
from core.house.model.posted import Posted
from core.house.model.stored_table import StoredTable
from core.house.store.boards import Board
from core.house.store.changes import Change
from core.house.store.declarations import Declaration, Key, Name
from core.house.store.request import Request

T = TypeVar("T")


class LockedTable(NamedTuple):
    """A table whose lock this process holds, with all else that an action there needs."""

    request: Request
    lock: str
    """The lock's token."""
    table: StoredTable
    config: Config
    person: Person
    """The person who acts."""
    has_news: bool
    """True if news is waiting for that person."""
    resumed_at: float
    """When a backup's last long pause of the server ended, or 0."""


class Committed(NamedTuple):
    """What only the store knows of a commit's outcome."""

    wallets: Mapping[str, int]
    """The new wallet of each person whose round the commit has settled."""
    awarded: Sequence[str]
    """The people who have news of a new title. After a lost reply, nobody is listed."""


class Holdings(NamedTuple):
    """All of a server's chips at one instant."""

    house: int
    wallets: dict[str, int]
    staked: dict[str, int]
    """Each person's chips at all tables together."""
    stakes: dict[TableRef, dict[str, int]]
    """The staked chips by table, then by person. A thread's `parent` is not filled in."""


class BookedTable(NamedTuple):
    """A table and the stakes that the books have at that table, at one instant."""

    state: TableState | None
    """None if the state is missing or damaged."""
    is_open: bool
    stakes: dict[str, int]


class Confirmation(Enum):
    """What the store says of a render that has reached the channel."""

    OUTDATED = auto()
    """There is a newer version to show."""
    CURRENT = auto()
    """The render showed the newest version, but another is under way and may overwrite it."""
    SETTLED = auto()
    """The render showed the newest version, and no other render is under way."""


class TableStore(Protocol):
    async def lock(self, request: Request, token: str) -> LockedTable | None:
        """Lock and load the request's table. Return None while another holds the lock.

        Raise `AlreadyDone` if the request has been committed.
        """

    async def unlock(self, ref: TableRef, token: str) -> None: ...

    async def read(self, ref: TableRef) -> tuple[StoredTable, Config]:
        """Return a table and its server's config, without locking the table."""

    async def with_stakes(self, ref: TableRef, people: Iterable[str]) -> BookedTable:
        """Return a table with the booked stakes of those people and of the table's players."""

    async def open_tables(self, server: Server, *, with_private: bool = True) -> list[TableRef]: ...

    async def whereabouts(self, server: Server, person: str) -> list[TableRef]:
        """Return the channels' tables, open or closed, that name a person. One may have expired."""

    async def listed(self, ref: TableRef) -> frozenset[str]:
        """Return the people whose whereabouts have a table, even if its state is damaged."""


class MessageStore(Protocol):
    """The records of live messages. Each is kept under the key of the thing that it shows."""

    async def begin_render(self, key: Key[Any], timer: Timer, render_id: str, now: float) -> None:
        """Note a render as under way, and have the timer fire soon unless it is confirmed."""

    async def confirm(
        self,
        key: Key[Any],
        timer: Timer,
        render_ids: Iterable[str],
        version: int,
        due_at: float | None,
    ) -> Confirmation:
        """End those renders and postpone the timer, if `version` is still the newest.

        The timer then fires at `due_at`, or sooner if another render is still under way.
        """

    async def posted(self, server: Server, key: Key[Any]) -> Posted: ...

    async def swap_posted(self, server: Server, key: Key[Any], old: Posted, new: Posted) -> bool:
        """Replace a message's record if it still equals `old`. Return False otherwise."""


class TimerStore(Protocol):
    async def due(self, platform: str, now: float) -> list[Timer]: ...

    async def due_in(self, server: Server, by: float) -> list[Timer]:
        """Return a server's timers that are due by that time. Only a long list is cut short."""

    async def claim(self, timer: Timer, now: float, until: float) -> float | None:
        """Lease a due timer until `until`. Return when it was due, or None if it is not due."""


class Books(Protocol):
    """People's accounts: their chips, their ledgers and their display names."""

    async def people(
        self, server: Server, ids: Sequence[str], *, with_profiles: bool = True
    ) -> list[Person]:
        """Return those people, in order, read at one instant. Ask for a few hundred at most."""

    def wallet_owners(self, server: Server) -> AsyncIterator[str]: ...

    async def names(self, server: Server, people: Sequence[str]) -> dict[str, str]:
        """Return the display names that are stored for those people."""

    async def ledger(self, server: Server, person: str) -> tuple[Person, list[LedgerLine]]:
        """Return a person and their ledger, newest line first, both read at one instant."""

    def ledgers(
        self, server: Server, people: Iterable[str]
    ) -> AsyncIterator[tuple[str, tuple[Person, list[LedgerLine]] | None]]:
        """Yield each person's id with what `ledger` returns, or with None if that is damaged."""

    async def older_lines(self, server: Server, person: str) -> list[LedgerLine]:
        """Return the gifts and corrections that are kept from before a ledger's oldest line."""

    async def holdings(self, server: Server) -> Holdings: ...

    async def stakes(self, ref: TableRef) -> dict[str, int]:
        """Return each person's chips at a table or in a pool, as the books have them."""

    async def gift_partners(self, server: Server, person: str) -> list[str]:
        """Return the people with whom a person has exchanged gifts."""

    async def redact_gifts(self, server: Server, person: str) -> None:
        """Take a person's id out of their gift partners' ledgers, and forget the partners."""


class ServerStore(Protocol):
    """Which servers have data. An application is one bot, and several may share a store."""

    async def deletion_times(self, platform: str) -> dict[Server, float]:
        """Return each server's deletion time: +inf if none is set, -inf during deletion."""

    async def platforms(self) -> list[str]: ...

    async def applications(self, servers: Sequence[Server]) -> dict[Server, set[str]]:
        """Return the applications in each server or, if all have left, the last to leave."""

    async def note_present(self, server: Server, application: str) -> bool:
        """Note that the application is in the server. Return True if that cancels a deletion."""

    async def note_left(self, server: Server, application: str, delete_at: float) -> float:
        """Note that the application has left the server, and return the server's deletion time.

        The time is +inf while another application is there. An earlier time that is set stands.
        """

    async def delete(self, server: Server, due_by: float = math.inf) -> bool:
        """Delete a server's data. Return False if that is not due, or a backup has it paused."""


class Store(Protocol):
    @property
    def tables(self) -> TableStore: ...
    @property
    def messages(self) -> MessageStore: ...
    @property
    def timers(self) -> TimerStore: ...
    @property
    def books(self) -> Books: ...
    @property
    def servers(self) -> ServerStore: ...

    async def commit(
        self, server: Server, request: str, now: float, changes: Sequence[Change]
    ) -> Committed:
        """Apply all the changes or none, and at most once for a request's id.

        Raise `Conflict`, `AlreadyDone`, or the error that a failed `Expect` carries.
        """

    async def read(self, server: Server, keys: Sequence[Key[T]]) -> list[T]:
        """Return the values of declared things, read at one instant. Raise `Unreadable`."""

    async def read_with_chips(self, server: Server, keys: Sequence[Key[T]]) -> tuple[int, list[T]]:
        """Return the sum of all wallets and stakes, and what `read` returns, at one instant."""

    async def names(self, server: Server, declaration: Declaration[Any]) -> list[Name]:
        """Return the names in a declaration's index."""

    async def score(self, server: Server, ranking: Board, person: str) -> float | None: ...

    async def count_ranked(self, server: Server, ranking: Board, least: float) -> int:
        """Return how many people have at least that score."""

    async def standings(
        self, server: Server, board: Board, now: float, rows: range, person: str = ""
    ) -> Standings:
        """Return those rows of a board, counted from 0, and the person's own row."""

    async def rewrite(self, server: Server, key: Key[list[T]], edit: Callable[[T], T]) -> None:
        """Edit each entry of a `Log` in place, while commits may go on adding entries."""
