"""Practice of the Hi-Lo count, on a shoe of the person's own.

A button names the `step_id` at which it was offered. At any other step it changes nothing, so no
round is skipped and no question is answered twice.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from core.game.shuffle import CardSource
from core.house.model.count_drill import ROUNDS, CountDrill, DrillStage
from core.house.model.earned import EarnedTitle
from core.house.store import stored
from core.house.store.changes import Award, Change, save
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.training.admission import Admitted, admit
from core.house.training.answering import commit_shown
from core.house.training.count_shoes import deal_drill


class NotTaken(Enum):
    """Why a request has changed nothing."""

    OUTDATED = auto()
    """The button was for another step."""
    NOT_ASKED = auto()
    """A count was typed while no question was open."""
    NOT_SHOWN = auto()
    """A count was typed before the open question had reached the person."""
    NOT_DIVIDED = auto()
    """The running count was given for the true count, as when the last answer is sent twice."""


class DrillProgress(NamedTuple):
    """A person's drill, as it is after a request."""

    drill: CountDrill | None
    admitted: Admitted
    not_taken: NotTaken | None = None


_Step = Callable[[CountDrill | None], CountDrill | NotTaken]


@dataclass
class CountDrills:
    context: Context
    cards: CardSource

    async def look(self, request: Request) -> DrillProgress:
        admitted, key = await admit(self.context, request), stored.COUNT_DRILL.of(request.person)
        return DrillProgress(await self.context.read_or_discard(request.server, key), admitted)

    async def has_title(self, request: Request) -> bool:
        """True if the person has earned the title for a shoe without a slip."""
        earned = await self.context.read(request.server, stored.EARNED_TITLES.of(request.person))
        return EarnedTitle.CLEAN_COUNT in earned

    async def start(self, request: Request, step_id: str) -> DrillProgress:
        """Deal a new drill, in place of any that is at that step."""
        new = deal_drill(Random(self.cards.new_seed()))

        def step(old: CountDrill | None) -> CountDrill | NotTaken:
            if old and old.step_id != step_id:
                return NotTaken.OUTDATED
            return replace(new, revision=old.revision if old else 0)

        return await self._advance(request, step)

    async def next_round(self, request: Request, step_id: str) -> DrillProgress:
        def step(drill: CountDrill | None) -> CountDrill | NotTaken:
            if drill and drill.step_id == step_id and drill.stage is DrillStage.ROUND:
                return drill.with_next_round()
            return NotTaken.OUTDATED

        return await self._advance(request, step)

    async def go_on(self, request: Request, step_id: str) -> DrillProgress:
        """Go on from the last check, after a slip or a pause."""

        def step(drill: CountDrill | None) -> CountDrill | NotTaken:
            if drill and drill.step_id == step_id and drill.stage is not DrillStage.OVER:
                return drill.from_last_check()
            return NotTaken.OUTDATED

        return await self._advance(request, step)

    async def answer(self, request: Request, step_id: str | None, count: int) -> DrillProgress:
        """Answer the question at that step or, for a typed count and None, the one on show."""

        def step(drill: CountDrill | None) -> CountDrill | NotTaken:
            if not (drill and drill.is_asking and step_id in (None, drill.step_id)):
                return NotTaken.NOT_ASKED if step_id is None else NotTaken.OUTDATED
            if step_id is None and not drill.is_question_shown:
                return NotTaken.NOT_SHOWN
            if drill.stage is DrillStage.TRUE_COUNT and count == drill.count_after(ROUNDS):
                return NotTaken.NOT_DIVIDED
            return drill.with_answer(count)

        return await self._advance(request, step)

    async def note_shown(self, request: Request, progress: DrillProgress) -> None:
        """Note that any open question has reached the person, unless they have since moved on."""
        drill = progress.drill
        if drill and drill.is_asking and not drill.is_question_shown:
            shown = replace(drill, is_question_shown=True)
            saved = save(stored.COUNT_DRILL.of(request.person), shown)
            await commit_shown(self.context, request, progress.admitted.guard, saved)

    async def _advance(self, request: Request, step: _Step) -> DrillProgress:
        """Apply a step to the person's drill, and award the title if that ends a clean one."""

        async def decide(now: float) -> tuple[DrillProgress, list[Change]]:
            before = await self.look(request)
            if isinstance(after := step(before.drill), NotTaken):
                return before._replace(not_taken=after), []
            drill = replace(after, is_question_shown=False)
            changes = [before.admitted.guard, save(stored.COUNT_DRILL.of(request.person), drill)]
            if drill.is_clean:
                changes.append(Award(request.person, EarnedTitle.CLEAN_COUNT))
            return before._replace(drill=drill.as_saved()), changes

        return await self.context.transact(request, decide)
