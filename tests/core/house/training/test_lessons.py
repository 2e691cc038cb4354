"""What practice asks, over many hands."""

import json
from dataclasses import replace
from random import Random

import pytest

from bot.commands import advise
from core.game.games import game_of
from core.game.log import Decided
from core.game.rules import Rules
from core.house.coaching.habits import Habit, habit_of
from core.house.model.practice import Practice, Retry
from core.house.training import lessons
from core.house.training.exercises import Exercises
from core.odds.positions import Difficulty
from tests.core.odds.figures import solved

CLASSIC, SPANISH, PONTOON = Rules(), Rules(game="spanish-21"), Rules(game="pontoon")
EARLY = Rules(hole_card="european", surrender="early")
SIXTEEN = Habit.named("stand|hard 16|7|hit")
ELEVEN = Habit.named("hit|hard 11|6|double")


def exercises(rules=CLASSIC):
    return Exercises(rules, solved(rules))


def play(hands, habits=(), misses=(), practice=None, rules=CLASSIC):
    """Return the questions of so many hands, and the practice after them."""
    practice, random, asked = practice or Practice(), Random(1), []
    for hand in range(hands):
        practice = lessons.with_question(practice, exercises(rules), habits, random)
        asked.append(practice.question)
        practice = lessons.after_answer(practice, practice.question, hand not in misses, random)
    return asked, practice


def test_hands_grow_harder_and_none_repeats_soon():
    asked, practice = play(41)
    positions = [question.lesson.exercise.position for question in asked]
    levels = list(map(exercises().positions.difficulty_of, positions))
    assert set(levels[:3]) == {Difficulty.EASY}
    assert set(levels[6:10]) <= {Difficulty.MEDIUM, Difficulty.HARD}
    assert set(levels[20:]) == {Difficulty.TRICKY}
    assert len(set(positions)) == practice.run == 41


def test_a_small_game_does_not_run_out():
    assert play(100, rules=PONTOON)[1].run == 100


def test_a_miss_comes_back_a_few_hands_later_and_at_most_twice():
    asked, _ = play(30, misses=range(30))
    first, second, third = [
        hand for hand, each in enumerate(asked) if each.lesson.exercise == asked[0].lesson.exercise
    ]
    assert {second - first, third - second} <= {4, 5, 6, 7}


def test_a_miss_is_dropped_with_its_game():
    _, practice = play(1, misses=[0])
    asked, practice = play(8, practice=practice, rules=SPANISH)
    assert not any(question.lesson.misses for question in asked)
    assert practice.retries == ()


def test_about_a_third_come_from_habits_of_this_game():
    habits = [(Habit("stand", f"hard {n}", up, "hit"), 9.0) for n in range(13, 17) for up in "79"]
    others = [(Habit("stand", f"hard {n}", "8", "hit", "pontoon"), 99.0) for n in range(9, 17)]
    asked, _ = play(60, others + habits, misses=range(9, 60, 10))
    drawn = [question.lesson.habit for question in asked if question.lesson.habit]
    assert 15 <= len(drawn) <= 25
    assert set(drawn) <= {habit.key for habit, _ in habits}


def test_a_mastered_habit_rests_until_it_costs_chips_again():
    def from_habit(asked):
        return [hand for hand, each in enumerate(asked) if each.lesson.habit]

    learning, practice = play(80, [(SIXTEEN, 5.0)])
    first, second, third = from_habit(learning)
    assert second - first > 8
    assert third - second > 16
    relapsed, _ = play(12, [(SIXTEEN, 6.0)], practice=replace(practice, run=0))
    assert from_habit(relapsed)


def test_a_long_run_is_asked_no_easy_habit():
    habits = [(Habit.named("stand|hard 5|7|hit"), 5.0)]
    assert any(each.lesson.habit for each in play(10, habits)[0])
    assert not any(each.lesson.habit for each in play(20, habits, practice=Practice(run=60))[0])


@pytest.mark.parametrize("key", ["stand|soft 14|9|hit", "stand|hard 6|9|hit"])
def test_a_habit_is_seldom_asked_with_freak_cards(key):
    under_rules, random = exercises(), Random(1)
    fitting = under_rules.for_habit(Habit.named(key))
    hands = [under_rules.pick(fitting, random).position.hand for _ in range(200)]
    assert hands.count("AAAA") + hands.count("222") < 10


def test_a_doubled_hand_has_drawn_a_card():
    habit = Habit.named("stand|doubled hard 15|10|rescue")
    assert min(len(hand) for hand, _ in habit.deals(CLASSIC)) == 3


def test_a_chosen_hand_is_not_followed_by_its_like():
    like = lessons.with_chosen(Practice(), exercises(), ELEVEN, "47", Random(1)).chosen
    practice = Practice(question=like, retries=(Retry(like.lesson, "classic", due=0),))
    practice = lessons.with_chosen(practice, exercises(), ELEVEN, "56", Random(1))
    practice = lessons.after_answer(practice, practice.chosen, True, Random(1))
    assert practice.question is None
    asked, _ = play(2, practice=practice)
    assert [each.lesson == like.lesson for each in asked] == [False, True]


def test_a_chosen_hand_and_its_retry_are_no_part_of_the_run():
    _, practice = play(2)
    practice = lessons.with_chosen(practice, exercises(), ELEVEN, "56", Random(1))
    practice = lessons.after_answer(practice, practice.chosen, False, Random(1))
    asked, practice = play(8, practice=practice)
    chosen = [each.lesson.exercise.position for each in asked if each.lesson.is_chosen]
    assert chosen == [("56", "6")]
    assert practice.run == 2 + 7


@pytest.mark.parametrize(
    ("rules", "key"),
    [
        (CLASSIC, "insure|any hand|A|decline"),
        (CLASSIC, "even-money|soft 21|A|decline"),
        (CLASSIC, "hit|hard 16|10|surrender"),
        (CLASSIC, "stand|a pair of 8s|7|split"),
        (EARLY, "decline|hard 15|A|surrender"),
        (SPANISH, "stand|doubled hard 15 in 3|10|rescue|spanish-21"),
        (PONTOON, "stick|doubled hard 15 in 4||twist|pontoon"),
        (Rules(game="double-exposure"), "hit|hard 13|hard 16|stand|double-exposure"),
    ],
)
def test_a_habits_exercises_show_that_habit_and_agree_with_advise(rules, key, monkeypatch, capsys):
    monkeypatch.setattr(advise, "solve", solved)
    monkeypatch.setattr(advise, "load_rules", lambda _: rules)
    habit, under_rules = Habit.named(key), exercises(rules)
    fitting = under_rules.for_habit(habit)
    assert fitting
    for exercise in fitting:
        seen = under_rules.deal(exercise, Random(1))
        best, move = solved(rules).best(seen), habit.move_among(seen.moves, game_of(rules))
        dealer = " ".join(map(str, seen.upcards))
        advise.run(tuple(map(str, seen.cards)), dealer, seen.doubled, None, as_json=True)
        advice = json.loads(capsys.readouterr().out)
        advice = advice["offer"] if seen.is_offer else advice
        assert (advice["best"], advice["ev"]) == (best, solved(rules).values(seen))
        assert advice["ev"][best] - advice["ev"][move] > 0.01
        assert habit_of(Decided(1, 0, move, seen), best, rules) == habit


@pytest.mark.parametrize(
    ("rules", "key"),
    [
        (Rules(insurance=False), "insure|any hand|A|decline"),
        (Rules(double_on="none"), ELEVEN.key),
        (CLASSIC, "decline|hard 15|A|surrender|pontoon"),
        (CLASSIC, "stand|hard 16"),
    ],
)
def test_a_habit_that_the_rules_do_not_punish_has_no_exercise(rules, key):
    assert exercises(rules).for_habit(Habit.named(key)) == []
