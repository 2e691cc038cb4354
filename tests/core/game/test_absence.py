"""Who is waited for, who gives way, and the waiting list."""

import pytest

from core.game import refusals
from core.game.actions import BreakSilence, Close, Join, Leave, PlaceBet, Tick
from core.game.bets import Amounts
from core.game.view import view_of
from tests.core.game.casino import Casino, deal

NINES = "9 " * 20


def queue(game, *players):
    for player in players:
        game.do(Join(player))
    return game


def waiting(game):
    return view_of(game.state).waiting_list


@pytest.mark.parametrize(("silence", "wait"), [(0, 20), (45, 15), (60, 0), (500, 0)])
def test_nobody_is_waited_for_beyond_their_minute(silence, wait):
    game = Casino(NINES).join("p1", "p2").wait(silence)
    game.bet("p1")
    assert (0 if game.waiting_for else game.state.deadline - game.now) == wait


def test_a_click_starts_the_minute_again():
    game = Casino(NINES).join("p1", "p2").wait(55)
    game.do(BreakSilence("p2"))
    game.wait(10).bet("p1")
    assert game.state.deadline == game.now + 20
    game.refuses(refusals.NotSeated, BreakSilence("p3"))


def test_so_does_the_end_of_a_round_but_only_for_its_players():
    game = deal("T 9", "T 9", dealer="9 9", then=NINES, turn_seconds=600).join("p3")
    game.play("stand").wait(100).play("stand").bet("p1")
    assert game.waiting_for == []
    game.bet("p2")
    assert game.waiting_for == ["p1"]


def test_an_outage_is_nobodys_silence():
    game = Casino(NINES).join("p1", "p2")
    game.bet("p1")
    game.now += 300
    game.do(Tick(playable_since=game.now))
    assert game.state.deadline == game.now + 20


def test_the_longest_silent_gives_way():
    game = Casino(seats=3).join("p1").wait(5).join("p2", "p3").wait(54)
    game.refuses(refusals.TableFull, PlaceBet("p4", Amounts(10)))
    assert game.wait(10).join("p4").seated == ["p2", "p3", "p4"]


def test_nobody_with_a_hand_or_a_bet_gives_way():
    game = deal("T 9", dealer="9 9", seats=2, turn_seconds=600)
    game.bet("p2")
    game.wait(200).refuses(refusals.TableFull, PlaceBet("p3", Amounts(10)))


def test_the_list_is_seated_in_order_and_nobody_pushes_in():
    game = queue(Casino(seats=1).join("p1"), "p2", "p3", "p2")
    assert waiting(game) == ["p2", "p3"]
    game.now += 60  # The timer is a moment late.
    game.refuses(refusals.TableFull, PlaceBet("p4", Amounts(100)))
    assert (queue(game, "p4").seated, waiting(game)) == (["p2"], ["p3", "p4"])
    game.do(Leave("p2"))
    assert (game.seated, view_of(game.state).called) == (["p3"], ["p3"])


def test_the_timer_comes_when_someone_has_been_silent_for_a_minute():
    game = queue(Casino(seats=1).join("p1").wait(20), "p2")
    assert game.state.due_at == game.now + 40
    assert game.wait(40).seated == ["p2"]


def test_the_list_holds_twenty():
    game = queue(Casino(seats=1).join("p1"), *(f"w{number}" for number in range(20)))
    game.refuses(refusals.WaitingListFull, Join("p2"))
    game.do(Leave("w3"))
    assert waiting(queue(game, "w0", "p2"))[-2:] == ["w19", "p2"]


def test_an_entry_lasts_fifteen_minutes():
    game = queue(deal("2 2", dealer="9 9", then="2", seats=1, turn_seconds=600), "p2")
    game.wait(599).play("hit").wait(300)
    assert (waiting(game), game.state.due_at) == (["p2"], game.now + 1)
    assert waiting(game.wait(1)) == []


def test_someone_called_in_mid_round_has_their_minute_from_its_end():
    game = queue(deal("T 9", "T 9", dealer="9 9", seats=2, turn_seconds=600), "p3", "p4")
    game.do(Leave("p2"))
    assert game.wait(200).play("stand").wait(59).seated == ["p1", "p3"]
    assert "p4" in game.wait(1).seated


def test_someone_called_keeps_the_seat_for_a_minute_though_a_deal_passes():
    game = queue(Casino(NINES, seats=2, turn_seconds=600).join("p1", "p2"), "p3", "p4")
    game.do(Leave("p2"))
    game.bet("p1")
    assert game.wait(20).wait(39).seated == ["p1", "p3"]
    assert game.wait(1).seated == ["p1", "p4"]


def test_nor_do_two_quick_deals_cost_it():
    game = queue(Casino(NINES, seats=2).join("p1", "p2"), "p3")
    game.do(Leave("p2"))
    for wait in (20, 5):
        game.bet("p1")
        game.wait(wait).play("stand")
    assert game.seated == ["p1", "p3"]


def test_closing_seats_nobody():
    game = queue(Casino(seats=1).join("p1"), "p2")
    game.do(Close())
    assert (game.seated, waiting(game)) == ([], [])
