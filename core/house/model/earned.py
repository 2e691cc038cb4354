"""The titles that people earn, and that no shop sells. Their ids are a stored format."""

from enum import StrEnum

BEST_MOVES_RUN = 50
PUZZLE_STREAK_DAYS = 7
PRACTICE_RUN = 25
COMPANY_PEOPLE = 5


class EarnedTitle(StrEnum):
    """A title for skill, for a rare hand or for company. The shop lists them in this order."""

    BEST_MOVES = "best-moves"
    PERFECT_PUZZLE = "perfect-puzzle"
    PUZZLE_WEEK = "puzzle-week"
    PRACTICE_RUN = "practice-run"
    CLEAN_COUNT = "clean-count"
    FOUR_HANDS = "four-hands"
    TWO_DOUBLES = "two-doubles"
    LONG_21 = "long-21"
    THREE_SEVENS = "three-sevens"
    COMPANY = "company"
    FINALIST = "finalist"
    TOURNAMENT_WIN = "tournament-win"
