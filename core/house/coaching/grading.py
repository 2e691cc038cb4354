"""Grades each finished round against perfect play: in its commit, or once its rules are solved."""

import asyncio
import logging
import secrets
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from core.game.events import RoundEnded
from core.game.games import game_of
from core.game.log import Decided, Wagered
from core.game.moves import Move, Situation, full_insurance, legal_moves
from core.game.records import RoundRecord
from core.game.rules import Rules
from core.game.seats import is_bot
from core.house.coaching.habits import Habit, habit_of
from core.house.coaching.solutions import Solutions
from core.house.people.boards import RECENT
from core.house.people.tallies import Count, count_grades
from core.house.place import Server
from core.house.refusals import Busy
from core.house.store.protocol import ServerPaused, Store, StoreUnavailable
from core.house.store.queues import keep_trying
from core.house.store.transactions import Clock
from core.odds import pit
from core.odds.counting import true_count
from core.odds.solver import Solution

log = logging.getLogger(__name__)

MAX_UNGRADED = 2000
_WATCHED_PLAYERS = 100
_A_TIE = 1e-9


class Finished(NamedTuple):
    """A round to be graded."""

    ended: RoundEnded
    is_watched: bool
    """Whether the pit boss notes its bets."""
    season: int


class Grade(NamedTuple):
    decided: Decided
    best: Move
    cost: float
    """In chips, on average; 0 for the best move."""


class Report(NamedTuple):
    decisions: int
    """Those that the player made, without a hint."""
    correct: int
    edge_cost: float
    mistakes_cost: float
    absence_cost: float
    """Of the hands that the table stood for the player."""
    habits: list[tuple[Habit, float]]
    """Costliest first."""


@dataclass
class Coach:
    store: Store
    clock: Clock
    solutions: Solutions
    _grading: dict[asyncio.Task[None], Server] = field(default_factory=dict)

    def grades_at_hand(self, round_: Finished) -> list[Count] | None:
        """None until the round's rules are solved, for which no click should wait."""
        with suppress(Exception):  # No fault here may hold up a payout. The later try logs it.
            if solution := self.solutions.at_hand(round_.ended.record.rules):
                return _everyones_grades(round_, solution)
        return None

    def grade_later(self, server: Server, round_: Finished) -> None:
        if len(self._grading) < MAX_UNGRADED:
            task = asyncio.create_task(self._grade(server, round_))
            self._grading[task] = server
            task.add_done_callback(self._grading.pop)

    async def catch_up(self, server: Server | None = None) -> None:
        """Wait for the rounds that have ended so far, on one server or on all."""
        if tasks := [task for task, its in self._grading.items() if server in (None, its)]:
            await asyncio.wait(tasks)

    async def report(self, server: Server, person: str) -> Report:
        await self.catch_up(server)
        tallies = defaultdict(float, await self.store.books.tallies(server, person))
        habits = [(Habit(*key.split("|")), cost) for key, cost in _under("habit", tallies).items()]
        return Report(
            decisions=int(tallies["decisions"]),
            correct=int(tallies["correct"]),
            edge_cost=tallies["edge_cost"],
            mistakes_cost=tallies["mistakes_cost"],
            absence_cost=tallies["absence_cost"],
            habits=sorted(habits, key=lambda habit: -habit[1]),
        )

    async def watch_list(self, server: Server) -> dict[str, pit.Assessment]:
        """What the pit boss makes of those who played most recently."""
        await self.catch_up(server)
        recent = await self.store.books.standings(
            server, RECENT, self.clock(), range(_WATCHED_PLAYERS)
        )
        return {
            person: pit.assess(sums)
            for _, person, _ in recent.rows
            if (sums := _under("pit", await self.store.books.tallies(server, person)))
        }

    async def _grade(self, server: Server, round_: Finished) -> None:
        ended = round_.ended
        person = next((player for player in ended.players if not is_bot(player)), "")

        async def grade() -> None:
            solution = await self.solutions.solve(ended.record.rules, person)
            grades = _everyones_grades(round_, solution)
            await self.store.commit(server, secrets.token_hex(8), self.clock(), grades)

        try:
            await keep_trying(grade, Busy, ServerPaused)
        except Exception as error:
            is_bug = not isinstance(error, Busy | StoreUnavailable)
            log.warning("A round went ungraded", exc_info=is_bug, extra={"server": str(server)})


def _everyones_grades(round_: Finished, solution: Solution) -> list[Count]:
    return [
        count_grades(player, _tallies(round_, seat, solution), round_.season)
        for seat, player in enumerate(round_.ended.players, start=1)
        if not is_bot(player)
    ]


def review(record: RoundRecord, seat: int, solution: Solution) -> list[Grade]:
    grades = []
    for entry in record.log:
        if type(entry) is Decided and entry.seat == seat:
            values, bet = solution.values(_faced(entry, record.rules)), entry.situation.bet
            best = next(iter(values))
            value = values[entry.move]
            if entry.move is Move.INSURE:
                share = entry.stake / full_insurance(bet)
                value = share * value + (1 - share) * values[Move.DECLINE]
            elif entry.move is Move.SPLIT:
                # The solver's value includes every further split, and those are graded apart.
                last_split = replace(entry.situation, hands=record.rules.max_hands - 1)
                value = max(value, solution.values(last_split)[Move.SPLIT])
            loss = values[best] - value
            grades.append(Grade(entry, best, loss * bet if loss > _A_TIE else 0))
    return grades


def _faced(decided: Decided, rules: Rules) -> Situation:
    """The table knows no wallet when it decides for someone, so its record has only free moves."""
    seen = decided.situation
    if not decided.absence or seen.is_offer:
        return seen
    return replace(seen, moves=legal_moves(seen.hand, seen.hands, rules))


def _tallies(round_: Finished, seat: int, solution: Solution) -> dict[str, float]:
    record, shoe = round_.ended.record, round_.ended.shoe_at_deal
    bet = next(e.bet.main for e in record.log if type(e) is Wagered and e.seat == seat)
    is_watched = round_.is_watched and game_of(record.rules).is_counted
    seen = pit.observe(bet / record.rules.min_bet, true_count(shoe)) if is_watched else {}
    tallies = defaultdict(float, {f"pit:{name}": value for name, value in seen.items()})
    tallies["edge_cost"] = solution.house_edge * bet
    for grade in review(record, seat, solution):
        tallies["hinted"] += grade.decided.hinted
        if grade.decided.absence:
            tallies["absence_cost"] += grade.cost
            tallies["costly_absences"] += bool(grade.cost)
            continue
        if not grade.decided.hinted:
            tallies["decisions"] += 1
            tallies["correct"] += not grade.cost
        if grade.cost:
            tallies["mistakes_cost"] += grade.cost
            habit = habit_of(grade.decided, grade.best, record.rules)
            tallies[f"habit:{habit.key}"] += grade.cost
    return tallies


def _under(prefix: str, tallies: Mapping[str, float]) -> dict[str, float]:
    start = f"{prefix}:"
    return {key[len(start) :]: value for key, value in tallies.items() if key.startswith(start)}
