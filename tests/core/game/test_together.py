"""Every seat plays at once, on its own clock."""

import json

import pytest

from core.chat.files.shoe_file import dump_record, parse_record
from core.game import refusals
from core.game.actions import Close, Leave, Play, TakeHint, Tick
from core.game.events import RoundEnded
from core.game.log import Decided
from core.game.moves import Move
from core.game.replay import first_difference
from core.game.view import view_of
from tests.core.game.casino import Casino, deal


def three_hands(**rules):
    return deal("5 4", "8 8", "T 2", dealer="9 8", then="2 3 4 5 6", pace="together", **rules)


def decisions(game):
    log = game.state.round.log
    return [(e.seat, e.move, e.absence) for e in log if isinstance(e, Decided)]


def test_cards_go_out_in_the_order_of_the_moves_and_the_dealer_waits_for_the_last():
    game = three_hands().play("hit", "p3").play("hit", "p1").play("split", "p2")
    assert [game.hands(p) for p in ("p1", "p2", "p3")] == [["5 4 3"], ["8 4", "8 5"], ["T 2 2"]]
    game.play("stand", "p1").play("stand", "p2").play("stand", "p3")
    assert (game.waiting_for, game.dealer) == (["p2"], "9")
    assert game.play("hit stand", "p2").dealer == "9 8"
    assert game.hands("p2") == ["8 4", "8 5 6"]


def test_a_button_lasts_for_as_long_as_anyone_can_use_it():
    game = three_hands(surrender="none")
    button, moves = game.state.decision, view_of(game.state).moves
    assert moves == {Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT}
    moves -= {Move.SPLIT}  # Only p2 has a pair.
    for player, move in [("p2", Move.STAND), ("p1", Move.HIT), ("p1", Move.HIT)]:
        game.do(Play(player, move, button))
        assert (game.state.decision, view_of(game.state).moves) == (button, moves)


def test_each_acts_only_on_their_own_hand():
    game = three_hands().play("stand", "p2").join("p4")
    assert Move.HIT in game.refuses(refusals.IllegalMove, Play("p1", Move.SPLIT)).legal
    game.refuses(refusals.NothingToDecide, Play("p2", Move.HIT))
    game.refuses(refusals.NoHand, Play("p4", Move.HIT))


@pytest.mark.parametrize(("gap", "cards"), [(0, 3), (0.699, 3), (-0.3, 3), (0.7, 4), (None, 4)])
def test_a_second_press_counts_only_after_a_while_and_a_typed_move_always(gap, cards):
    game, pressed_at = three_hands(), 1_800_000_000.1
    game.do(Play("p1", Move.HIT, pressed_at=pressed_at))
    game.do(Play("p3", Move.HIT, pressed_at=pressed_at))
    second = Play("p1", Move.HIT, pressed_at=None if gap is None else pressed_at + gap)
    game.do(second) if cards == 4 else game.refuses(refusals.DoubleClick, second)
    assert len(game.hands()[0].split()) == cards


def test_half_a_double_click_is_known_though_a_later_press_overtook_it():
    game = three_hands()
    for pressed_at in (10.1, 12):
        game.do(Play("p1", Move.HIT, pressed_at=pressed_at))
    game.refuses(refusals.DoubleClick, Play("p1", Move.HIT, pressed_at=10))


def test_in_turns_quick_presses_all_count():
    game = deal("2 3", dealer="9 8", then="2 2")
    for _ in range(2):
        game.do(Play("p1", Move.HIT, game.state.decision, pressed_at=5))
    assert game.hands() == ["2 3 2 2"]


def test_a_move_restarts_only_its_own_clock():
    game = three_hands().wait(10).play("hit", "p1").wait(5)
    assert view_of(game.state).nudged == ["p2", "p3"]
    game.play("hit", "p3").wait(15)
    assert decisions(game)[-1] == (2, "stand", "timeout")
    assert game.waiting_for == ["p1", "p3"]
    assert game.wait(10).waiting_for == ["p3"]
    assert game.wait(5).waiting_for == []


def test_a_pause_restarts_every_clock():
    game = three_hands().wait(10).play("hit", "p1")
    game.now += 100
    game.do(Tick(game.now))
    assert game.wait(29).waiting_for == ["p1", "p2", "p3"]


def test_a_leavers_hand_stands_at_once_and_leaves_the_other_clocks_alone():
    game = three_hands().wait(10)
    game.do(Leave("p2"))
    assert (decisions(game), game.state.deadline) == ([(2, "stand", "left")], game.now + 20)


def test_among_others_a_hint_buys_no_time():
    game = three_hands().wait(10)
    game.do(TakeHint("p1"))
    assert game.state.deadline == game.now + 20


def offered_insurance():
    """With fair cards, so that its shoe can be replayed."""
    for seed in range(1000):
        game = Casino(seed=seed, pace="together").join("p1", "p2", "p3")
        for player in game.seated:
            game.bet(player)
        if game.state.round.phase == "offers" and game.state.round.hole.value != 10:
            return game
    raise AssertionError("no seed deals an ace")


def test_a_replay_follows_those_who_left_during_the_offers():
    game = offered_insurance().play("decline", "p1")
    game.do(Leave("p1"))
    game.do(Leave("p3"))
    game.play("decline", "p2").do(Close())
    assert [seat for seat, move, _ in decisions(game) if move == "stand"] == [3, 1, 2]
    assert first_difference(*game.shoe_records()) is None


def test_a_replay_follows_clocks_that_ran_out_in_any_order():
    game = offered_insurance().wait(30)
    game.state.round.spots[0].moved_at = game.now + 5
    game.wait(30).wait(5).do(Close())
    assert [seat for seat, move, _ in decisions(game) if move == "stand"] == [2, 3, 1]
    assert first_difference(*game.shoe_records()) is None


@pytest.mark.parametrize(("pace", "version"), [("turns", 1), ("together", 2)])
def test_only_a_round_that_needs_the_newer_format_is_recorded_in_it(pace, version):
    game = deal("T 9", dealer="9 8", pace=pace).play("stand")
    game.do(Close())
    saved = dump_record(*game.shoe_records())
    (round_,) = json.loads(saved)["rounds"]
    assert (round_["format"], "pace" in round_["rules"]) == (version, version == 2)
    assert parse_record(saved).rounds == [game.all(RoundEnded)[0].record]
