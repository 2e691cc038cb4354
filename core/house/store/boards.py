"""Which stored ranking is which leaderboard at a given time.

A season's number is part of its boards' keys, so one commit starts a new season with empty boards.
"""

from typing import get_args

from core.house.model.boards import BoardKind, SeasonKind, in_season, week_board_name
from core.house.model.config import Config
from core.house.store import stored
from core.house.store.declarations import Key

Board = Key[dict[str, float]]

RICHEST = stored.LASTING_BOARD.of("richest")
"""The board of free plus staked chips. A person enters by a movement that `is_own_doing`."""
RECENT = stored.RECENT_BOARD.of("recent")
"""The ranking of people by the time of their last round."""


def season_board(kind: SeasonKind, season: int) -> Board:
    return stored.LASTING_BOARD.of(in_season(kind, season))


def board_at(kind: BoardKind, config: Config, now: float) -> Board:
    match kind:
        case "richest":
            return RICHEST
        case "week" | "last-week":
            week = config.calendar.week(now) - (kind == "last-week")
            return stored.WEEK_BOARD.of(week_board_name(week))
    return season_board(kind, config.season)


def running_boards(config: Config, now: float) -> list[Board]:
    """Return the boards of this week and of this season."""
    seasons = [season_board(kind, config.season) for kind in get_args(SeasonKind)]
    return [board_at("week", config, now), *seasons]


def all_boards(config: Config, now: float) -> list[Board]:
    """Return every board that a server may have at this time."""
    declarations = stored.LASTING_BOARD, stored.WEEK_BOARD, stored.RECENT_BOARD
    return [key for each in declarations for key in each.server_keys(config, now)]
