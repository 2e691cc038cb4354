"""The deal, the offers and the turns."""

import pytest
from pydantic import TypeAdapter

from core.game import refusals
from core.game.actions import Close, Leave, Play, TakeHint, Tick
from core.game.log import Decided
from core.game.moves import Move
from core.game.state import TableState
from core.game.table import Table
from tests.core.game.casino import Casino, deal


def test_the_deal_makes_two_passes_and_burns_no_card():
    game = Casino("2 3 4 5 6 7 8").join("p1", "p2")
    game.bet("p2")
    game.bet("p1")
    game.play("hit")
    assert (game.hands("p1"), game.hands("p2"), game.dealer) == (["2 5 8"], ["3 6"], "4")


@pytest.mark.parametrize(
    ("hand", "dealer", "rules", "moves"),
    [
        ("T 6", "A 5", {}, "insure decline"),
        ("A K", "A 5", {}, "insure even-money decline"),
        ("A K", "A 5", {"blackjack_pays": "6:5"}, "insure decline"),
        ("A K", "A 5", {"insurance": False}, ""),
        ("T 6", "A 5", {"min_bet": 1, "bet": [1]}, "hit stand double surrender"),
        ("T 6", "A 5", {"surrender": "early"}, "insure surrender decline"),
        ("T 6", "K 5", {"surrender": "early"}, "surrender decline"),
        ("T 6", "9 5", {"surrender": "early"}, "hit stand double surrender"),
        ("K T", "9 5", {}, "hit stand double split surrender"),
        ("K T", "9 5", {"max_hands": 1, "surrender": "none", "double_on": "none"}, "hit stand"),
        ("5 4", "9 5", {"double_on": "9-11"}, "hit stand double surrender"),
        ("5 4", "9 5", {"double_on": "10-11"}, "hit stand surrender"),
        ("5 6", "9 5", {"double_on": "10-11"}, "hit stand double surrender"),
        ("A 9", "9 5", {"double_on": "9-11"}, "hit stand surrender"),
    ],
)
def test_the_first_decision_offers(hand, dealer, rules, moves):
    assert deal(hand, dealer=dealer, **rules).moves() == moves


@pytest.mark.parametrize(
    ("hand", "then", "rules", "moves"),
    [
        ("8 8", "8 2", {}, "hit stand double split"),
        ("8 8", "8 2", {"max_hands": 2, "double_after_split": False}, "hit stand"),
        ("A A", "A 2", {}, ""),
        ("A A", "A 2", {"resplit_aces": True}, "stand split"),
        ("A A", "A 2", {"resplit_aces": True, "max_hands": 2}, ""),
        ("A A", "A 2", {"hit_split_aces": True}, "hit stand double"),
        ("A A", "A 2", {"hit_split_aces": True, "resplit_aces": True}, "hit stand double split"),
    ],
)
def test_a_split_hand_offers(hand, then, rules, moves):
    assert deal(hand, dealer="9 9", then=then, **rules).play("split").moves() == moves


def test_both_halves_get_a_card_at_once_and_the_second_is_played_next():
    game = deal("8 8", "T T", dealer="9 9", then="8 2 8 3 8 4 5").play("split split split")
    assert (game.hands(), game.moves()) == (["8 8", "8 4", "8 3", "8 2"], "hit stand double")
    game.play("stand double stand stand")
    assert (game.hands()[1], game.waiting_for, game.net()) == ("8 4 5", ["p2"], -500)


def test_insurance_pays_two_to_one_and_a_dealer_blackjack_ends_the_round():
    game = deal("T 6", "T 6", "T 6", dealer="A K")
    game.do(Play("p2", Move.INSURE, insurance=20))
    game.play("insure decline")
    assert [game.net(player) for player in game.seated] == [0, -60, -100]


@pytest.mark.parametrize("stake", [0, -5, 51])
def test_insurance_is_from_one_chip_to_half_the_bet(stake):
    game = deal("T 6", dealer="A K", bet=[101])
    assert game.refuses(refusals.OutsideLimits, Play("p1", Move.INSURE, None, stake)).most == 50


def test_without_a_hole_card_insurance_waits_for_the_dealers_second_card():
    game = deal("T 9", dealer="A", then="K", hole_card="european").play("insure")
    assert (game.net(), game.state.stakes()["p1"]) == (-150, 150)
    assert game.play("stand").net() == 0


def test_offers_take_one_answer_a_seat_and_share_a_clock_and_silence_declines():
    game = deal("T 6", "T 6", dealer="A 5").wait(20).play("insure", "p2")
    game.refuses(refusals.AwaitingOffers, Play("p2", Move.INSURE))
    game.refuses(refusals.IllegalMove, Play("p1", Move.HIT))
    game.wait(10)
    assert (game.net("p1"), game.net("p2"), game.state.deadline) == (-100, -150, game.now + 30)
    assert game.moves("p1") == "hit stand double surrender"


@pytest.mark.parametrize(
    ("dealer", "move", "needed"),
    [("9 9", "double", 100), ("9 9", "split", 100), ("A 9", "insure", 50)],
)
def test_an_all_in_player_is_refused_and_keeps_the_turn(dealer, move, needed):
    game = deal("8 8", dealer=dealer)
    game.wallets["p1"] = 0
    short = game.refuses(refusals.ShortOfChips, Play("p1", Move(move)))
    assert (short.needed - short.funds, game.waiting_for) == (needed, ["p1"])
    assert move not in game.moves()


def test_even_money_needs_no_chips():
    game = deal("A K", dealer="A K")
    game.wallets["p1"] = 0
    assert game.play("even-money").wallets["p1"] == 200


def test_only_the_owner_of_the_hand_in_play_may_act():
    game = deal("T 6", "T 6", dealer="9 9")
    assert game.refuses(refusals.NotYourTurn, Play("p2", Move.HIT)).whose == "p1"
    game.refuses(refusals.NotYourTurn, Play("p3", Move.HIT))


def test_a_double_click_on_hit_deals_one_card():
    game = deal("2 3", dealer="9 9", then="4 5")
    click = Play("p1", Move.HIT, game.state.decision)
    game.do(click)
    game.refuses(refusals.StaleDecision, click)
    assert game.hands() == ["2 3 4"]


@pytest.mark.parametrize(("hand", "net"), [("T 6", -100), ("T K", 100)])
@pytest.mark.parametrize("way_out", [Leave("p1"), Tick(), Close()])
def test_leaving_silence_or_closing_stands_the_hand_and_settles_it(way_out, hand, net):
    game = deal(hand, dealer="9 9")
    game.now += 300
    game.do(way_out)
    assert (game.waiting_for, game.net()) == ([], net)


def test_leaving_out_of_turn_gives_nobody_more_time_and_coming_back_reopens_nothing():
    game = deal("T K", "T 6", dealer="9 9").wait(10)
    game.do(Leave("p2"))
    assert game.join("p2").state.deadline == game.now + 20
    assert (game.play("stand").waiting_for, game.net("p2")) == ([], -100)


def test_one_missed_turn_stands_all_of_the_seats_hands():
    game = deal("8 8", "T K", dealer="9 9", then="2 3").wait(20).play("split")
    assert game.wait(29).waiting_for == ["p1"]
    assert game.wait(1).waiting_for == ["p2"]


def test_a_shared_table_nudges_at_half_time():
    game = deal("T 6", "T 6", dealer="9 9")
    assert not game.wait(14).state.nudged
    assert game.wait(1).state.nudged


def test_a_deadline_that_passed_during_an_outage_starts_afresh():
    game = deal("T 6", dealer="9 9")
    game.now += 500
    game.do(Tick(playable_since=game.now))
    assert (game.waiting_for, game.state.deadline) == (["p1"], game.now + 300)


def test_a_hint_marks_only_the_next_decision():
    game = deal("2 3", dealer="9 9", then="4")
    game.do(TakeHint("p1"))
    log = game.play("hit stand").state.round.log
    assert [entry.hinted for entry in log if isinstance(entry, Decided)] == [True, False]


@pytest.mark.parametrize("funds", [99, 100])
def test_a_turn_is_not_stored_but_found_again(funds):
    game = deal("8 8", dealer="9 9", then="3 8").play("split stand")
    stored = TypeAdapter(TableState)
    text = stored.dump_json(game.state)
    assert b'"turn"' not in text
    loaded = Table(stored.validate_json(text), game.cards)
    assert loaded.situation("p1", funds) == game.table.situation("p1", funds)
    assert (Move.SPLIT in loaded.situation("p1", funds).moves) == (funds == 100)
