"""The kinds of leaderboard, and a page of one."""

from typing import Literal, NamedTuple

SeasonKind = Literal["season", "win", "accuracy"]
"""The boards that start afresh with each season: net winnings, biggest win and accuracy."""
BoardKind = Literal["richest", "week", "last-week", SeasonKind]
RANKED_FROM_DECISIONS = 50
"""A person enters the accuracy board after this many decisions in a season."""


class Placing(NamedTuple):
    rank: int
    """From 1. Equal scores share a rank, and the next rank is skipped: 1, 1, 3."""
    person: str
    score: float


class Standings(NamedTuple):
    """A page of a board, without the people who are banned."""

    rows: list[Placing]
    own: Placing | None
    """The placing of the person who asks."""
    size: int
    is_excluded: bool
    """True if the person who asks cannot be ranked on this board."""


def in_season(name: str, season: int) -> str:
    """The name of a board or a tally in a season. Season 1 has the plain names of format 1."""
    return name if season == 1 else f"{name}-{season}"
