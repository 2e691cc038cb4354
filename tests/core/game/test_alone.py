"""Someone who is alone is not hurried, and the usual clock starts when company comes."""

import json

import pytest

from adapters.redis.layout.codec import STATE
from core.game.actions import Join, Leave, PlaceBet, Reserve, TakeHint, Tick
from core.game.bets import Amounts
from core.game.view import view_of
from tests.core.game.casino import Casino, deal


def alone(**rules):
    return deal("2 3", dealer="9 9", then="2 2", **rules)


def seconds_left(game):
    return game.state.deadline - game.now


def nudged(game):
    return view_of(game.state).nudged


@pytest.mark.parametrize("pace", ["turns", "together"])
@pytest.mark.parametrize(("turn_seconds", "seconds"), [(5, 300), (30, 300), (600, 600)])
def test_each_move_has_five_minutes_or_the_longer_turn(pace, turn_seconds, seconds):
    game = alone(pace=pace, turn_seconds=turn_seconds).wait(100).play("hit")
    assert game.wait(seconds - 1).waiting_for == ["p1"]
    assert game.wait(1).waiting_for == []


def test_so_has_an_offer():
    assert seconds_left(deal("T 6", dealer="A 5")) == 300


def test_a_bot_is_no_company_and_holds_nobody_up_for_longer():
    game = Casino("9 " * 6).join("p1", "bot:basic:1")
    game.bet("bot:basic:1")
    game.bet("p1")
    assert seconds_left(game) == 300
    assert (game.play("stand").waiting_for, seconds_left(game)) == (["bot:basic:1"], 30)


@pytest.mark.parametrize("pace", ["turns", "together"])
@pytest.mark.parametrize(("waited", "left"), [(0, 30), (100, 30), (290, 10)])
@pytest.mark.parametrize(
    ("arrival", "seats"),
    [(Join("p2"), 7), (PlaceBet("p2", Amounts(10)), 7), (Join("p2"), 1), (Reserve("final"), 7)],
    ids=["seat", "bet", "waiting list", "final"],
)
def test_company_starts_the_usual_clock_within_the_five_minutes(arrival, seats, waited, left, pace):
    game = alone(seats=seats, pace=pace).wait(waited)
    game.do(arrival)
    assert seconds_left(game) == left
    assert seconds_left(game.wait(left - 1).play("hit")) == 30


def test_more_company_gives_no_more_time():
    game = alone().join("p2").wait(10).join("p3")
    game.do(Leave("p2"))
    assert seconds_left(game) == 20


def test_nor_does_a_newcomer_who_takes_the_others_seat():
    game = alone(seats=2, turn_seconds=100).join("p2").wait(70).join("p3")
    assert (game.seated, seconds_left(game)) == (["p1", "p3"], 30)


def test_coming_and_going_neither_hurries_nor_stalls():
    game = alone()
    ends_at = game.state.deadline
    for _ in range(11):
        assert seconds_left(game.join("p2")) == 30
        game.wait(25).do(Leave("p2"))
        assert game.state.deadline == ends_at
    assert game.join("p2").state.deadline == ends_at


def test_a_final_that_is_called_off_gives_the_time_back():
    game = alone()
    game.do(Reserve("final"))
    game.wait(10).do(Reserve(""))
    assert seconds_left(game) == 290


def test_someone_who_left_is_company_until_their_hand_is_paid():
    game = deal("2 3", "T 9", dealer="9 9", then="2 " + "9 " * 4)
    game.do(Leave("p2"))
    assert seconds_left(game.play("hit")) == 30
    game.play("stand").bet("p1")
    assert seconds_left(game) == 300


def test_the_nudge_comes_at_half_of_five_minutes_and_not_again():
    game = alone()
    assert (nudged(game.wait(149)), nudged(game.wait(1))) == ([], ["p1"])
    game.wait(10).join("p2")
    assert (nudged(game), game.state.due_at) == (["p1"], game.state.deadline)


def test_in_company_it_comes_at_half_of_the_usual_turn():
    game = alone().wait(100).join("p2")
    assert (nudged(game.wait(14)), nudged(game.wait(1))) == ([], ["p1"])
    game.do(Leave("p2"))
    assert (nudged(game), game.state.due_at) == (["p1"], game.state.deadline)


def test_an_outage_gives_back_the_turn_that_applies():
    game = alone().wait(100).join("p2")
    game.now += 500
    game.do(Tick(playable_since=game.now))
    assert seconds_left(game) == 30


def test_a_hint_buys_no_time():
    game = alone().wait(100)
    game.do(TakeHint("p1"))
    assert seconds_left(game) == 200


def test_a_long_hand_is_not_idleness():
    game = alone().wait(299).play("hit").wait(299).play("hit").wait(299).play("stand")
    assert game.wait(599).seated == ["p1"]


def test_a_round_that_an_earlier_release_stored_in_company_keeps_its_deadline():
    game = deal("2 3", "T 9", dealer="9 9")
    stored = STATE.dump_python(game.state, mode="json")
    del stored["company_since"]
    assert STATE.validate_json(json.dumps(stored)).deadline == game.now + 30
