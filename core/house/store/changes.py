"""What a commit can hold. The store applies a list of changes whole, or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from core.house.model.admin_log import AdminAct
from core.house.model.config import Config, ServerSettings
from core.house.model.earned import EarnedTitle
from core.house.model.ledger import Movement
from core.house.model.person import Person, Profile
from core.house.model.place import TableRef, Timer
from core.house.model.revised import Revised
from core.house.model.stored_table import StoredTable
from core.house.store import stored
from core.house.store.declarations import Key
from core.house.store.errors import Conflict

T = TypeVar("T")
_Revised = TypeVar("_Revised", bound=Revised)

# Changes to whatever `stored.py` declares.


@dataclass(slots=True)
class Put(Generic[T]):
    """Writes a `Document` or a `Record`."""

    key: Key[T | None]
    value: T
    replaces: str | None = None
    """If given, the commit conflicts unless the stored document has this mark. "" means none."""
    keep_seconds: float | None = None
    """A TTL to use in place of the declared TTL."""


@dataclass(slots=True)
class Append(Generic[T]):
    """Adds an entry to a `Log`."""

    key: Key[list[T]]
    entry: T


@dataclass(slots=True)
class Rank:
    """Sets a person's score in a `Ranking`, adds to the score, or raises it to a higher one."""

    key: Key[dict[str, float]]
    person: str
    score: float
    how: Literal["set", "add", "raise"] = "set"


class Ratio(NamedTuple):
    """Ranks a person by one counter over the sum of several, once that sum has reached `least`."""

    board: Key[dict[str, float]]
    part: str
    whole: Sequence[str]
    least: int


@dataclass(slots=True)
class Count:
    """Adds to `Counters`. A person who has no wallet, as after an erasure, is not counted.

    The change holds increments and not totals, since two tables may end a person's rounds at once.
    """

    key: Key[dict[str, float]]
    add: Mapping[str, float]
    clear: Sequence[str] = ()
    """The counters that start again from nothing, before anything is added."""
    peaks: Mapping[str, str] = field(default_factory=dict)
    """Maps a counter's name to the name of the counter that keeps its highest value."""
    ratio: Ratio | None = None
    defaults: Mapping[str, int] = field(default_factory=dict)
    """The values for counters that do not exist yet."""


class Threshold(NamedTuple):
    """The condition that one of some `Counters` was at least `least` before the commit."""

    key: Key[dict[str, float]]
    counter: str
    least: int


@dataclass(slots=True)
class Award:
    """Gives a person a title, with news of it, unless the person has earned that title before."""

    person: str
    title: EarnedTitle
    needs_wallet: bool = False
    """True to skip a person who has no wallet, in a commit that may come after their erasure."""
    only_if: Threshold | None = None


@dataclass(slots=True)
class Remove:
    """Takes an entry out of a `Log`, or a person out of a `Ranking`."""

    key: Key[Any]
    member: Any
    excludes: bool = False
    """True to keep the person off the ranking for as long as the ranking lasts."""


@dataclass(slots=True)
class Delete:
    key: Key[Any]


@dataclass(slots=True)
class Expect:
    """Makes the commit fail with `error`, unless a document's tag has this value. "" means none."""

    key: Key[Any]
    tag: str
    value: str
    error: type[Exception] = Conflict


@dataclass(slots=True)
class SetTimer:
    timer: Timer
    at: float | None
    """When the timer is due. None cancels the timer."""
    how: Literal["set", "sooner", "sooner if set"] = "set"
    """With "sooner", a timer that is already due before `at` stays as it is."""
    is_published: bool = False
    """True to publish the timer on the `Feed` too, so that it need fire only after a crash."""


# Changes to the books, besides `Movement`, which is in `model/ledger.py`.


@dataclass(slots=True)
class ExpectChips:
    """Makes the commit conflict unless a person's wallet and stakes are still as they were read."""

    person: Person


@dataclass(slots=True)
class NoteVisit:
    """Notes a use of the bot, which cancels the server's deletion and updates display names.

    A name is stored only for someone who has a wallet or a seat, and not for a mere mention.
    """

    names: Mapping[str, str]
    seated: str = ""
    """The person who takes a seat in this commit, if any."""


@dataclass(slots=True)
class CloseAccount:
    """Removes a person's wallet, ledger and display name. The commit must empty the wallet."""

    person: str


@dataclass(slots=True)
class PurgeFiles:
    """Asks the store to rewrite its files soon, since they still hold data that was erased."""


# Changes to tables.


@dataclass(slots=True)
class SaveTable:
    """Writes a table's state and releases its lock. Conflicts if the lock has expired.

    The `WHEREABOUTS` of anyone who has come or gone are changed with the state.
    """

    ref: TableRef
    lock: str
    """The lock's token."""
    table: StoredTable
    was_closed: bool
    keep_seconds: float | None
    begins_render: bool
    """True to note a render of the table's message as under way, with the lock's token as id."""
    paid: Sequence[str]
    """The people whose new balances the commit returns, and stores beside the round's result."""


@dataclass(slots=True)
class SetTableAside:
    """Keeps a damaged table's state for study, clears the table's slot and releases its lock."""

    ref: TableRef
    lock: str
    listed: frozenset[str]
    """The people whose `WHEREABOUTS` have the table."""


@dataclass(slots=True)
class DropTable:
    """Deletes a private table that holds no wallet's chips, whoever has its lock."""

    ref: TableRef


Change = (
    Put[Any]
    | Append[Any]
    | Rank
    | Count
    | Award
    | Remove
    | Delete
    | Expect
    | SetTimer
    | Movement
    | ExpectChips
    | NoteVisit
    | CloseAccount
    | PurgeFiles
    | SaveTable
    | SetTableAside
    | DropTable
)


def save(key: Key[_Revised | None], value: _Revised, keep_seconds: float | None = None) -> Change:
    """Return a change that saves a value, and conflicts if it was saved since it was read."""
    return Put(key, value.as_saved(), value.mark, keep_seconds)


def expect_unchanged(key: Key[_Revised | None], value: _Revised) -> Change:
    """Return a change that conflicts if the value was saved since it was read."""
    return Expect(key, "revision", value.mark)


def save_profile(person: str, profile: Profile, keep_seconds: float | None = None) -> Change:
    return save(stored.PROFILE.of(person), profile, keep_seconds)


def save_config(config: Config) -> Change:
    """Return a change that saves a config, and conflicts if it was saved since it was read."""
    revised = config.model_copy(update={"revision": config.revision + 1})
    return Put(stored.CONFIG.of(), revised, str(config.revision or ""))


def expect_config(config: Config) -> Change:
    """Return a change that conflicts if the config was saved since it was read."""
    return Expect(stored.CONFIG.of(), "revision", str(config.revision or ""))


def log_act(act: AdminAct) -> Change:
    return Append(stored.ADMIN_LOG.of(), act)


def open_wallet(person: Person, settings: ServerSettings) -> list[Change]:
    """Return the changes that open a wallet with the starting chips, if the person has none.

    The caller must save the person's profile in the same commit.
    """
    if person.wallet is not None:
        return []
    chips = Movement(person.id, "house", "wallet", person.funds(settings), "starting chips")
    return [ExpectChips(person), chips]
