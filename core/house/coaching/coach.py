"""The coach: grades the rounds that had to wait for a solve, and reports on a person's play."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from core.game.seats import is_bot
from core.house.coaching.grading import GradeRound
from core.house.coaching.habits import Habit
from core.house.coaching.solutions import Solutions
from core.house.model.place import Server
from core.house.model.refusals import Busy
from core.house.scheduling.jobs import Jobs, Step, Steps
from core.house.store import stored
from core.house.store.boards import RECENT
from core.house.store.context import Context
from core.odds import pit

log = logging.getLogger(__name__)

_WATCHED_PLAYERS = 100


class Report(NamedTuple):
    """The totals of a person's graded play. Each cost is an expected loss in chips."""

    decisions: int
    """How many decisions the player made without a hint."""
    correct: int
    edge_cost: float
    mistakes_cost: float
    close_cost: float
    """The cost of the moves that were not the best, but too close to it to be mistakes."""
    absence_cost: float
    """The cost of the decisions that the table made for the player while they were away."""
    habits: list[tuple[Habit, float]]
    """Each kind of mistake with its total cost, costliest first."""


class Coach:
    def __init__(self, context: Context, jobs: Jobs, solutions: Solutions) -> None:
        self._context = context
        self._jobs = jobs
        self._solutions = solutions
        jobs.register(GradeRound, self._grade)

    async def catch_up(self, server: Server) -> None:
        """Wait until the server's finished rounds are graded. Raise `Busy` if that fails."""
        await self._jobs.finish_all(server, GradeRound)

    async def catch_up_if_possible(self, server: Server) -> None:
        """Wait for the grades before a report, which is better a round behind than refused."""
        with suppress(Busy):
            await self.catch_up(server)

    async def report(self, server: Server, person: str) -> Report:
        await self.catch_up_if_possible(server)
        tallies = defaultdict(float, await self._context.read(server, stored.TALLIES.of(person)))
        return Report(
            decisions=int(tallies["decisions"]),
            correct=int(tallies["correct"]),
            edge_cost=tallies["edge_cost"],
            mistakes_cost=tallies["mistakes_cost"],
            close_cost=tallies["close_cost"],
            absence_cost=tallies["absence_cost"],
            habits=_habits(tallies),
        )

    async def habits(self, server: Server, person: str) -> list[tuple[Habit, float]]:
        """Return the `Report.habits` of the rounds that are graded so far, without waiting."""
        return _habits(await self._context.read(server, stored.TALLIES.of(person)))

    async def watch_list(self, server: Server) -> dict[str, pit.Assessment]:
        """Return, for each recent player, an assessment of whether they count cards."""
        await self.catch_up_if_possible(server)
        store, now = self._context.store, self._context.clock()
        recent = await store.standings(server, RECENT, now, range(_WATCHED_PLAYERS))
        people = [row.person for row in recent.rows]
        tallies = await store.read(server, [*map(stored.TALLIES.of, people)])
        sums = zip(people, (_with_prefix("pit", each) for each in tallies), strict=True)
        return {person: pit.assess(own) for person, own in sums if own}

    async def _grade(self, job: GradeRound) -> Steps:
        person = next((player for player in job.players if not is_bot(player)), "")
        try:
            grades = job.grades(await self._solutions.solve(job.record.rules, person))
        except Busy:
            raise
        except Exception:  # A retry would fail too, and would block any reset or erasure.
            log.warning("A round went ungraded", exc_info=True, extra={"server": str(job.server)})
            grades = job.ending_runs()
        yield Step(grades)


def _habits(tallies: Mapping[str, float]) -> list[tuple[Habit, float]]:
    costs = _with_prefix("habit", tallies)
    return [(Habit.named(key), costs[key]) for key in sorted(costs, key=lambda key: -costs[key])]


def _with_prefix(prefix: str, tallies: Mapping[str, float]) -> dict[str, float]:
    """Return the tallies whose names start with "prefix:", with that start removed."""
    start = f"{prefix}:"
    return {key[len(start) :]: value for key, value in tallies.items() if key.startswith(start)}
