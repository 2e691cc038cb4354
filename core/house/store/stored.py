"""Everything that the house stores, apart from chips. This is a stored format.

Chips, their ledgers and people's display names are in the `Books`, which only a commit's
movements change. `declarations.py` explains the shapes and their options.
"""

from operator import attrgetter
from typing import Annotated, get_args

from pydantic import Field, TypeAdapter

from core.game.records import RetiredShoe, RoundRecord
from core.house.model.activity import KEEP_DAYS, WINDOW_DAYS, utc_day
from core.house.model.admin_log import LOG_ENTRIES, AdminAct
from core.house.model.boards import SeasonKind, in_season, week_board_name
from core.house.model.calendar import DAY_SECONDS, Calendar
from core.house.model.champions import MOST_HONOURS, Announcement, Honours
from core.house.model.config import Config
from core.house.model.count_drill import DRILL_DAYS, CountDrill
from core.house.model.history import HISTORY_DAYS, HISTORY_ROUNDS, PastRound
from core.house.model.imports import CONFIRM_SECONDS, HeldImport, ImportResult, ImportRows
from core.house.model.news import MOST_NEWS, NEWS_DAYS, News, news_without
from core.house.model.person import Profile
from core.house.model.posted import ONLY_VERSION
from core.house.model.practice import Practice
from core.house.model.puzzle import Puzzle, PuzzleTry
from core.house.model.puzzle_recap import RECAP_SECONDS, Recap, ServerStreak
from core.house.model.results import MOST_RESULTS, TournamentResult
from core.house.model.roles import FailingRoles, GivenRoles
from core.house.model.shop import Belongings, Shop
from core.house.model.timers import StoredJob
from core.house.model.tournament import RECENTLY_ENDED_SECONDS, PausedSeries, Tournament
from core.house.store.declarations import Counters, Declaration, Document, Log, Ranking, Record
from core.odds.positions import Position
from core.odds.puzzles import DECISIONS

_HISTORY_SECONDS = HISTORY_DAYS * DAY_SECONDS
_WEEK_SECONDS = 7 * DAY_SECONDS
_BY_REVISION = {"revision": attrgetter("revision")}

# A server's settings and lists.

CONFIG = Document(
    "config",
    "server",
    TypeAdapter(Config),
    tags=_BY_REVISION,
    cache_size=256,
)
ADMIN_LOG = Log("log", "server", TypeAdapter(AdminAct), most=LOG_ENTRIES, redact=AdminAct.without)
CHAMPIONS = Log(
    "champions", "server", TypeAdapter(Honours), most=MOST_HONOURS, redact=Honours.without
)
BANS = Ranking("bans", "server", scores_expire=True)
"""When each person's ban ends. A board hides a banned person's score, but keeps it."""
ANNOUNCEMENT = Document(
    "announcement",
    "server",
    TypeAdapter(Announcement),
    tags={"version": lambda _: ONLY_VERSION},
    index="announcements",
)
"""A season's end that has yet to be posted, named by the season's number."""
GREETED = Document("greeted", "server", TypeAdapter(int), tags={"mark": lambda added_at: added_at})
"""The Unix time of the bot's last addition to the server for which a hello was claimed."""
JOB = Document(
    "job",
    "server",
    TypeAdapter(StoredJob),
    tags={"mark": lambda job: job.mark, "kind": lambda job: job.kind},
    index="jobs",
)

# A person's own.

PROFILE = Document(
    "profile",
    "person",
    TypeAdapter(Profile),
    tags=_BY_REVISION,
    outlasts_erasure=True,
)
"""A person's limits and cooldowns. `Profile.after_erasure` says which outlast an erasure."""
TALLIES = Counters("stats", "person")
HISTORY = Log(
    "history",
    "person",
    TypeAdapter(PastRound),
    most=HISTORY_ROUNDS,
    redact=None,
    keep_seconds=_HISTORY_SECONDS,
)
NEWS: Log[News] = Log(
    "news",
    "person",
    TypeAdapter(Annotated[News, Field(discriminator="kind")]),
    most=MOST_NEWS,
    redact=news_without,
    keep_seconds=NEWS_DAYS * DAY_SECONDS,
)

# Titles and their roles.

SHOP = Document("shop", "server", TypeAdapter(Shop), tags=_BY_REVISION)
BELONGINGS = Document("titles", "person", TypeAdapter(Belongings), tags=_BY_REVISION)
EARNED_TITLES = Counters("earned", "person")
"""The Unix time at which a person earned each title. Only an `Award` writes this."""
GIVEN_ROLES = Document("roles", "person", TypeAdapter(GivenRoles), is_erased_later=True)
"""Only the person's `RoleUpdate` writes this. After an erasure, that job deletes it too."""
FAILING_ROLES = Document("failing-roles", "server", TypeAdapter(FailingRoles))
CROWNED = Ranking("crowned", "server")
"""The people who are owed the champion's role, and when each last won it."""

# The daily puzzle.

PUZZLE = Document("puzzle", "server", TypeAdapter(Puzzle), tags=_BY_REVISION)
PUZZLE_POSITIONS = Document("puzzle-positions", "server", TypeAdapter(tuple[Position, ...]))
"""Each `Position` that the latest puzzles asked, oldest first. Only a new puzzle reads these."""
PUZZLE_TRY = Document(
    "puzzle-try",
    "person",
    TypeAdapter(PuzzleTry),
    tags=_BY_REVISION,
    keep_seconds=_WEEK_SECONDS,
    is_self_contained=True,
)
"""A person's latest try. It expires only once its streak has long been broken."""
PUZZLE_MARKER = Document(
    "puzzle-marker", "person", TypeAdapter(float), outlasts_erasure=True, is_self_contained=True
)
"""The end of the puzzle that a person has begun to answer, at which time the marker expires."""

# The puzzle's recap.

PUZZLE_SCORES = range(DECISIONS + 1)


def finishers_name(day: int, score: int) -> str:
    return f"{day}-{score}"


def _recap_days(config: Config, now: float) -> range:
    """Return each of the server's days whose scores or recap may be stored, and the next day."""
    return range(config.calendar.day(now - RECAP_SECONDS) - 1, config.calendar.day(now) + 2)


PUZZLE_STREAK = Document("puzzle-streak", "server", TypeAdapter(ServerStreak), tags=_BY_REVISION)
PUZZLE_FINISHERS = Ranking(
    "puzzle-finishers",
    "server",
    names=lambda config, now: [
        finishers_name(day, score) for day in _recap_days(config, now) for score in PUZZLE_SCORES
    ],
    keep_seconds=RECAP_SECONDS,
)
"""The people who got one score on one day, ranked by their negated time of finishing."""
RECAP = Document(
    "recap",
    "server",
    TypeAdapter(Recap),
    tags={"version": lambda _: ONLY_VERSION},
    names=lambda config, now: map(str, _recap_days(config, now)),
    keep_seconds=RECAP_SECONDS,
)
"""A recap that has yet to be posted, named by the number of the day that it sums up."""

# Practice.

PRACTICE = Document(
    "practice", "person", TypeAdapter(Practice), tags=_BY_REVISION, is_self_contained=True
)
COUNT_DRILL = Document(
    "count-drill",
    "person",
    TypeAdapter(CountDrill),
    tags=_BY_REVISION,
    keep_seconds=DRILL_DAYS * DAY_SECONDS,
    is_self_contained=True,
)

# Leaderboards. `boards.py` picks the one for a purpose and a time.


def season_board_names(season: int) -> list[str]:
    """Return the board names of a season, and of the last, which a late round may recreate."""
    seasons = range(max(1, season - 1), season + 1)
    return [in_season(kind, each) for each in seasons for kind in get_args(SeasonKind)]


def _week_board_names(now: float) -> list[str]:
    """Return the name of each weekly board that may be stored at this time, in any time zone."""
    week = Calendar().week(now)
    return [week_board_name(each) for each in range(week - 4, week + 2)]


LASTING_BOARD = Ranking(
    "board",
    "server",
    names=lambda config, _: ["richest", *season_board_names(config.season)],
    exclusions="excluded",
)
WEEK_BOARD = Ranking(
    "board",
    "server",
    names=lambda _, now: _week_board_names(now),
    exclusions="excluded",
    keep_seconds=2 * _WEEK_SECONDS + DAY_SECONDS,  # "Last week" shows it for one more week.
)
RECENT_BOARD = Ranking("board", "server", names=lambda *_: ["recent"], most=1000)

# The overview's counts, which `activity.py` keeps. A reset leaves them.

ACTIVITY_SECONDS = KEEP_DAYS * DAY_SECONDS


def _day_names(today: int, *, ahead: int) -> list[str]:
    """Return the number of each day whose counts may still be stored, and of the days ahead."""
    return [str(day) for day in range(today - KEEP_DAYS - 2, today + ahead + 1)]


ACTIVITY = Counters(
    "activity",
    "server",
    names=lambda _, now: _day_names(utc_day(now), ahead=1),
    keep_seconds=ACTIVITY_SECONDS,
)
"""A UTC day's rounds and its chips by source, for each quarter of an hour."""
COUNTING = Counters("counting", "server")
"""Under "since", the Unix time of the server's first count."""
ACTIVE_PLAYERS = Ranking("active", "server", scores_expire=True, keep_seconds=ACTIVITY_SECONDS)
"""For each player, the time of their last round plus `ACTIVITY_SECONDS`."""
GIFTS_RECEIVED = Counters("received", "person", keep_seconds=ACTIVITY_SECONDS)
"""The chips that a person was given on each of the server's days."""
MOST_GIFTED = Ranking(
    "gifted",
    "server",
    names=lambda config, now: _day_names(config.calendar.day(now), ahead=WINDOW_DAYS),
    most=20,  # More than are shown, since an erasure leaves a gap.
    keep_seconds=ACTIVITY_SECONDS,
)
"""The people who were given the most chips in a window of days, named by its last day."""

# Tables and what they leave behind.

TABLE: Declaration[None] = Declaration("table", "server", is_referred_to=True)
"""A table's state, which is read through `TableStore` and written by `SaveTable`."""
CLOSED_TABLE_SECONDS = DAY_SECONDS
"""The TTL of a closed table. It holds no chips, but has shown its next shoe's commitment."""
TABLE_TRACE_SECONDS = _HISTORY_SECONDS
"""The TTL of a damaged table's copy."""
WHEREABOUTS: Declaration[None] = Declaration("whereabouts", "person", outlasts_erasure=True)
"""The channels' tables that name a person. `SaveTable` keeps the list, and `TableStore` reads it.

An erasure empties the list by clearing those tables. Deleting the list instead would lose track of
a seat that the person took meanwhile. So its key has a hash in place of the id.
"""
ROUND = Record(
    "round",
    "server",
    TypeAdapter(RoundRecord),
    is_referred_to=True,
    # A shoe outlives its first round by some hours at most, and needs all its rounds.
    keep_seconds=_HISTORY_SECONDS + DAY_SECONDS,
)
SHOE = Record(
    "shoe", "server", TypeAdapter(RetiredShoe), is_referred_to=True, keep_seconds=_HISTORY_SECONDS
)
"""A retired shoe, named by its fingerprint."""
RECENT_SHOES: Log[str] = Log(
    "shoes",
    "server",
    None,
    most=25,
    redact=None,
    is_referred_to=True,
    keep_seconds=_HISTORY_SECONDS,
)
"""The fingerprints of a table's last shoes, named by the table."""

# Tournaments.

TOURNAMENT = Document(
    "tournament",
    "server",
    TypeAdapter(Tournament),
    tags={
        "mark": lambda tournament: tournament.mark,
        "phase": lambda tournament: f"{tournament.id}:{tournament.phase}",
        "version": lambda tournament: tournament.version,
    },
    index="tournaments",
    cache_size=32,  # Each click of a qualifier reads a tournament, which may list 500 people.
)
"""A tournament, named by the channel in which it is held."""
PAUSED_SERIES = Document("paused-series", "server", TypeAdapter(PausedSeries), index="paused")
"""A series that opens no tournament until an admin resumes it, named by its channel."""
RESULTS = Log(
    "results",
    "server",
    TypeAdapter(TournamentResult),
    most=MOST_RESULTS,
    redact=TournamentResult.without,
)
"""The result of the last tournament that was won in each channel."""
RECENT_ENTRANTS = Ranking(
    "entrants", "server", scores_expire=True, keep_seconds=RECENTLY_ENDED_SECONDS
)
"""For each entrant, the time until which their tournament counts as just ended."""

# Imports of chips.

HELD_IMPORT = Document(
    "import",
    "person",
    TypeAdapter(HeldImport),
    tags={"token": lambda held: held.token},
    keep_seconds=CONFIRM_SECONDS,
    is_backed_up=False,
)
"""An admin's import that awaits an answer. A newer import of that admin's replaces it."""
RUNNING_IMPORT = Document("importing", "server", TypeAdapter(ImportRows))
LAST_IMPORT = Document(
    "imported",
    "server",
    TypeAdapter(ImportResult),
    keep_seconds=CONFIRM_SECONDS,
    is_backed_up=False,
)
