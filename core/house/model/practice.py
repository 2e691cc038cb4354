"""A person's practice of decisions. This is a stored format."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from core.game.games import GameName
from core.game.moves import Situation
from core.game.rules import Rules
from core.house.model.revised import Revised
from core.odds.positions import Position

Occasion = Literal["turn", "offer", "doubled"]
"""When a decision is made: on an ordinary turn, on an offer such as insurance, or once doubled."""


class Exercise(NamedTuple):
    """A decision to practise, without the cards' order or suits."""

    position: Position
    occasion: Occasion = "turn"


@dataclass(frozen=True, slots=True)
class Lesson:
    """An exercise, and why it is asked."""

    exercise: Exercise
    habit: str = ""
    """The key of the person's habit that the exercise was drawn for, if any."""
    is_chosen: bool = False
    """True if the person asked for the exercise. They know its answer, so it is part of no run."""
    misses: int = 0
    """How often the person has just missed the exercise."""


@dataclass(frozen=True, slots=True)
class Question:
    """A lesson as it was dealt, with all that its verdict depends on."""

    id: str
    """A random id for the question's buttons. A counter would start again after an erasure."""
    lesson: Lesson
    rules: Rules
    situation: Situation
    is_shown: bool = False
    """True once a message has shown the question. Until then no typed move answers it."""


class Retry(NamedTuple):
    """A missed lesson that is to be asked again."""

    lesson: Lesson
    game: GameName
    due: int
    """The value of `Practice.answers` from which the lesson is asked."""


class Mastery(NamedTuple):
    """How far a person is in unlearning a habit."""

    cost: float
    """The habit's tally when the count began. Another tally means a new mistake at a table."""
    right: int = 0
    """How many of the habit's questions in a row were answered right."""
    due: int = 0
    """The value of `Practice.answers` from which the habit may be asked again."""


@dataclass(frozen=True, slots=True)
class Practice(Revised):
    """A person's run of right answers, the questions that wait, and what decides the next ones."""

    run: int = 0
    best_run: int = 0
    answers: int = 0
    question: Question | None = None
    """The run's next question. Asking again does not replace it, so no hand can be skipped."""
    chosen: Question | None = None
    """A question that the person asked for, which comes before `question`."""
    retries: tuple[Retry, ...] = ()
    recent: tuple[Position, ...] = ()
    """The positions that were last asked, newest first."""
    mastery: Mapping[str, Mastery] = field(default_factory=dict)
    """The mastery of each habit, by the habit's key, least recently practised first."""

    @property
    def pending(self) -> Question | None:
        """The question to answer now."""
        return self.chosen or self.question

    def with_pending(self, question: Question) -> Self:
        return replace(self, chosen=question) if self.chosen else replace(self, question=question)
