from functools import partial

import pytest

from core.game import actions, refusals
from core.game.cards import unpack_cards
from core.game.moves import Move
from tests.core.game import casino

deal = partial(casino.deal, game="spanish-21")


def outcomes(game):
    return [entry.outcome for entry in game.state.round.log if entry.kind == "settlement"]


def test_a_shoe_has_pictures_but_no_tens():
    cards = unpack_cards(deal("2 3", dealer="4 5").state.shoe.order)
    assert (len(cards), {card.rank for card in cards}) == (6 * 48, set("A23456789JQK"))


def test_a_stacked_ten_is_never_dealt():
    assert deal("T 2", dealer="3 4", then="5").hands() == ["3 4"]


@pytest.mark.parametrize(
    ("hand", "draws", "outcome", "net"),
    [
        ("K 5", "6", "win", 100),
        ("K 5", "2 4", "win", 100),
        ("2 3", "4 5 7", "five-card 21", 150),
        ("2 3", "4 5 2 5", "six-card 21", 200),
        ("2 3", "4 2 2 3 5", "seven-card 21", 300),
        ("2 3", "2 2 2 3 3 4", "seven-card 21", 300),
        ("8 6H", "7", "mixed 6-7-8", 150),
        ("7D 8D", "6D", "suited 6-7-8", 200),
        ("6 7", "8", "spade 6-7-8", 300),
        ("7 7", "7C", "mixed 7-7-7", 150),
        ("7H 7H", "7H", "suited 7-7-7", 200),
        ("7 7", "7", "spade 7-7-7", 300),
    ],
)
def test_a_21_wins_its_bonus_and_the_dealer_does_not_draw(hand, draws, outcome, net):
    game = deal(hand, dealer="9H 2H", then=f"{draws} KH").play("hit " * len(draws.split()))
    assert (outcomes(game), game.net(), game.dealer) == ([outcome], net, "9 2")


def test_a_21_beats_a_dealers_21_and_other_ties_push():
    game = deal("K 5", "K Q", dealer="9 2", then="6 K").play("hit stand")
    assert (game.dealer, game.net("p1"), game.net("p2")) == ("9 2 K", 100, -100)
    assert deal("K 9", dealer="9 Q").play("stand").net() == 0


def test_a_bonus_is_rounded_down():
    assert deal("6H 7", dealer="9 9", then="8", bet=[15]).play("hit").net() == 22


def test_a_bonus_is_paid_after_a_split_but_not_after_a_double():
    assert deal("7 7", dealer="9 9", then="6 Q 8").play("split hit stand").net() == 300 - 100
    assert deal("6 7", dealer="9 9", then="8").play("double").net() == 200


def test_a_blackjack_beats_the_dealers_and_is_offered_no_even_money():
    game = deal("A K", "9 9", dealer="A Q")
    assert game.moves() == "insure decline"
    game.play("decline decline")
    assert (game.net("p1"), game.net("p2")) == (150, -100)


def test_any_number_of_cards_may_be_doubled_once():
    game = deal("2 3", dealer="K 7", then="2 4 8").play("hit hit")
    assert game.moves() == "hit stand double"
    assert game.play("double").moves() == "stand rescue"
    assert game.state.stakes()["p1"] == 200
    assert game.play("stand").net() == 200


@pytest.mark.parametrize(("draws", "moves"), [("5", "hit stand double"), ("A", "hit stand")])
def test_a_range_of_doubles_means_hard_totals(draws, moves):
    assert deal("2 3", dealer="K 7", then=draws, double_on="9-11").play("hit").moves() == moves


def test_a_rescue_loses_the_first_bet_whatever_surrender_says():
    game = deal("5 6", dealer="K 2", then="3", surrender="none")
    game.refuses(refusals.IllegalMove, actions.Play("p1", Move.RESCUE))
    game.play("double rescue")
    assert (outcomes(game), game.net(), game.dealer) == (["rescue"], -100, "K")


def test_one_split_hand_may_be_rescued_and_the_other_stand():
    game = deal("5 5", dealer="K 8", then="6 6 2 9").play("split double rescue double stand")
    assert (outcomes(game), game.net()) == (["rescue", "win"], -100 + 200)


def test_a_timeout_stands_a_doubled_hand():
    game = deal("5 6", dealer="K 7", then="3").play("double").wait(300)
    assert (outcomes(game), game.net()) == (["loss"], -200)
