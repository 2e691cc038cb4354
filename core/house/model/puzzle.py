"""A server's daily puzzle, and a person's answers to it. This is a stored format."""

from dataclasses import dataclass

from core.house.model.revised import Revised


@dataclass(frozen=True, slots=True)
class Puzzle(Revised):
    """A server's latest puzzle."""


@dataclass(frozen=True, slots=True)
class PuzzleTry(Revised):
    """A person's answers to their latest puzzle."""
