"""The shapes that stored things can have. `stored.py` declares each thing with one of them.

A declaration gives a thing's key, its owner and its lifetime. Reading, erasure and backup all
follow from those, so a new stored thing needs no code in the store's adapter.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import TypeAdapter

from core.house.model.config import Config
from core.house.model.person import Erased
from core.house.model.place import Place, TableRef

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Name = str | Place | TableRef
"""Tells apart the keys of one declaration: a person's id, a channel, a table or any other name."""

DECLARATIONS: list["Declaration[Any]"] = []
"""Every declaration. Each adds itself, so none can be left out of an erasure or a backup."""


class Key(NamedTuple, Generic[T_co]):
    """One stored thing within a server. `T_co` is what a read of it returns."""

    declaration: "Declaration[Any]"
    name: Name


@dataclass(frozen=True, eq=False)
class Declaration(Generic[T]):
    """A kind of stored thing. `T` is what a read of it returns."""

    kind: str
    """The first word of the thing's key. It is part of the stored format."""
    owner: Literal["server", "person"]
    """Whose the thing is. A person's things are named by their id, and deleted by `me forget`."""
    _: KW_ONLY
    keep_seconds: float | None = None
    """The TTL, counted from the last write. With None, the thing is kept for good."""
    outlasts_erasure: bool = False
    """True for a person's thing that `me forget` leaves. Its key has a hash in place of the id."""
    is_erased_later: bool = False
    """True for a person's thing that a job still needs after `me forget`, and then deletes."""
    is_backed_up: bool = True
    is_self_contained: bool = False
    """True for a person's thing that nothing else must agree with, so a backup may miss a new one.

    A backup looks for each other thing of each wallet's owner, while the server is paused.
    """
    index: str = ""
    """If a server has several of the thing, the key of a set that lists their names."""
    names: Callable[[Config, float], Iterable[str]] | None = None
    """In place of an index, a function that returns every name in use at a given time."""
    is_referred_to: bool = False
    """True if a server has several of the thing, and other stored things hold their names."""

    def __post_init__(self) -> None:
        DECLARATIONS.append(self)

    def of(self, name: Name = "") -> Key[T]:
        """Return the key of the thing with that name. A server's only such thing has no name."""
        is_named = self.owner == "person" or self.index or self.names or self.is_referred_to
        if name and not is_named:
            raise TypeError(f"{self.kind} must declare how a backup finds its names")
        return Key(self, name)

    def server_keys(self, config: Config, now: float) -> list[Key[T]]:
        """Return a server's keys of this kind that are known without an index or a reference."""
        if self.owner == "person" or self.index or self.is_referred_to:
            return []
        return [self.of(name) for name in self.names(config, now)] if self.names else [self.of()]


@dataclass(frozen=True, eq=False)
class Document(Declaration[T | None]):
    """One value, which is replaced as a whole. A read returns None if there is no value."""

    type: TypeAdapter[T]
    _: KW_ONLY
    tags: Mapping[str, Callable[[T], object]] = field(default_factory=dict)
    """Small facts that are stored beside the value, for an `Expect` to test.

    The first tag is the document's mark, which must differ after each write.
    """
    cache_size: int = 0
    """How many parsed values a process keeps, for an immutable value that is read often."""


@dataclass(frozen=True, eq=False)
class Record(Declaration[T | None]):
    """One value that is written once and never changes, so a backup need not pause for it."""

    type: TypeAdapter[T]


@dataclass(frozen=True, eq=False)
class Log(Declaration[list[T]]):
    """A bounded list, newest entry first. A read leaves out any entry that is damaged."""

    type: TypeAdapter[T] | None
    """The type of an entry. With None, the entries are plain strings."""
    _: KW_ONLY
    most: int
    redact: Callable[[T, Erased], T] | None
    """Takes an erased person's id out of an entry. None states that no entry names another person.

    A person's log is searched only if that person exchanged a gift with the erased person.
    """


@dataclass(frozen=True, eq=False)
class Ranking(Declaration[dict[str, float]]):
    """A score for each of a server's people. A read returns them all, lowest score first."""

    _: KW_ONLY
    most: int | None = None
    """The most people that the ranking keeps. The lowest scores drop off."""
    scores_expire: bool = False
    """True if each score is a time, at which its entry may be dropped."""
    exclusions: str = ""
    """If people can be kept off the ranking, the first word of the key that lists them."""


@dataclass(frozen=True, eq=False)
class Counters(Declaration[dict[str, float]]):
    """Named numbers, which two commits can add to at the same time without a conflict.

    A read returns a whole number as an `int`, which is exact up to 2**63.
    """
