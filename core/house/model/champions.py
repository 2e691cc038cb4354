"""Who has won a season or a tournament. This is a stored format."""

from dataclasses import dataclass, replace
from typing import Literal

from core.house.model.person import Erased
from core.house.model.place import Place

MOST_HONOURS = 1000
"""How many of a server's newest are kept."""

TitleKind = Literal["season", "win", "accuracy", "tournament"]
"""A season's are named after the boards that they top."""


@dataclass(frozen=True, slots=True)
class Title:
    kind: TitleKind
    holders: tuple[str, ...]
    """Those who tied for it. The id of someone who has been forgotten is empty."""
    score: float
    """For a tournament, its pool."""


@dataclass(frozen=True, slots=True)
class Honours:
    """The titles of one season or tournament."""

    time: float
    titles: tuple[Title, ...]
    season: int = 0
    entrants: int = 0

    def without(self, erased: Erased) -> "Honours":
        """These honours with an erased person's id emptied."""
        person = erased.id
        titles = (
            replace(title, holders=tuple("" if each == person else each for each in title.holders))
            for title in self.titles
        )
        return replace(self, titles=tuple(titles))


@dataclass(frozen=True, slots=True)
class Announcement:
    """The end of a season, until the channel has been told. The titles are in the champions."""

    place: Place
    season: int
    has_reset: bool
    """True if every wallet has been reset as well."""
    language: str
