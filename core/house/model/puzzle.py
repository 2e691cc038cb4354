"""A server's daily puzzle, and a person's answers to it. This is a stored format."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from core.game.moves import Move, Situation
from core.game.rules import Rules
from core.house.model.calendar import Calendar
from core.house.model.revised import Revised


@dataclass(frozen=True, slots=True)
class Puzzle(Revised):
    """A server's latest puzzle."""

    id: str
    date: date
    """The date in the server's time zone, which is only for display: a new zone may repeat one."""
    ends_at: float
    """The server's next midnight, which no change of its time zone moves."""
    rules: Rules
    """The server's rules when the puzzle was made."""
    questions: tuple[Situation, ...]


class Answer(NamedTuple):
    move: Move
    is_right: bool


@dataclass(frozen=True, slots=True)
class PuzzleTry(Revised):
    """A person's answers to their latest puzzle, and their streak."""

    puzzle_id: str = ""
    answers: tuple[Answer, ...] = ()
    is_next_shown: bool = False
    """True once the next question has reached the person, who may then answer it by typing."""
    finished_at: float | None = None
    """When the person last finished a puzzle."""
    streak: int = 0
    """The number of days in a row with a finished puzzle, as of `finished_at`."""

    @property
    def score(self) -> int:
        return sum(answer.is_right for answer in self.answers)

    def at(self, puzzle: Puzzle) -> "PuzzleTry":
        """Return the try at that puzzle, which has no answers if the puzzle is new."""
        if self.puzzle_id == puzzle.id:
            return self
        return replace(self, puzzle_id=puzzle.id, answers=(), is_next_shown=False)

    def after(self, answer: Answer) -> "PuzzleTry":
        return replace(self, answers=(*self.answers, answer), is_next_shown=False)

    def finished(self, calendar: Calendar, now: float) -> "PuzzleTry":
        """Return the try with today added to its streak, or with a new streak after a gap."""
        goes_on = self.finished_at is not None and calendar.is_unbroken(self.finished_at, now)
        return replace(self, finished_at=now, streak=self.streak + 1 if goes_on else 1)
