"""The leaderboards: what enters each, and when each starts afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from core.house.servers.calendar import DAY_SECONDS, Calendar
from core.house.servers.config import Config

SeasonKind = Literal["season", "win", "accuracy"]
BoardKind = Literal["richest", "week", "last-week", SeasonKind]

RANKED_FROM_DECISIONS = 50
_WEEK_SECONDS = 7 * DAY_SECONDS


class Board(NamedTuple):
    name: str
    keep_seconds: int | None = None
    """After its last change. With None, for good."""
    most: int | None = None
    """Beyond this many people, the lowest drop off."""


RICHEST = Board("richest")
"""By free and staked chips, from the first movement that is their owner's own doing."""
RECENT = Board("recent", most=1000)
"""By the time of each person's last round."""


@dataclass(slots=True)
class Rank:
    """Sets a person's score, adds to it, or raises it if this one is higher."""

    person: str
    board: Board
    how: Literal["set", "add", "raise"]
    score: float


@dataclass(slots=True)
class Unrank:
    person: str
    boards: Sequence[Board]


@dataclass(slots=True)
class Exclude:
    """Keeps a person off these boards for as long as each lasts. It stores a hash of their id."""

    person: str
    boards: Sequence[Board]


@dataclass(slots=True)
class DropBoards:
    boards: Sequence[Board]


class Placing(NamedTuple):
    rank: int
    """From 1. Equal scores share a rank, and the next is skipped: 1, 1, 3."""
    person: str
    score: float


class Standings(NamedTuple):
    """Part of a board, without those who are banned."""

    rows: list[Placing]
    own: Placing | None
    size: int
    is_excluded: bool
    """True if the person who asks cannot be ranked on this board."""


def in_season(name: str, season: int) -> str:
    """The first has the plain names, so all that was played in format 1 is part of it."""
    return name if season == 1 else f"{name}-{season}"


def season_board(kind: SeasonKind, season: int) -> Board:
    return Board(in_season(kind, season))


def season_boards(season: int) -> list[Board]:
    """With those of the season before, which a round that ended with it may have brought back."""
    seasons = range(max(1, season - 1), season + 1)
    return [season_board(kind, each) for each in seasons for kind in get_args(SeasonKind)]


def week_board(week: int) -> Board:
    """It is shown for another week after its own."""
    return Board(f"week{week}", keep_seconds=2 * _WEEK_SECONDS + DAY_SECONDS)


def week_boards(now: float) -> list[Board]:
    """Those that may be kept at this time, in whatever zone."""
    week = Calendar().week(now)
    return [week_board(each) for each in range(week - 4, week + 2)]


def board_at(kind: BoardKind, config: Config, now: float) -> Board:
    match kind:
        case "richest":
            return RICHEST
        case "week" | "last-week":
            return week_board(config.calendar.week(now) - (kind == "last-week"))
    return season_board(kind, config.season)


def kept_boards(season: int, now: float) -> list[Board]:
    """All that a server may have at this time."""
    return [RICHEST, RECENT, *season_boards(season), *week_boards(now)]


def running_boards(config: Config, now: float) -> list[Board]:
    """Those of this week and this season."""
    return [
        board_at("week", config, now),
        *(board_at(kind, config, now) for kind in get_args(SeasonKind)),
    ]


def rank_round(person: str, net: int, config: Config, now: float) -> Iterator[Rank]:
    if net > 0:
        yield Rank(person, board_at("win", config, now), "raise", net)
    yield Rank(person, board_at("week", config, now), "add", net)
    yield Rank(person, board_at("season", config, now), "add", net)
    yield Rank(person, RECENT, "set", now)
