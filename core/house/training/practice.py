"""Practice: decisions without end, which grow harder with the run."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from core.game.games import GAMES
from core.game.moves import Move
from core.game.refusals import Refusal
from core.game.shuffle import CardSource
from core.house.coaching.coach import Coach
from core.house.coaching.habits import Habit
from core.house.coaching.solutions import Solutions
from core.house.model.earned import PRACTICE_RUN, EarnedTitle
from core.house.model.practice import Practice, Question
from core.house.store import stored
from core.house.store.changes import Award, Change, Put
from core.house.store.context import Context
from core.house.store.errors import StoreUnavailable, Unreadable
from core.house.store.request import Request
from core.house.training import lessons
from core.house.training.admission import admit
from core.house.training.exercises import Exercises


class Answered(NamedTuple):
    """An answer that counted."""

    question: Question
    move: Move
    run_before: int


class Turn(NamedTuple):
    """A person's practice after a request, with the question to show and any answer to judge."""

    practice: Practice
    question: Question
    answered: Answered | None = None


_Step = Callable[[Practice, Random], tuple[Practice, Answered | None]]


@dataclass
class Practices:
    context: Context
    solutions: Solutions
    cards: CardSource
    coach: Coach

    async def ask(self, request: Request) -> Turn:
        """Return the pending question, which is dealt if there is none."""
        return await self._take_turn(request, lambda practice, _: (practice, None))

    async def answer(self, request: Request, move_for: Callable[[Question], Move | None]) -> Turn:
        """Answer the pending question, and deal the next.

        `move_for` returns the person's answer to that question. None, or an illegal move, changes
        nothing.
        """

        def step(practice: Practice, random: Random) -> tuple[Practice, Answered | None]:
            question = practice.pending
            if not (question and (move := move_for(question)) and move in question.situation.moves):
                return practice, None
            after = lessons.after_answer(practice, question, move is question.best, random)
            return after, Answered(question, move, practice.run)

        return await self._take_turn(request, step)

    async def choose(self, request: Request, habit: Habit, hand: str) -> Turn:
        """Put a question on a habit before the run's question, if the rules have such a question.

        `hand` is the ranks of the player's cards to ask about, or "" for any that fit.
        """
        exercises = await self._exercises(request, habit.game)

        def step(practice: Practice, random: Random) -> tuple[Practice, None]:
            practice = replace(practice, chosen=None)
            return lessons.with_chosen(practice, exercises, habit, hand, random), None

        return await self._take_turn(request, step)

    async def can_choose(self, request: Request, habit: Habit) -> bool:
        """True if the person may practise here, and `choose` would find a question."""
        with suppress(Refusal):
            return bool((await self._exercises(request, habit.game)).for_habit(habit))
        return False

    async def note_shown(self, request: Request, question: Question) -> None:
        """Note that a message has shown the question. If that fails, it is only shown again."""

        async def decide(now: float) -> tuple[None, list[Change]]:
            practice, mark = await self._read(request)
            if practice.pending != question:
                return None, []
            shown = replace(question, is_shown=True)
            if practice.chosen:
                practice = replace(practice, chosen=shown)
            else:
                practice = replace(practice, question=shown)
            return None, [_save(request.person, practice, mark)]

        if not question.is_shown:
            with suppress(Refusal, StoreUnavailable):
                await self.context.transact(request.part("shown"), decide)

    async def _take_turn(self, request: Request, step: _Step) -> Turn:
        """Apply a step to the person's practice, and deal a question if that leaves none."""
        exercises, person = await self._exercises(request), request.person
        habits = await self.coach.habits(request.server, person)

        async def decide(now: float) -> tuple[Turn, list[Change]]:
            admitted, random = await admit(self.context, request), Random(self.cards.new_seed())
            before, mark = await self._read(request)
            practice, answered = step(before, random)
            if not practice.pending:
                practice = lessons.with_question(practice, exercises, habits, random)
            assert practice.pending
            turn = Turn(practice, practice.pending, answered)
            if practice == before:
                return turn, []
            changes = [admitted.guard, _save(person, practice, mark)]
            if before.run < PRACTICE_RUN <= practice.run:
                changes.append(Award(person, EarnedTitle.PRACTICE_RUN))
            return turn, changes

        return await self.context.transact(request, decide)

    async def _exercises(self, request: Request, game: str | None = None) -> Exercises:
        """Admit the person, and solve their rules for solo: in that game, or the one they chose."""
        person, config = await admit(self.context, request)
        wanted = next((each for each in GAMES if each == game), person.profile.solo_game)
        rules = config.solo_rules_at(request.place, wanted)
        return Exercises(rules, await self.solutions.solve(rules, request.person))

    async def _read(self, request: Request) -> tuple[Practice, str]:
        """Return the person's practice and its stored mark. A damaged practice starts anew."""
        try:
            practice = await self.context.read(request.server, stored.PRACTICE.of(request.person))
        except Unreadable as damage:
            return Practice(), damage.mark
        return (practice, str(practice.revision)) if practice else (Practice(), "")


def _save(person: str, practice: Practice, mark: str) -> Change:
    return Put(stored.PRACTICE.of(person), replace(practice, revision=practice.revision + 1), mark)
