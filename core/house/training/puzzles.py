"""The daily puzzle: making it, and taking each person's answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import NamedTuple

from core.game.moves import Situation
from core.game.refusals import IllegalMove
from core.game.shuffle import CardSource
from core.house.coaching.solutions import Solutions
from core.house.model import refusals
from core.house.model.config import Config
from core.house.model.earned import PUZZLE_STREAK_DAYS, EarnedTitle
from core.house.model.puzzle import Answer, Puzzle, PuzzleTry
from core.house.store import stored
from core.house.store.changes import Award, Change, Put, save
from core.house.store.context import Context
from core.house.store.errors import AlreadyDone
from core.house.store.request import Request
from core.house.training.admission import Admitted, admit
from core.house.training.answering import Choice, commit_shown
from core.house.training.recaps import Recaps
from core.odds.positions import Position
from core.odds.puzzles import DECISIONS, FRESH_DAYS, make_puzzle
from core.odds.solver import Solution


class PuzzleProgress(NamedTuple):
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


class _DayEnded(Exception):
    """Midnight has passed since the puzzle was read."""


@dataclass
class Puzzles:
    context: Context
    solutions: Solutions
    cards: CardSource
    recaps: Recaps

    async def play(self, request: Request, choice: Choice | None = None) -> PuzzleProgress:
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

    async def note_shown(self, request: Request, progress: PuzzleProgress) -> None:
        """Note that the next question has reached the person, unless they have since moved on."""
        if progress.question and not progress.attempt.is_next_shown:
            shown = replace(progress.attempt, is_next_shown=True)
            saved = save(stored.PUZZLE_TRY.of(request.person), shown)
            await commit_shown(self.context, request, progress.admitted.guard, saved)

    async def _todays_puzzle(self, request: Request) -> Puzzle:
        """Return today's puzzle. Make it if the person is the first to ask, and may play."""
        context, server = self.context, request.server
        latest = await context.read_or_discard(server, stored.PUZZLE.of())
        if latest and context.clock() < latest.ends_at:
            return latest
        config = (await admit(context, request)).config
        solution = await self.solutions.solve(config.rules, request.person)

        async def decide(now: float) -> tuple[Puzzle, list[Change]]:
            latest = await context.read_or_discard(server, stored.PUZZLE.of())
            if latest and now < latest.ends_at:
                return latest, []
            recent = await context.read_or_discard(server, stored.PUZZLE_POSITIONS.of()) or ()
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
            date=calendar.date_at(now),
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
    ) -> tuple[PuzzleProgress, list[Change]]:
        if now >= puzzle.ends_at:
            raise _DayEnded
        admitted = await admit(self.context, request)
        progress = PuzzleProgress(puzzle, solution, await self._try_at(puzzle, request), admitted)
        question, is_shown = progress.question, progress.attempt.is_next_shown
        if not (choice and question and choice.is_for(progress.question_id, is_shown=is_shown)):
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
        return progress._replace(attempt=attempt.as_saved(), is_just_answered=True), [
            admitted.guard,
            save(stored.PUZZLE_TRY.of(request.person), attempt),
            Put(marker, puzzle.ends_at, keep_seconds=puzzle.ends_at - now),
            *rewards,
        ]

    async def _try_at(self, puzzle: Puzzle, request: Request) -> PuzzleTry:
        """Return the person's try at the puzzle. Refuse someone whose answers of today are gone."""
        read, server = self.context.read_or_discard, request.server
        # The marker is read first, so that an answer between the reads is not taken for an erasure.
        tried_until = await read(server, stored.PUZZLE_MARKER.of(request.person))
        attempt = (await read(server, stored.PUZZLE_TRY.of(request.person)) or PuzzleTry()).at(
            puzzle
        )
        if not attempt.answers and tried_until == puzzle.ends_at:
            raise refusals.PuzzleTried(puzzle.ends_at)
        return attempt


def _titles_earned(finished: PuzzleTry) -> list[EarnedTitle]:
    earned = {
        EarnedTitle.PERFECT_PUZZLE: finished.score == len(finished.answers),
        EarnedTitle.PUZZLE_WEEK: finished.streak >= PUZZLE_STREAK_DAYS,
    }
    return [title for title, is_earned in earned.items() if is_earned]
