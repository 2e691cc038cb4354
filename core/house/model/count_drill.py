"""A person's practice of the Hi-Lo count. This is a stored format.

A drill's rounds are all dealt at its start, and shown one at a time. After every few rounds comes a
check, which asks for the running count. After the last check, the drill asks for the true count.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from core.game.cards import PACK, Card
from core.house.model.revised import Revised
from core.odds.counting import roundings, running_count

DECKS = 6
ROUNDS_PER_CHECK = 3
CHECKS = 5
ROUNDS = CHECKS * ROUNDS_PER_CHECK
ANSWERS = range(-12, 13)
"""The counts that every question offers. A drill is dealt so that its right answers are here."""
DRILL_DAYS = 90
"""How long a drill is kept after its last step."""

DrillRound = tuple[tuple[Card, ...], ...]
"""The cards of each hand of a finished round, the dealer's first."""


class DrillStage(Enum):
    """What a drill shows, and so what it is waiting for."""

    ROUND = auto()
    CHECK = auto()
    """A round, with the question for the running count."""
    SLIP = auto()
    """The review of a check that was answered wrongly."""
    TRUE_COUNT = auto()
    OVER = auto()


@dataclass(frozen=True, slots=True)
class Check:
    """An answered check, with the rounds since the check before it."""

    rounds: dict[int, DrillRound]
    """The rounds by their numbers, which start at 1."""
    count_before: int
    count: int
    answer: int

    @property
    def is_right(self) -> bool:
        return self.answer == self.count


@dataclass(frozen=True, slots=True)
class CountDrill(Revised):
    """One shoe of a person's own, and how far they have counted it."""

    id: str
    rounds: tuple[DrillRound, ...]
    shown: int = 1
    """The number of the last round that was shown."""
    answers: tuple[int, ...] = ()
    """The person's answer to each check so far, and last of all their true count."""
    is_reviewing: bool = False
    """True from a wrong answer to a check until the person goes on."""
    is_question_shown: bool = False
    """True once the open question has reached the person, who may then answer it by typing."""

    def __post_init__(self) -> None:
        if not (len(self.rounds) == ROUNDS and all(self.rounds) and 1 <= self.shown <= ROUNDS):
            raise ValueError("the drill lacks a round")
        if not 0 <= self.shown - self.checked <= ROUNDS_PER_CHECK:
            raise ValueError("the drill's answers do not match its rounds")

    @property
    def step_id(self) -> str:
        """An id for this step of this drill, so that a button can match no other."""
        return f"{self.id}.{self.shown}.{len(self.answers)}"

    @property
    def checked(self) -> int:
        """The number of the round at which the last check was answered, or 0."""
        return min(len(self.answers), CHECKS) * ROUNDS_PER_CHECK

    @property
    def stage(self) -> DrillStage:
        if len(self.answers) > CHECKS:
            return DrillStage.OVER
        if self.is_reviewing:
            return DrillStage.SLIP
        if self.checked == ROUNDS:
            return DrillStage.TRUE_COUNT
        return (
            DrillStage.CHECK if self.shown == self.checked + ROUNDS_PER_CHECK else DrillStage.ROUND
        )

    @property
    def is_asking(self) -> bool:
        return self.stage in (DrillStage.CHECK, DrillStage.TRUE_COUNT)

    @property
    def checks(self) -> list[Check]:
        """The checks that have been answered."""
        checks = []
        for start, answer in zip(range(0, ROUNDS, ROUNDS_PER_CHECK), self.answers, strict=False):
            end = start + ROUNDS_PER_CHECK
            rounds = dict(enumerate(self.rounds[start:end], start + 1))
            checks.append(Check(rounds, self.count_after(start), self.count_after(end), answer))
        return checks

    @property
    def decks_left(self) -> int:
        """The decks that are left after the last round, to the nearest whole deck."""
        return round(DECKS - len(cards_of(*self.rounds)) / len(PACK))

    @property
    def true_count(self) -> float:
        """The true count after the last round, by the decks that the person is told are left."""
        return self.count_after(ROUNDS) / self.decks_left

    @property
    def is_true_count_right(self) -> bool:
        """True if the person has given the true count, rounded in any usual way."""
        return self.stage is DrillStage.OVER and self.answers[-1] in roundings(self.true_count)

    @property
    def is_clean(self) -> bool:
        """True if the drill is over, and every answer was right."""
        return self.is_true_count_right and all(check.is_right for check in self.checks)

    def count_after(self, rounds: int) -> int:
        """Return the running count after that many rounds."""
        return running_count(cards_of(*self.rounds[:rounds]))

    def with_next_round(self) -> Self:
        return replace(self, shown=self.shown + 1)

    def with_answer(self, answer: int) -> Self:
        """Return the drill after an answer. A right one leads on, and a slip to its review."""
        answered = replace(self, answers=(*self.answers, answer))
        if answered.stage is DrillStage.OVER:
            return answered
        if answered.checks[-1].is_right:
            return answered.from_last_check()
        return replace(answered, is_reviewing=True)

    def from_last_check(self) -> Self:
        """Return the drill at what follows its last check: a round, or the true count."""
        return replace(self, shown=min(self.checked + 1, ROUNDS), is_reviewing=False)


def cards_of(*rounds: DrillRound) -> list[Card]:
    return [card for round_ in rounds for hand in round_ for card in hand]
