"""Who has won a season or a tournament. This is a stored format."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from core.house.model.person import Erased
from core.house.model.place import Place

MOST_HONOURS = 1000
"""How many of a server's newest `Honours` are kept."""
FEWEST_FOR_PRIZES = 4
"""How many must have played for a prize, a role or a title that needs no admin to watch it.

With fewer, two spare accounts could collect them all year.
"""

TitleKind = Literal["season", "win", "accuracy", "tournament"]
"""What a title was won for. A season's titles are named after the boards that were topped."""
_PRIZED: tuple[TitleKind, ...] = "season", "win"
"""The titles that earn a season's prize. Accuracy earns none, since the chart has the answers."""


@dataclass(frozen=True, slots=True)
class Title:
    kind: TitleKind
    holders: tuple[str, ...]
    """The ids of the winners, who are several after a tie. An erased person's id is empty."""
    score: float
    """The winning score on the board or, for a tournament, the size of the pool."""


@dataclass(frozen=True, slots=True)
class Honours:
    """The titles of one season or tournament."""

    time: float
    titles: tuple[Title, ...]
    season: int = 0
    entrants: int = 0
    """How many people played in the tournament or the season."""
    prize: int = 0
    """The setting `season_prize` as a season ended, even if too few had played to earn it."""

    def prize_for(self, title: Title) -> int:
        """Return the chips that the title's holders share."""
        return self.prize if title.kind in _PRIZED and self.entrants >= FEWEST_FOR_PRIZES else 0

    @property
    def winners(self) -> list[str]:
        """The holders of each title that has a prize. An erasure changes nobody's position."""
        return [each for title in self.titles if self.prize_for(title) for each in title.holders]

    @property
    def prizes(self) -> Counter[str]:
        """Each winner's chips. Of those that a tie cannot share, the first holders get one each."""
        prizes = Counter[str]()
        for title in self.titles:
            share, odd_chips = divmod(self.prize_for(title), len(title.holders))
            for position, holder in enumerate(title.holders):
                prizes[holder] += share + (position < odd_chips)
        return prizes

    def without(self, erased: Erased) -> "Honours":
        """Return these honours with an erased person's id emptied."""
        person = erased.id
        titles = (
            replace(title, holders=tuple("" if each == person else each for each in title.holders))
            for title in self.titles
        )
        return replace(self, titles=tuple(titles))


def honours_of(season: int, champions: Iterable[Honours]) -> Honours:
    """Return a season's honours from among a server's, or empty honours if they are lost."""
    return next((each for each in champions if each.season == season), Honours(0, (), season))


@dataclass(frozen=True, slots=True)
class Announcement:
    """A season's end, stored until it is posted. The season's titles are in `CHAMPIONS`."""

    place: Place
    season: int
    has_reset: bool
    """True if every wallet has been reset as well."""
    language: str
