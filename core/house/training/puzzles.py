"""The daily puzzle: making it, and taking each person's answers."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

from core.game.moves import Move, Situation
from core.game.refusals import IllegalMove
from core.game.shuffle import CardSource
from core.house.coaching.solutions import Solutions
from core.house.model import refusals
from core.house.model.config import Config
from core.house.model.earned import PUZZLE_STREAK_DAYS, EarnedTitle
from core.house.model.place import log_fields
from core.house.model.puzzle import Answer, Puzzle, PuzzleTry
from core.house.store import stored
from core.house.store.changes import Award, Change, Delete, Expect, Put, save
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.store.errors import AlreadyDone, Conflict, StoreUnavailable, Unreadable
from core.house.store.request import Request
from core.house.training.admission import Admitted, admit
from core.house.training.recaps import Recaps
from core.odds.positions import Position
from core.odds.puzzles import DECISIONS, FRESH_DAYS, make_puzzle
from core.odds.solver import Solution

log = logging.getLogger(__name__)


class Choice(NamedTuple):
    """A move that a person offers as an answer."""

    move: Move
    question_id: str | None = None
    """The question that a button was for. None if the move was typed."""


class Progress(NamedTuple):
    """How far a person is with today's puzzle."""

    puzzle: Puzzle
    solution: Solution
    attempt: PuzzleTry
    admitted: Admitted
    is_just_answered: bool = False
    """True if this request has stored the last answer."""

    @property
    def question(self) -> Situation | None:
        """The next question, or None if the person has finished."""
        return next(iter(self.puzzle.questions[len(self.attempt.answers) :]), None)

    @property
    def question_id(self) -> str:
        return f"{self.puzzle.id}.{len(self.attempt.answers)}"

    def is_answered_by(self, choice: Choice) -> bool:
        """True if the choice is for the next question, and the person has seen that question."""
        if choice.question_id is None:
            return self.attempt.is_next_shown
        return choice.question_id == self.question_id


class _DayEnded(Exception):
    """Midnight has passed since the puzzle was read."""


@dataclass
class Puzzles:
    context: Context
    solutions: Solutions
    cards: CardSource
    recaps: Recaps

    async def play(self, request: Request, choice: Choice | None = None) -> Progress:
        """Store the choice if it answers the person's next question, and return their progress.

        Raise `IllegalMove` for a move that the question does not offer, and `PuzzleTried` if the
        person's try is used up but its answers are gone.
        """
        while True:
            try:
                puzzle = await self._todays_puzzle(request)
                solution = await self.solutions.solve(puzzle.rules, request.person)
                decide = partial(self._take_choice, request, puzzle, solution, choice)
                return await self.context.transact(request, decide)
            except _DayEnded:
                continue
            except AlreadyDone:
                choice = None
            except Unreadable:
                if not await self._discard_damaged(request):
                    raise

    async def note_shown(self, request: Request, progress: Progress) -> None:
        """Note that the next question has reached the person, unless they have since moved on.

        A failure is harmless: a typed answer then only shows the question again.
        """
        if progress.question is None or progress.attempt.is_next_shown:
            return
        shown = replace(progress.attempt, is_next_shown=True)
        changes = [progress.admitted.guard, save(stored.PUZZLE_TRY.of(request.person), shown)]
        # The request's own id is used up either way, or its redelivery would answer this question.
        commit_as = request.part("shown") if progress.is_just_answered else request
        with suppress(Conflict, AlreadyDone, StoreUnavailable, refusals.TooLate):
            await self.context.commit(commit_as, changes)

    async def _todays_puzzle(self, request: Request) -> Puzzle:
        """Return today's puzzle. Make it if the person is the first to ask, and may play."""
        context, server = self.context, request.server
        latest = await context.read(server, stored.PUZZLE.of())
        if latest and context.clock() < latest.ends_at:
            return latest
        config = (await admit(context, request)).config
        solution = await self.solutions.solve(config.rules, request.person)

        async def decide(now: float) -> tuple[Puzzle, list[Change]]:
            latest = await context.read(server, stored.PUZZLE.of())
            if latest and now < latest.ends_at:
                return latest, []
            pairs = await context.read(server, stored.PUZZLE_POSITIONS.of()) or ()
            recent = [Position(*pair) for pair in pairs]
            puzzle = self._new_puzzle(config, solution, recent, now)
            asked = (*recent, *map(Position.of, puzzle.questions))[-FRESH_DAYS * DECISIONS :]
            return puzzle, [
                save(
                    stored.PUZZLE.of(), replace(puzzle, revision=latest.revision if latest else 0)
                ),
                Put(stored.PUZZLE_POSITIONS.of(), asked),
            ]

        return await context.transact(Request.by_house(request.place), decide)

    def _new_puzzle(
        self, config: Config, solution: Solution, recent: Sequence[Position], now: float
    ) -> Puzzle:
        random, calendar = Random(self.cards.new_seed()), config.calendar
        return Puzzle(
            id=random.randbytes(4).hex(),
            date=calendar.era(now).date_at(now),
            ends_at=calendar.end_of_day(now),
            rules=config.rules,
            questions=tuple(make_puzzle(solution, recent, random)),
        )

    async def _take_choice(
        self,
        request: Request,
        puzzle: Puzzle,
        solution: Solution,
        choice: Choice | None,
        now: float,
    ) -> tuple[Progress, list[Change]]:
        if now >= puzzle.ends_at:
            raise _DayEnded
        admitted = await admit(self.context, request)
        progress = Progress(puzzle, solution, await self._try_at(puzzle, request), admitted)
        question = progress.question
        if not (choice and question and progress.is_answered_by(choice)):
            return progress, []
        if choice.move not in question.moves:
            raise IllegalMove(choice.move, question.moves, puzzle.rules.game)
        attempt = progress.attempt.after(
            Answer(choice.move, choice.move is solution.best(question))
        )
        rewards: list[Change] = []
        if len(attempt.answers) == len(puzzle.questions):
            attempt = attempt.finished(admitted.config.calendar, now)
            rewards += await self.recaps.note_result(request, admitted.config, attempt.score, now)
            rewards += [Award(request.person, title) for title in _titles_earned(attempt)]
        marker = stored.PUZZLE_MARKER.of(request.person)
        saved = replace(attempt, revision=attempt.revision + 1)
        return progress._replace(attempt=saved, is_just_answered=True), [
            admitted.guard,
            save(stored.PUZZLE_TRY.of(request.person), attempt),
            Put(marker, puzzle.ends_at, keep_seconds=puzzle.ends_at - now),
            *rewards,
        ]

    async def _try_at(self, puzzle: Puzzle, request: Request) -> PuzzleTry:
        """Return the person's try at the puzzle. Refuse someone whose answers of today are gone."""
        keys: list[Key[Any]] = [
            stored.PUZZLE_TRY.of(request.person),
            stored.PUZZLE_MARKER.of(request.person),
        ]
        latest, tried_until = await self.context.store.read(request.server, keys)
        attempt: PuzzleTry = (latest or PuzzleTry()).at(puzzle)
        if not attempt.answers and tried_until == puzzle.ends_at:
            raise refusals.PuzzleTried(puzzle.ends_at)
        return attempt

    async def _discard_damaged(self, request: Request) -> bool:
        """Delete the puzzle's documents that are damaged. Return False if there are none."""
        keys: list[Key[Any]] = [
            stored.PUZZLE.of(),
            stored.PUZZLE_POSITIONS.of(),
            stored.PUZZLE_TRY.of(request.person),
            stored.PUZZLE_MARKER.of(request.person),
        ]

        async def decide(now: float) -> tuple[bool, list[Change]]:
            changes: list[Change] = []
            for key in keys:
                try:
                    await self.context.read(request.server, key)
                except Unreadable as damage:
                    changes += [Expect(key, "revision", damage.mark), Delete(key)]
            return bool(changes), changes

        if is_discarded := await self.context.transact(Request.by_house(request.place), decide):
            log.error("A damaged part of the puzzle was deleted", extra=log_fields(request.place))
        return is_discarded


def _titles_earned(finished: PuzzleTry) -> list[EarnedTitle]:
    earned = {
        EarnedTitle.PERFECT_PUZZLE: finished.score == len(finished.answers),
        EarnedTitle.PUZZLE_WEEK: finished.streak >= PUZZLE_STREAK_DAYS,
    }
    return [title for title, is_earned in earned.items() if is_earned]
