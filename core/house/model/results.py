"""The result of a tournament, which outlasts the tournament. This is a stored format."""

from dataclasses import dataclass, replace

from core.house.model.person import Erased

MOST_RESULTS = 10
"""How many of a server's channels keep their last result."""


@dataclass(frozen=True, slots=True)
class Finalist:
    """One row of a final's standings."""

    person: str
    """The finalist's id, which is empty once the finalist has been erased."""
    place: int
    """The finalist's place, from 1. Tied finalists share one."""
    stack: int
    lasted: int | None
    """How many hands the finalist lasted, or None if the finalist was never out."""
    prize: int
    is_placed_by_qualifier: bool = False


@dataclass(frozen=True, slots=True)
class TournamentResult:
    channel: str
    time: float
    players: int
    """How many people played a hand, and are not banned."""
    pool: int
    withheld_prize: int
    """The prize that the house did not add, since too few people played."""
    finalists: tuple[Finalist, ...]
    others: tuple[str, ...] = ()
    """The people whom the qualifier placed below the finalists, best first."""

    @property
    def places(self) -> dict[str, int]:
        """The place of everyone who has one."""
        below = enumerate(self.others, start=len(self.finalists) + 1)
        in_final = {each.person: each.place for each in self.finalists}
        return in_final | {person: place for place, person in below}

    def without(self, erased: Erased) -> "TournamentResult":
        """Return the result with an erased person's id emptied."""
        finalists = (
            replace(each, person="") if each.person == erased.id else each
            for each in self.finalists
        )
        others = ("" if each == erased.id else each for each in self.others)
        return replace(self, finalists=tuple(finalists), others=tuple(others))
