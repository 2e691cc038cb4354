"""What a commit can hold. The store applies a list of these whole, or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from core.game.records import RetiredShoe, RoundRecord
from core.game.state import TableState
from core.house.chips.ledger import Movement
from core.house.people.boards import DropBoards, Exclude, Rank, Unrank
from core.house.people.champions import Honours
from core.house.people.news import News
from core.house.people.person import Person, Profile
from core.house.people.tallies import ClearTallies, Count
from core.house.place import TableRef
from core.house.servers.config import Config, Settings
from core.house.tables.results import PastRound
from core.house.tournaments.tournament import Tournament

LOG_ENTRIES = 1000
"""How many of a server's newest admin acts are kept."""


Differences = dict[str, tuple[Any, Any]]
"""By name, a value before and after."""


class Lock(NamedTuple):
    ref: TableRef
    token: str


@dataclass(slots=True)
class SaveTable:
    """Needs the lock, and releases it."""

    lock: Lock
    state: TableState
    version: int
    was_closed: bool
    wake_at: float | None
    """When a sweeper should look at the table; None leaves its timer alone."""
    awaits_draw: bool
    language: str


@dataclass(slots=True)
class SetTableAside:
    """Keeps a broken table's state for study, and clears its slot. Releases the lock."""

    lock: Lock


@dataclass(slots=True)
class DropTable:
    """Removes a private table that holds no wallet's chips, whoever has its lock."""

    ref: TableRef


@dataclass(slots=True)
class Wake:
    """Has a timer fire now, if it is set."""

    ref: TableRef


@dataclass(slots=True)
class SaveTournament:
    """Conflicts unless `old` is still the stored one."""

    new: Tournament
    old: Tournament | None
    wake_at: float


@dataclass(slots=True)
class DropTournament:
    """Conflicts unless the stored one has this `mark`."""

    ref: TableRef
    mark: str


@dataclass(slots=True)
class ExpectPhase:
    """Raises `PhaseOver` unless the tournament is still in the same one."""

    tournament: Tournament


@dataclass(slots=True)
class AddHonours:
    honours: Honours


@dataclass(slots=True)
class ListBan:
    """Lists a person as banned, which hides their scores on every board and removes none."""

    person: str
    until: float
    """Infinity is for good, and a time in the past takes them off the list."""


@dataclass(slots=True)
class ListRecentEntrants:
    """Remembers for a short while who was in a tournament that has just ended."""

    entrants: Sequence[str]
    until: float


@dataclass(slots=True)
class SaveRound:
    ref: TableRef
    record: RoundRecord
    players: Mapping[str, PastRound]
    """By person, the line for their history."""


@dataclass(slots=True)
class SaveShoe:
    ref: TableRef
    shoe: RetiredShoe


@dataclass(slots=True)
class ExpectChips:
    """Conflicts unless the person's wallet and stakes are still as they were read."""

    person: Person


@dataclass(slots=True)
class SaveProfile:
    """Conflicts unless its revision is still the stored one."""

    person: str
    profile: Profile
    keep_seconds: float | None = None


@dataclass(slots=True)
class SaveNames:
    """Display names, by id. Merely naming someone who has never played stores nothing."""

    names: Mapping[str, str]
    seated: str = ""
    """Whoever takes a seat in this commit, and so is stored even with no wallet."""


@dataclass(slots=True)
class AddNews:
    person: str
    news: News
    instead_of: Sequence[News] = ()


@dataclass(slots=True)
class SaveConfig:
    """Conflicts unless its revision is still the stored one."""

    config: Config


@dataclass(frozen=True, slots=True)
class AdminAct:
    time: float
    admin: str
    """Empty once they are forgotten, as is their place in a list of managers."""
    act: str
    changed: Differences = field(default_factory=dict)
    about: str | None = None
    channel: str | None = None
    note: str = ""
    until: float | None = None
    """For a ban that has an end, that end."""

    def without(self, person: str, *, as_admin: bool) -> "AdminAct":
        changed = dict(self.changed)
        if as_admin and (lists := changed.get("managers")):
            old, new = (["" if each == person else each for each in ids] for ids in lists)
            changed["managers"] = old, new
        return replace(
            self,
            admin="" if as_admin and self.admin == person else self.admin,
            changed=changed,
            about=None if self.about == person else self.about,
        )


@dataclass(slots=True)
class ErasePerson:
    """Removes the wallet, which the same commit must empty, and all else that is theirs alone."""

    person: str


@dataclass(slots=True)
class KeepServer:
    """Somebody is playing, which calls off any deletion of the server's data."""


Change = (
    Movement
    | SaveTable
    | SetTableAside
    | DropTable
    | Wake
    | SaveTournament
    | DropTournament
    | ExpectPhase
    | AddHonours
    | ListBan
    | ListRecentEntrants
    | Exclude
    | DropBoards
    | SaveRound
    | Count
    | Rank
    | Unrank
    | SaveShoe
    | ExpectChips
    | SaveProfile
    | SaveNames
    | AddNews
    | SaveConfig
    | AdminAct
    | ClearTallies
    | ErasePerson
    | KeepServer
)


def opening(person: Person, settings: Settings) -> list[Change]:
    """What must come before a person's first movement. Save their profile with it."""
    if person.wallet is not None:
        return []
    chips = Movement(person.id, "house", "wallet", person.funds(settings), "starting chips")
    return [ExpectChips(person), chips]
