"""The days in a row on which a server's puzzle was played. This is a stored format."""

from dataclasses import dataclass

from core.house.model.revised import Revised


@dataclass(frozen=True, slots=True)
class ServerStreak(Revised):
    """A server's streak."""
