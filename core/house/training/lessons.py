"""What practice asks next, and what an answer changes. Nothing here reads or writes the store."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from core.game.hand import total_of
from core.house.coaching.habits import Habit
from core.house.model.practice import Exercise, Lesson, Mastery, Practice, Question, Retry
from core.house.training.exercises import Exercises
from core.odds.positions import Difficulty, Position

_LONG_RUN = 20
"""From this run on no easy hand is asked, even for a habit."""
_LADDER = (
    (_LONG_RUN, [Difficulty.TRICKY]),
    (10, [Difficulty.HARD, Difficulty.TRICKY]),
    (6, [Difficulty.MEDIUM, Difficulty.HARD]),
    (3, [Difficulty.EASY, Difficulty.MEDIUM]),
    (0, [Difficulty.EASY]),
)
"""The difficulties that are asked from each length of run on, longest run first."""

_RECENT = 40
"""How many hands go by before chance may ask a position again."""
_UNLIKE = 3
"""How many hands go by before chance may ask a total again, or a habit the same decision."""
_DRAWS = 2
"""Chance asks the shortest of this many hands, since most decisions at a table have few cards."""

_RETRY_AFTER = (3, 4, 5)
"""How many other hands may come between a miss and its retry."""
_MOST_RETRIES = 8
_MOST_MISSES = 2
"""How often one lesson comes back, so that nobody is held to the same few hands."""

_HABIT_CHANCE = 0.4
"""The chance of trying for a habit. Retries and rests bring the share to a third."""
_COSTLIEST = 8
_RESTS = (8, 8, 16)
"""For how many hands a habit rests after an answer, by its right answers in a row."""
_MASTERED_AFTER = len(_RESTS)
"""After this many right answers in a row, a habit rests until it costs chips again."""
_MOST_MASTERIES = 4 * _COSTLIEST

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
    ripe = (each for each in retries if each.due <= practice.answers)
    if due := next((each for each in ripe if not _is_told(each.lesson, practice)), None):
        retries.remove(due)
        lesson = due.lesson
    elif random.random() < _HABIT_CHANCE and (
        found := _for_habit(practice, exercises, habits, random)
    ):
        lesson, mastery = found
        practice = _with_mastery(practice, lesson.habit, mastery)
    else:
        lesson = Lesson(Exercise(_by_chance(practice, exercises, random)))
    practice = replace(_noting(practice, lesson), retries=tuple(retries))
    return replace(practice, question=_question(lesson, exercises, random))


def with_chosen(
    practice: Practice, exercises: Exercises, habit: Habit, hand: str, random: Random
) -> Practice:
    """Return the practice with a chosen question on a habit, or as it is if nothing fits.

    `hand` is the ranks of the player's cards to ask about, if that hand fits. The run's question
    is dropped if the chosen one would give its answer away.
    """
    if not (fitting := exercises.for_habit(habit)):
        return practice
    same = [each for each in fitting if each.position.hand == hand]
    lesson = Lesson(exercises.pick(same or fitting, random), is_chosen=True)
    practice = replace(_noting(practice, lesson), chosen=_question(lesson, exercises, random))
    if practice.question and _is_told(practice.question.lesson, practice):
        return replace(practice, question=None)
    return practice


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
    if mastery := practice.mastery.get(lesson.habit):
        right = mastery.right + 1 if is_right else 0
        rest = _RESTS[right] if right < _MASTERED_AFTER else 0
        mastery = Mastery(mastery.cost, right, answers + rest)
        practice = _with_mastery(practice, lesson.habit, mastery)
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
) -> tuple[Lesson, Mastery] | None:
    """Return a lesson on one of the costliest habits that are not mastered, if any is due."""
    unmastered = [
        (habit, cost)
        for habit, cost in habits
        if habit.game == exercises.rules.game
        and cost > 0
        and _mastery_of(habit, cost, practice).right < _MASTERED_AFTER
    ]
    for habit, cost in _shuffled_by_cost(unmastered[:_COSTLIEST], random):
        mastery = _mastery_of(habit, cost, practice)
        if mastery.due > practice.answers:
            continue
        fitting = exercises.for_habit(habit)
        if any(each.position in practice.recent[:_UNLIKE] for each in fitting):
            continue  # A verdict has just given the answer.
        if practice.run >= _LONG_RUN:
            fitting = [each for each in fitting if not exercises.is_easy(each)]
        if fitting:
            return Lesson(exercises.pick(fitting, random), habit.key), mastery
    return None


def _mastery_of(habit: Habit, cost: float, practice: Practice) -> Mastery:
    """Return the habit's mastery, which starts anew once the habit has cost chips again."""
    mastery = practice.mastery.get(habit.key)
    return mastery if mastery and mastery.cost == cost else Mastery(cost)


def _shuffled_by_cost(habits: Costs, random: Random) -> Costs:
    """Return the habits in a random order, in which each leads in proportion to its cost."""
    return sorted(habits, key=lambda each: random.expovariate(each[1]))


def _is_told(lesson: Lesson, practice: Practice) -> bool:
    """True if the position last asked has the lesson's total and upcards, and so its answer."""
    asked, last = lesson.exercise.position, practice.recent[0]
    return asked.upcards == last.upcards and total_of(asked.cards()[0]) == total_of(last.cards()[0])


def _question(lesson: Lesson, exercises: Exercises, random: Random) -> Question:
    situation = exercises.deal(lesson.exercise, random)
    return Question(random.randbytes(4).hex(), lesson, exercises.rules, situation)


def _noting(practice: Practice, lesson: Lesson) -> Practice:
    return replace(practice, recent=(lesson.exercise.position, *practice.recent)[:_RECENT])


def _with_mastery(practice: Practice, habit: str, mastery: Mastery) -> Practice:
    others = [each for each in practice.mastery.items() if each[0] != habit]
    return replace(practice, mastery=dict([*others, (habit, mastery)][-_MOST_MASTERIES:]))
