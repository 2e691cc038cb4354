"""The kinds of leaderboard, and the types for one page of a leaderboard."""

from typing import Literal, NamedTuple

SeasonKind = Literal["season", "win", "accuracy"]
"""The boards that start afresh with each season: net winnings, biggest win and accuracy."""
BoardKind = Literal["richest", "week", "last-week", SeasonKind]
RANKED_FROM_DECISIONS = 50
"""A person enters the accuracy board after this many decisions in a season."""


class Placing(NamedTuple):
    rank: int
    """The rank, from 1. Equal scores share a rank, and the next rank is skipped: 1, 1, 3."""
    person: str
    score: float


class Standings(NamedTuple):
    """A page of a board, without the people who are banned."""

    rows: list[Placing]
    own: Placing | None
    """The placing of the person who asks, if that person is ranked."""
    size: int
    is_excluded: bool
    """True if the person who asks cannot be ranked on this board."""


def in_season(name: str, season: int) -> str:
    """Return a board's or a tally's name in a season. Season 1 keeps format 1's plain names."""
    return name if season == 1 else f"{name}-{season}"


def week_board_name(week: int) -> str:
    return f"week{week}"
