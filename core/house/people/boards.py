"""The leaderboards: what enters each, and when its week turns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from core.house.people.person import DAY_SECONDS, day_of

BoardKind = Literal["richest", "win", "week", "accuracy"]

RANKED_FROM_DECISIONS = 50
_WEEK_SECONDS = 7 * DAY_SECONDS


class Board(NamedTuple):
    name: str
    keep_seconds: int | None = None
    """After its last change. With None, for good."""
    most: int | None = None
    """Beyond this many people, the lowest drop off."""


RICHEST = Board("richest")
"""It follows each wallet, from the first movement that is its owner's own doing."""
BIGGEST_WIN = Board("win")
ACCURACY = Board("accuracy")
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


class Standings(NamedTuple):
    top: list[tuple[str, float]]
    own: tuple[int, float] | None
    """The asker's rank, from 1, and score."""
    size: int


def week_board(now: float) -> Board:
    """Weeks turn on Monday. Day 0 was a Thursday."""
    return Board(f"week{(day_of(now) + 3) // 7}", keep_seconds=_WEEK_SECONDS + DAY_SECONDS)


def board_at(kind: BoardKind, now: float) -> Board:
    boards = {"richest": RICHEST, "win": BIGGEST_WIN, "week": week_board(now), "accuracy": ACCURACY}
    return boards[kind]


def kept_boards(now: float) -> list[Board]:
    """All that a server may have at this time."""
    past_weeks = [week_board(now - weeks * _WEEK_SECONDS) for weeks in (1, 2)]
    return [*(board_at(kind, now) for kind in get_args(BoardKind)), *past_weeks, RECENT]


def rank_round(person: str, net: int, now: float) -> Iterator[Rank]:
    if net > 0:
        yield Rank(person, BIGGEST_WIN, "raise", net)
    yield Rank(person, week_board(now), "add", net)
    yield Rank(person, RECENT, "set", now)


def unrank_play(person: str, now: float) -> Unrank:
    """Off every board that their rounds put them on."""
    return Unrank(person, [board for board in kept_boards(now) if board != RICHEST])
