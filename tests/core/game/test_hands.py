"""Totals, the dealer's drawing, settlement and side bets."""

import pytest

from core.game.cards import parse_cards
from core.game.events import Paid
from core.game.hand import total_of
from tests.core.game.casino import deal


@pytest.mark.parametrize(
    ("ranks", "value", "is_soft"),
    [
        ("A6", 17, True), ("A6T", 17, False), ("AA", 12, True), ("AA9", 21, True),
        ("AAA8", 21, True), ("A55", 21, True), ("A" * 11, 21, True), ("AA9K", 21, False),
        ("A2345", 15, False), ("994", 22, False), ("AAT", 12, False), ("AAA6", 19, True),
    ],
)  # fmt: skip
def test_one_ace_counts_eleven_while_that_stays_within_21(ranks, value, is_soft):
    assert total_of(parse_cards("S ".join(ranks) + "S")) == (value, is_soft)


def test_cards_are_read_as_people_type_them():
    assert parse_cards(" as,Kd 10h\n9♣") == parse_cards("AS KD TH 9C")
    with pytest.raises(ValueError, match="'1S' is not a card"):
        parse_cards("AS 1S")


def test_two_aces_and_a_ten_play_on():
    assert deal("A A", dealer="9 8", then="T").play("hit").moves() == "hit stand"


EUROPEAN = {"hole_card": "european"}


@pytest.mark.parametrize(
    ("hand", "dealer", "then", "moves", "rules", "net"),
    [
        ("A K", "T K", "", "", {}, 150),
        ("A K", "A Q", "", "decline", {}, 0),
        ("T K", "A Q", "", "decline", {}, -100),
        ("T K", "Q A", "", "", {}, -100),
        ("T 9", "T 8", "5 6", "hit", {}, -100),
        ("T K", "T 6", "8", "stand", {}, 100),
        ("T K", "T K", "", "stand", {}, 0),
        ("T 9", "T 8", "", "stand", {}, 100),
        ("T 7", "T 8", "", "stand", {}, -100),
        ("7 7", "T 6", "7 5", "hit", {}, 0),
        ("A A", "T K", "K 9", "split", {}, 100),
        ("6 4", "T 9", "T", "double", {}, 200),
        ("6 3", "T K", "T", "double", {}, -200),
        ("T 6", "T 6", "T", "double", {}, -200),
        ("T 6", "T 9", "", "surrender", {}, -50),
        ("A K", "A Q", "", "even-money", {}, 100),
        ("A K", "A 5", "", "even-money", {}, 100),
        ("T 6", "T A", "", "surrender", {"surrender": "early"}, -50),
        ("2 2", "T K", "2 2 2", "hit hit hit", {"charlie": 5}, 100),
        ("2 2", "T K", "2 T T", "hit hit hit", {"charlie": 5}, -100),
        ("2 2", "T K", "2 2 2", "hit hit hit stand", {"charlie": 6}, -100),
        ("7 7", "A", "7 Q", "decline hit", EUROPEAN, -100),
        ("A K", "T", "A", "", EUROPEAN, 0),
        ("6 5", "T", "T A", "double", EUROPEAN, -200),
        ("8 8", "T", "3 T T A", "split double stand", EUROPEAN, -300),
        ("T 6", "T", "A", "surrender", EUROPEAN, -100),
        ("T 6", "T", "A", "surrender", EUROPEAN | {"surrender": "early"}, -50),
        ("T 6", "T", "A", "decline surrender", EUROPEAN | {"surrender": "early"}, -100),
        ("2 2", "T", "2 2 2 A", "hit hit hit", EUROPEAN | {"charlie": 5}, -100),
    ],
)
def test_a_bet_of_100_is_settled(hand, dealer, then, moves, rules, net):
    game = deal(hand, dealer=dealer, then=then, **rules).play(moves)
    assert (game.waiting_for, game.net()) == ([], net)


def test_a_bust_hand_loses_though_the_dealer_busts_too():
    game = deal("T 9", "T K", dealer="T 6", then="5 8").play("hit stand")
    assert (game.dealer, game.net("p1"), game.net("p2")) == ("T 6 8", -100, 100)


@pytest.mark.parametrize(
    ("pays", "net"), [("3:2", 25), ("7:5", 23), ("6:5", 20), ("1:1", 17), ("2:1", 34)]
)
def test_a_blackjack_on_17_chips_is_rounded_down(pays, net):
    assert deal("A K", dealer="9 9", bet=[17], blackjack_pays=pays).net() == net


def test_15_chips_win_22_on_a_blackjack_and_get_7_back_on_surrender():
    game = deal("A K", "T 6", dealer="9 9", bet=[15]).play("surrender")
    assert (game.net("p1"), game.net("p2")) == (22, 7 - 15)


@pytest.mark.parametrize("hits_soft_17", [False, True])
@pytest.mark.parametrize("dealer", ["A 7", "A 8", "A 9", "T 7"])
def test_the_dealer_stands_on(dealer, hits_soft_17):
    game = deal("T K", dealer=dealer, insurance=False, dealer_hits_soft_17=hits_soft_17)
    assert game.play("stand").dealer == dealer


@pytest.mark.parametrize(("hits", "ends"), [(False, "A 6"), (True, "A 6 5 6")])
def test_the_dealer_hits_soft_17_where_the_rules_say_so(hits, ends):
    game = deal("T K", dealer="A 6", then="5 6", dealer_hits_soft_17=hits)
    assert game.play("decline stand").dealer == ends


@pytest.mark.parametrize(
    ("hand", "dealer", "then", "moves", "rules", "shown"),
    [
        ("T 6", "T 2", "T", "hit", {}, "T"),
        ("T 6", "T 2", "", "surrender", {}, "T"),
        ("A K", "9 2", "", "", {}, "9 2"),
        ("2 2", "9 2", "2 2 2", "hit hit hit", {"charlie": 5}, "9 2"),
        ("T 6", "T", "T", "hit", EUROPEAN, "T"),
        ("T 6", "A", "T 2", "insure hit", EUROPEAN, "A 2"),
        ("A K", "T", "2", "", EUROPEAN, "T 2"),
        ("A K", "9", "", "", EUROPEAN, "9"),
        ("A K", "A", "", "even-money", EUROPEAN, "A"),
        ("T 6", "T", "2", "surrender", EUROPEAN, "T 2"),
        ("2 2", "T", "2 2 2 3", "hit hit hit", EUROPEAN | {"charlie": 5}, "T 3"),
    ],
)
def test_the_dealer_draws_only_while_a_result_depends_on_it(
    hand, dealer, then, moves, rules, shown
):
    game = deal(hand, dealer=dealer, then=then, **rules).play(moves)
    assert (game.waiting_for, game.dealer) == ([], shown)
    assert game.state.shoe.seen[::2] == (game.hands()[0] + shown).replace(" ", "")


@pytest.mark.parametrize(
    ("hand", "upcard", "pairs", "three"),
    [
        ("8H 8H", "8H", 25, 100), ("8H 8D", "8C", 12, 30), ("8H 8S", "2C", 6, -1),
        ("8H 8H", "2H", 25, 5), ("KH QH", "2C", -1, -1), ("5C 7C", "6C", -1, 40),
        ("AH 2C", "3C", -1, 10), ("AH KC", "QC", -1, 10), ("AH 2C", "KC", -1, -1),
    ],
)  # fmt: skip
def test_side_bets_are_paid_on_the_deal_at_their_best_line(hand, upcard, pairs, three):
    game = deal(hand, dealer=f"{upcard} 9", bet=[100, 500, 1])
    nets = {paid.settled.wager: paid.settled.net for paid in game.all(Paid)}
    assert (nets["pairs"], nets["21+3"]) == (500 * pairs, three)


def test_a_split_does_not_multiply_insurance_or_side_bets():
    game = deal("8H 8S", dealer="A 7", then="T T", bet=[100, 10]).play("insure split stand stand")
    assert [paid.settled.wager for paid in game.all(Paid)] == ["pairs", "insurance", "hand", "hand"]
    assert game.net() == 60 - 50
