"""Grading a finished round against perfect play."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, Self

from core.game.events import RoundEnded
from core.game.games import game_of
from core.game.log import Decided, Wagered
from core.game.moves import Move, Situation, full_insurance
from core.game.records import RoundRecord
from core.game.rules import Rules
from core.game.seats import is_bot
from core.house.coaching.habits import habit_of
from core.house.coaching.rare_hands import rare_hands
from core.house.model.boards import RANKED_FROM_DECISIONS, in_season
from core.house.model.earned import BEST_MOVES_RUN, EarnedTitle
from core.house.model.history import round_id
from core.house.model.place import TableRef
from core.house.scheduling.jobs import Job
from core.house.store import stored
from core.house.store.boards import season_board
from core.house.store.changes import Award, Change, Count, Ratio, Threshold
from core.odds import pit
from core.odds.counting import true_count
from core.odds.solver import Solution

CLOSE_BETS = 0.01
"""The most that a move may lose against the best one, in initial bets, and be no mistake."""
_A_TIE = 1e-9
_RANKED_TALLIES = ("correct", "decisions", "hinted", "costly_absences")
_RUN = "best_moves"
"""The tally of the best moves that a person has made in a row."""


class Mark(IntEnum):
    """How a move compares with the best move. A greater mark is a worse one."""

    BEST = 0
    CLOSE = 1
    MISTAKE = 2

    @classmethod
    def of(cls, loss: float) -> "Mark":
        """Return the mark of a move that loses this many initial bets against the best move."""
        return cls.BEST if loss <= _A_TIE else cls.CLOSE if loss <= CLOSE_BETS else cls.MISTAKE


class Grade(NamedTuple):
    """One decision, compared with the best move."""

    decided: Decided
    best: Move
    cost: float
    """The expected loss in chips against the best move, or 0 if the move was best."""
    mark: Mark


class _Run(NamedTuple):
    """What one round does to a person's run of best moves."""

    opening: int
    """The best moves before the first break, which extend the run so far."""
    closing: int
    """The best moves after the last break. With no break, these are the opening moves."""
    is_broken: bool

    @classmethod
    def of(cls, grades: Sequence[Grade]) -> Self:
        """Count a seat's best moves, apart from forced moves, which show no skill.

        A hint breaks the run, or it would be a way past every hard decision. So does any absence,
        since a round's record does not show a hint that an absence followed.
        """
        stretches = [0]
        for decided, _, cost, _ in grades:
            if cost or decided.hinted or decided.absence:
                stretches.append(0)
            elif len(decided.situation.moves) > 1:
                stretches[-1] += 1
        return cls(stretches[0], stretches[-1], is_broken=len(stretches) > 1)


@dataclass(frozen=True, kw_only=True)
class GradeRound(Job):
    """The job that grades a round. It is stored only if the round's rules are not solved yet."""

    kind = "grade"
    record: RoundRecord
    players: list[str]
    """The ids of the round's players, in seat order."""
    true_count: float | None
    """The shoe's true count at the deal, or None if the round is not watched for counting."""
    season: int

    @classmethod
    def of(cls, ended: RoundEnded, ref: TableRef, season: int) -> Self:
        # A private table has no count to follow, and its bets would hide a counter's other bets.
        is_watched = not ref.is_private and game_of(ended.record.rules).is_counted
        count = true_count(ended.shoe_at_deal) if is_watched else None
        record, players = ended.record, ended.players
        return cls(place=ref.place, record=record, players=players, true_count=count, season=season)

    @property
    def name(self) -> str:
        return f"{self.kind}:{round_id(self.record.table, self.record.number)}"

    def now_or_later(self, solution: Solution | None, now: float) -> list[Change]:
        """Return the round's grades or, with no solution, the changes that begin this job.

        Either goes into the round's own commit, so that no click waits for a solve.
        """
        with suppress(Exception):  # An error must not block the payout. The job will log it.
            if solution:
                return self.grades(solution)
        return self.begin(now)

    def grades(self, solution: Solution) -> list[Change]:
        """Return the changes that add the round to its players' tallies, ranks and titles."""
        record, changes = self.record, list[Change]()
        for seat, player in enumerate(self.players, start=1):
            if not is_bot(player):
                grades = review(record, seat, solution)
                run, tallies = _Run.of(grades), _tallies(self, seat, grades, solution)
                tallies[_RUN] = run.closing
                changes.append(count_grades(player, tallies, self.season, ends_run=run.is_broken))
                changes += _awards(record, player, grades, run)
        return changes

    def ending_runs(self) -> list[Change]:
        """Return the changes for a round that cannot be graded, in which any move may be wrong."""
        seats = {entry.seat for entry in self.record.log if type(entry) is Decided}
        return [
            Count(stored.TALLIES.of(player), {}, clear=[_RUN])
            for seat, player in enumerate(self.players, start=1)
            if seat in seats and not is_bot(player)
        ]


def count_grades(
    person: str, tallies: Mapping[str, float], season: int, *, ends_run: bool = False
) -> Count:
    """Return the change that adds grades to a person's tallies, and rank their season's accuracy.

    On the board a hinted decision counts as a miss, as does an absence that cost chips. Otherwise
    taking a hint, or leaving, at every hard decision would give a perfect score.
    """
    names = _names_in_season(season)
    correct, *decisions = names.values()
    accuracy = Ratio(season_board("accuracy", season), correct, decisions, RANKED_FROM_DECISIONS)
    seasons = {own: tallies.get(name, 0) for name, own in names.items()}
    ended = [_RUN] if ends_run else []
    return Count(stored.TALLIES.of(person), {**tallies, **seasons}, ended, ratio=accuracy)


@lru_cache(maxsize=256)  # Every round's last click asks.
def _names_in_season(season: int) -> Mapping[str, str]:
    """Return a season's own name for each ranked tally."""
    return {name: in_season(name, season) for name in _RANKED_TALLIES}


def losses(solution: Solution, situation: Situation) -> dict[Move, float]:
    """Return each move's expected loss against the best move, in initial bets, best first."""
    values = solution.values(situation)
    most = next(iter(values.values()))
    if Move.SPLIT in values:
        # The solver's value includes every further split, each of which is a decision of its own.
        last_split = replace(situation, hands=solution.rules.max_hands - 1)
        values[Move.SPLIT] = max(values[Move.SPLIT], solution.values(last_split)[Move.SPLIT])
    return {move: max(most - value, 0) for move, value in values.items()}


def review(record: RoundRecord, seat: int, solution: Solution) -> list[Grade]:
    """Return a grade for each decision that one seat made in a round."""
    grades = []
    for entry in record.log:
        if type(entry) is Decided and entry.seat == seat:
            lost, bet = losses(solution, _faced(entry, record.rules)), entry.situation.bet
            best, loss = next(iter(lost)), lost[entry.move]
            if entry.move is Move.INSURE:
                share = entry.stake / full_insurance(bet)
                loss = share * loss + (1 - share) * lost[Move.DECLINE]
            mark = Mark.of(loss)
            grades.append(Grade(entry, best, 0 if mark is Mark.BEST else loss * bet, mark))
    return grades


def _faced(decided: Decided, rules: Rules) -> Situation:
    """Return the situation to grade a decision in, with every legal move if the player was away.

    The table reads no wallet when it decides for an absent player, so the record lists only the
    moves that cost nothing.
    """
    seen = decided.situation
    if not decided.absence or seen.is_offer:
        return seen
    return replace(seen, moves=game_of(rules).legal_moves(seen.hand, seen.hands, rules))


def _awards(
    record: RoundRecord, player: str, grades: Sequence[Grade], run: _Run
) -> Iterator[Award]:
    """Yield the titles for a long enough run, and for a rare hand with only the best moves."""
    if run.opening:
        run_so_far = Threshold(stored.TALLIES.of(player), _RUN, BEST_MOVES_RUN - run.opening)
        yield Award(player, EarnedTitle.BEST_MOVES, needs_wallet=True, only_if=run_so_far)
    if grades and not any(grade.cost for grade in grades):
        first = grades[0].decided
        for title in rare_hands(record, first.seat, first.situation.bet):
            yield Award(player, title, needs_wallet=True)


def _tallies(
    round_: GradeRound, seat: int, grades: Sequence[Grade], solution: Solution
) -> dict[str, float]:
    record, count = round_.record, round_.true_count
    bet = next(e.bet.main for e in record.log if type(e) is Wagered and e.seat == seat)
    seen = {} if count is None else pit.observe(bet / record.rules.min_bet, count)
    tallies = defaultdict(float, {f"pit:{name}": value for name, value in seen.items()})
    tallies["edge_cost"] = solution.house_edge * bet
    for grade in grades:
        tallies["hinted"] += grade.decided.hinted
        if grade.decided.absence:
            tallies["absence_cost"] += grade.cost
            tallies["costly_absences"] += bool(grade.cost)
            continue
        if not grade.decided.hinted:
            tallies["decisions"] += 1
            tallies["correct"] += not grade.cost
        if grade.mark is Mark.CLOSE:
            tallies["close_cost"] += grade.cost
        elif grade.mark is Mark.MISTAKE:
            tallies["mistakes_cost"] += grade.cost
            habit = habit_of(grade.decided, grade.best, record.rules)
            tallies[f"habit:{habit.key}"] += grade.cost
    return tallies
