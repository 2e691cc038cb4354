"""Practice: decisions without end, which grow harder with the run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from core.game.games import GAMES
from core.game.moves import Move
from core.game.refusals import Refusal
from core.game.rules import Rules
from core.game.shuffle import CardSource
from core.house.coaching.coach import Coach
from core.house.coaching.habits import Habit
from core.house.coaching.solutions import Solutions
from core.house.model.earned import PRACTICE_RUN, EarnedTitle
from core.house.model.practice import Practice, Question
from core.house.store import stored
from core.house.store.changes import Award, Change, save
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.training import lessons
from core.house.training.admission import Admitted, admit
from core.house.training.answering import Choice, commit_shown
from core.house.training.exercises import Exercises
from core.odds.solver import Solution


class Answered(NamedTuple):
    """An answer that counted."""

    question: Question
    move: Move
    solution: Solution
    """The solution of the question's rules, which may no longer be the person's."""
    run_before: int


class PracticeProgress(NamedTuple):
    """A person's practice after a request, with the question to show and any answer to judge."""

    practice: Practice
    question: Question
    admitted: Admitted
    answered: Answered | None = None


_Step = Callable[[Practice, Random], tuple[Practice, Answered | None]]


@dataclass
class Practices:
    context: Context
    solutions: Solutions
    cards: CardSource
    coach: Coach

    async def ask(self, request: Request) -> PracticeProgress:
        """Return the pending question, which is dealt if there is none."""
        return await self._advance(request, lambda practice, _: (practice, None))

    async def answer(self, request: Request, choice: Choice) -> PracticeProgress:
        """Answer the pending question, and deal the next.

        A choice that is not for that question, or is an illegal move there, changes nothing.
        """
        asked = (await self._read(request)).pending
        is_answer = asked and choice.is_for(asked.id, is_shown=asked.is_shown)
        if not (asked and is_answer and choice.move in asked.situation.moves):
            return await self.ask(request)
        solution = await self.solutions.solve(asked.rules, request.person)
        is_right = choice.move is solution.best(asked.situation)

        def step(practice: Practice, random: Random) -> tuple[Practice, Answered | None]:
            if not (practice.pending and practice.pending.id == asked.id):
                return practice, None
            after = lessons.after_answer(practice, asked, is_right, random)
            return after, Answered(asked, choice.move, solution, practice.run)

        return await self._advance(request, step)

    async def choose(self, request: Request, habit: Habit, hand: str) -> PracticeProgress:
        """Put a question on a habit before the run's question, if the rules have such a question.

        `hand` is the ranks of the player's cards to ask about, or "" for any that fit.
        """
        exercises = await self._exercises(request, habit.game)

        def step(practice: Practice, random: Random) -> tuple[Practice, None]:
            practice = replace(practice, chosen=None)
            return lessons.with_chosen(practice, exercises, habit, hand, random), None

        return await self._advance(request, step)

    async def can_choose(self, request: Request, habit: Habit) -> bool:
        """True if the person may practise here, and `choose` may find a question.

        This waits for no solve: under rules that are not solved yet, any habit of the game passes.
        """
        try:
            rules = await self._rules(request, habit.game)
        except Refusal:
            return False
        if solution := self.solutions.cached(rules):
            return bool(Exercises(rules, solution).for_habit(habit))
        return rules.game == habit.game

    async def note_shown(self, request: Request, progress: PracticeProgress) -> None:
        """Note that the question has reached the person, unless they have since moved on."""
        if not progress.question.is_shown:
            shown = progress.practice.with_pending(replace(progress.question, is_shown=True))
            saved = save(stored.PRACTICE.of(request.person), shown)
            await commit_shown(self.context, request, progress.admitted.guard, saved)

    async def _advance(self, request: Request, step: _Step) -> PracticeProgress:
        """Apply a step to the person's practice, and deal a question if that leaves none."""
        exercises, person = await self._exercises(request), request.person
        habits = await self.coach.habits(request.server, person)

        async def decide(now: float) -> tuple[PracticeProgress, list[Change]]:
            admitted, random = await admit(self.context, request), Random(self.cards.new_seed())
            before = await self._read(request)
            practice, answered = step(before, random)
            if not practice.pending:
                practice = lessons.with_question(practice, exercises, habits, random)
            assert practice.pending
            progress = PracticeProgress(practice, practice.pending, admitted, answered)
            if practice == before:
                return progress, []
            changes = [admitted.guard, save(stored.PRACTICE.of(person), practice)]
            if before.run < PRACTICE_RUN <= practice.run:
                changes.append(Award(person, EarnedTitle.PRACTICE_RUN))
            return progress._replace(practice=practice.as_saved()), changes

        return await self.context.transact(request, decide)

    async def _exercises(self, request: Request, game: str | None = None) -> Exercises:
        rules = await self._rules(request, game)
        return Exercises(rules, await self.solutions.solve(rules, request.person))

    async def _rules(self, request: Request, game: str | None) -> Rules:
        """Admit the person, and return their rules for solo: in that game, or in their own."""
        person, config = await admit(self.context, request)
        wanted = next((each for each in GAMES if each == game), person.profile.solo_game)
        return config.solo_rules_at(request.place, wanted)

    async def _read(self, request: Request) -> Practice:
        key = stored.PRACTICE.of(request.person)
        return await self.context.read_or_discard(request.server, key) or Practice()
