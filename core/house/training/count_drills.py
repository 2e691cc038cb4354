"""Practice of the Hi-Lo count, on a shoe of the person's own.

A step names the `position` at which it was offered. A step for any other position changes nothing,
so no round is skipped and no question is answered twice.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from core.game.rules import Rules
from core.game.shuffle import CardSource
from core.house.model.count_drill import CountDrill, Stage
from core.house.model.earned import EarnedTitle
from core.house.store import stored
from core.house.store.changes import Award, Change, Put, save
from core.house.store.context import Context
from core.house.store.errors import Unreadable
from core.house.store.request import Request
from core.house.training.admission import admit
from core.house.training.count_shoes import deal_drill


class Progress(NamedTuple):
    """A person's drill, as it is after a request."""

    drill: CountDrill | None
    rules: Rules
    """The rules of the channel in which the person asked, which the drill does not follow."""
    is_outdated: bool = False
    """True if the request was for another moment of the drill, and so changed nothing."""


@dataclass
class CountDrills:
    context: Context
    cards: CardSource

    async def look(self, request: Request) -> Progress:
        admitted = await admit(self.context, request)
        drill, _ = await self._read(request)
        return Progress(drill, admitted.config.rules_at(request.place))

    async def start(self, request: Request, position: str) -> Progress:
        """Deal a new drill, in place of any that is at `position`."""
        new = deal_drill(Random(self.cards.new_seed()))

        async def decide(now: float) -> tuple[Progress, list[Change]]:
            admitted = await admit(self.context, request)
            rules = admitted.config.rules_at(request.place)
            old, mark = await self._read(request)
            if old and old.position != position:
                return Progress(old, rules, is_outdated=True), []
            drill = replace(new, revision=old.revision + 1 if old else 1)
            key = stored.COUNT_DRILL.of(request.person)
            return Progress(drill, rules), [admitted.guard, Put(key, drill, replaces=mark)]

        return await self.context.transact(request, decide)

    async def next_round(self, request: Request, position: str) -> Progress:
        return await self._step(request, position, {Stage.ROUND}, CountDrill.with_next_round)

    async def go_on(self, request: Request, position: str) -> Progress:
        """Go on from the last check, after a slip or a pause."""
        unfinished = set(Stage) - {Stage.OVER}
        return await self._step(request, position, unfinished, CountDrill.from_last_check)

    async def answer(self, request: Request, position: str | None, count: int) -> Progress:
        """Answer the question at `position` or, given None, whichever question is open."""
        asking = {Stage.CHECK, Stage.TRUE_COUNT}
        return await self._step(request, position, asking, lambda drill: drill.with_answer(count))

    async def _step(
        self,
        request: Request,
        position: str | None,
        stages: Collection[Stage],
        change: Callable[[CountDrill], CountDrill],
    ) -> Progress:
        """Change the drill if it is at that position, and at one of those stages."""

        async def decide(now: float) -> tuple[Progress, list[Change]]:
            admitted = await admit(self.context, request)
            rules = admitted.config.rules_at(request.place)
            drill, _ = await self._read(request)
            if not (drill and drill.stage in stages and position in (None, drill.position)):
                return Progress(drill, rules, is_outdated=True), []
            drill = change(drill)
            changes = [admitted.guard, save(stored.COUNT_DRILL.of(request.person), drill)]
            if drill.is_clean:
                changes.append(Award(request.person, EarnedTitle.CLEAN_COUNT))
            return Progress(drill, rules), changes

        return await self.context.transact(request, decide)

    async def _read(self, request: Request) -> tuple[CountDrill | None, str]:
        """Return the person's drill and its stored mark. A damaged drill counts as none."""
        try:
            drill = await self.context.read(request.server, stored.COUNT_DRILL.of(request.person))
        except Unreadable as damage:
            return None, damage.mark
        return drill, str(drill.revision) if drill else ""
