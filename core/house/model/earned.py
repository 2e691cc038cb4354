"""The titles that people earn, and that no shop sells. Their ids are a stored format."""

from enum import StrEnum

PUZZLE_STREAK_DAYS = 7
PRACTICE_RUN = 25


class EarnedTitle(StrEnum):
    PERFECT_PUZZLE = "perfect-puzzle"
    PUZZLE_WEEK = "puzzle-week"
    PRACTICE_RUN = "practice-run"
    CLEAN_COUNT = "clean-count"
