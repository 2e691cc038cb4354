"""What practice asks next, and what an answer changes. Nothing here reads or writes the store."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from core.house.coaching.habits import Habit
from core.house.model.practice import Exercise, Lesson, Practice, Progress, Question, Retry
from core.house.training.exercises import Exercises
from core.odds.positions import Difficulty, Position

_LADDER = (
    (20, [Difficulty.TRICKY]),
    (10, [Difficulty.HARD, Difficulty.TRICKY]),
    (6, [Difficulty.MEDIUM, Difficulty.HARD]),
    (3, [Difficulty.EASY, Difficulty.MEDIUM]),
    (0, [Difficulty.EASY]),
)
"""The difficulties that are asked from each length of run on, longest run first."""

_RECENT = 40
"""How many hands go by before chance may ask a position again."""
_RECENT_FOR_HABIT = 10
"""The same for a habit's position. It is lower, since many habits have only one position."""
_UNLIKE = 3
"""How many hands go by before chance may ask a total again."""
_DRAWS = 2
"""Chance asks the shortest of this many hands, since most decisions at a table have few cards."""

_RETRY_AFTER = (3, 4, 5)
"""How many other hands may come between a miss and its retry."""
_MOST_RETRIES = 8
_MOST_MISSES = 2
"""How often one lesson comes back, so that nobody is held to the same few hands."""

_HABIT_CHANCE = 0.37
"""The chance of trying for a habit. Retries and recent positions bring the share to a third."""
_COSTLIEST = 8
_MASTERED_AFTER = 4
_MASTERED_CHANCE = 0.15
"""The chance that a habit is still asked once it was answered right that many times in a row."""
_MOST_PROGRESS = 4 * _COSTLIEST

Costs = Sequence[tuple[Habit, float]]
"""A person's habits with the cost of each, costliest first."""


def with_question(
    practice: Practice, exercises: Exercises, habits: Costs, random: Random
) -> Practice:
    """Return the practice with the run's next question: a retry, a habit's, or one by chance."""
    game = exercises.rules.game
    retries = [
        each
        for each in practice.retries
        if each.game == game and exercises.can_ask(each.lesson.exercise)
    ]
    own = [(habit, cost) for habit, cost in habits if habit.game == game and cost > 0][:_COSTLIEST]
    if due := next((each for each in retries if each.due <= practice.answers), None):
        retries.remove(due)
        lesson = due.lesson
    elif random.random() < _HABIT_CHANCE and (
        found := _for_habit(practice, exercises, own, random)
    ):
        lesson, progress = found
        practice = _with_progress(practice, lesson.habit, progress)
    else:
        lesson = Lesson(Exercise(_by_chance(practice, exercises, random)))
    practice = replace(_noting(practice, lesson), retries=tuple(retries))
    return replace(practice, question=_question(lesson, exercises, random))


def with_chosen(
    practice: Practice, exercises: Exercises, habit: Habit, hand: str, random: Random
) -> Practice:
    """Return the practice with a chosen question on a habit, or as it is if nothing fits.

    `hand` is the ranks of the player's cards to ask about, if that hand fits.
    """
    if not (fitting := exercises.for_habit(habit)):
        return practice
    same = [each for each in fitting if each.position.hand == hand]
    exercise = _pick(same or _fresh(fitting, practice) or fitting, random)
    lesson = Lesson(exercise, is_chosen=True)
    return replace(_noting(practice, lesson), chosen=_question(lesson, exercises, random))


def after_answer(
    practice: Practice, question: Question, is_right: bool, random: Random
) -> Practice:
    """Return the practice once its pending question is answered, with no question in its place."""
    lesson, answers, retries = question.lesson, practice.answers + 1, practice.retries
    if not is_right and lesson.misses < _MOST_MISSES:
        again, due = (
            replace(lesson, misses=lesson.misses + 1),
            answers + random.choice(_RETRY_AFTER),
        )
        others = [each for each in retries if each.lesson.exercise != lesson.exercise]
        retries = (*others, Retry(again, question.rules.game, due))[-_MOST_RETRIES:]
    if progress := practice.progress.get(lesson.habit):
        right = progress.right + 1 if is_right else 0
        practice = _with_progress(practice, lesson.habit, progress._replace(right=right))
    if not lesson.is_chosen:
        run = practice.run + 1 if is_right else 0
        practice = replace(practice, run=run, best_run=max(run, practice.best_run))
    waiting = practice.question if practice.chosen else None
    if waiting:  # The message no longer shows it.
        waiting = replace(waiting, is_shown=False)
    return replace(practice, answers=answers, retries=retries, chosen=None, question=waiting)


def _by_chance(practice: Practice, exercises: Exercises, random: Random) -> Position:
    draw, recent = exercises.positions.draw, practice.recent
    wanted = next(difficulties for least, difficulties in _LADDER if practice.run >= least)
    drawn = [
        # A small game, such as Pontoon, can run out of positions of one difficulty.
        draw(wanted, random, avoid=recent, unlike=recent[:_UNLIKE])
        or draw(list(Difficulty), random, avoid=recent, unlike=recent[:_UNLIKE])
        for _ in range(_DRAWS)
    ]
    return min(filter(None, drawn), key=lambda position: len(position.hand))


def _for_habit(
    practice: Practice, exercises: Exercises, habits: Costs, random: Random
) -> tuple[Lesson, Progress] | None:
    for habit, cost in _shuffled_by_cost(habits, random):
        progress = practice.progress.get(habit.key)
        if not progress or progress.cost != cost:
            progress = Progress(cost)
        if progress.right >= _MASTERED_AFTER and random.random() >= _MASTERED_CHANCE:
            continue
        fitting = exercises.for_habit(habit)
        if any(each.position in practice.recent[:1] for each in fitting):
            continue  # The last verdict has just given the answer.
        if fresh := _fresh(fitting, practice):
            return Lesson(_pick(fresh, random), habit.key), progress
    return None


def _shuffled_by_cost(habits: Costs, random: Random) -> Costs:
    """Return the habits in a random order, in which each leads in proportion to its cost."""
    return sorted(habits, key=lambda each: random.expovariate(each[1]))


def _fresh(exercises: Sequence[Exercise], practice: Practice) -> list[Exercise]:
    recent = practice.recent[:_RECENT_FOR_HABIT]
    return [each for each in exercises if each.position not in recent]


def _pick(exercises: Sequence[Exercise], random: Random) -> Exercise:
    """Return a random exercise. Short hands are few but come up most, so they weigh more."""
    lengths = [len(each.position.hand) for each in exercises]
    hands = Counter(lengths)
    return random.choices(exercises, [1 / (hands[each] * 2**each) for each in lengths])[0]


def _question(lesson: Lesson, exercises: Exercises, random: Random) -> Question:
    situation = exercises.deal(lesson.exercise, random)
    best = exercises.solution.best(situation)
    return Question(random.randbytes(4).hex(), lesson, exercises.rules, situation, best)


def _noting(practice: Practice, lesson: Lesson) -> Practice:
    return replace(practice, recent=(lesson.exercise.position, *practice.recent)[:_RECENT])


def _with_progress(practice: Practice, habit: str, progress: Progress) -> Practice:
    others = [each for each in practice.progress.items() if each[0] != habit]
    return replace(practice, progress=dict([*others, (habit, progress)][-_MOST_PROGRESS:]))
