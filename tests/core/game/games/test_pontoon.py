from functools import partial

import pytest

from core.game import actions, refusals
from core.game.moves import Move
from core.game.replay import first_difference
from core.game.view import view_of
from tests.core.game import casino

deal = partial(casino.deal, game="pontoon")


def test_neither_of_the_dealers_cards_shows_until_he_plays():
    game = deal("T 9", dealer="QH 8D")
    seen = view_of(game.state), game.table.situation("p1", 0), game.state.round.log, game.state
    assert "QH" not in repr(seen)
    assert "8D" not in repr(seen)
    assert (game.dealer, game.play("stand").dealer, game.net()) == ("", "Q 8", 100)


def test_they_stay_hidden_for_good_if_every_hand_is_bust():
    game = deal("T 9", dealer="QH 8D", then="5").play("hit")
    assert (game.dealer, game.state.shoe.seen) == ("", "TS9S5S")


def test_a_dealer_pontoon_ends_the_round_and_beats_a_players():
    game = deal("A K", "5 6", dealer="Q A")
    assert (game.waiting_for, game.dealer) == ([], "Q A")
    assert (game.net("p1"), game.net("p2")) == (-100, -100)


def test_a_pontoon_pays_after_a_split_too():
    assert deal("A K", dealer="5 6").net() == 200
    assert deal("A K", dealer="5 6", blackjack_pays="3:2").net() == 150
    game = deal("A A", dealer="5 6", then="K Q K").play("split")
    assert (game.net(), game.dealer) == (400, "5 6")


@pytest.mark.parametrize(
    ("hand", "then", "played", "moves"),
    [
        ("T 4", "", "", "hit double"),
        ("T 5", "", "", "hit stand double"),
        ("A 3", "", "", "hit double"),
        ("7 7", "", "", "hit double split"),
        ("2 3", "4 5", "hit hit", "hit double"),
        ("2 3", "4", "double", "hit"),
        ("2 3", "T", "double", "hit stand"),
        ("A 2", "8", "hit", "hit stand double"),
        ("A 2", "3 5", "hit double", "hit stand"),
        ("T 5", "6", "hit", ""),
        ("2 3", "2 2 3", "hit hit hit", ""),
    ],
)
def test_the_moves_of_a_hand(hand, then, played, moves):
    assert deal(hand, dealer="T 8", then=then).play(played).moves() == moves


def test_standing_below_15_is_refused():
    deal("T 4", dealer="T 8").refuses(refusals.IllegalMove, actions.Play("p1", Move.STAND))


def test_split_aces_that_may_not_draw_stand_on_any_total():
    game = deal("A A", dealer="T 6", then="2 A K", hit_split_aces=False).play("split")
    assert game.moves() == "stand split"
    assert game.play("stand").net() == 200


@pytest.mark.parametrize(
    ("dealer", "draws", "shown", "net"),
    [
        ("T 6", "5", "T 6 5", 200),
        ("T 6", "K", "T 6 K", 200),
        ("2H 2H", "2H 3H 4H 5H", "2 2 2 3 4", -100),
        ("4H 4H", "4H 3H K", "4 4 4 3 K", 200),
    ],
)
def test_a_trick_loses_only_to_the_dealers(dealer, draws, shown, net):
    game = deal("2 3", dealer=dealer, then=f"2 2 3 {draws}").play("hit hit hit")
    assert (game.dealer, game.net()) == (shown, net)


def test_a_trick_pays_on_the_whole_wager():
    assert deal("2 3", dealer="T T", then="2 2 3").play("double hit hit").net() == 400


def test_the_dealer_wins_ties_and_his_trick_beats_21():
    assert deal("T 9", dealer="T 9").play("stand").net() == -100
    assert deal("T 5", dealer="2 2", then="6 2 3 4").play("hit").net() == -100


@pytest.mark.parametrize("pace", ["turns", "together"])
def test_the_absent_draw_to_15_and_a_replay_draws_the_same(pace):
    game = casino.Casino(game="pontoon", pace=pace).join("p1", "p2", "p3")
    for player in game.seated:
        game.bet(player)
    assert max(spot.hands[0].total.value for spot in game.state.round.spots) < 15
    game.do(actions.Leave("p2"))
    game.wait(30).wait(30)
    hands = [spot.hands[0] for spot in game.state.round.spots]
    assert all(hand.total.value >= 15 or len(hand.cards) == 5 for hand in hands)
    game.do(actions.Close())
    assert first_difference(*game.shoe_records()) is None


def test_an_absent_hand_draws_no_further_than_15():
    game = deal("2 3", dealer="T 8", then="4 6 2").wait(300)
    assert game.hands() == ["2 3 4 6"]
