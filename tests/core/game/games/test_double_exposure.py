from functools import partial

import pytest

from core.game.view import view_of
from tests.core.game import casino

deal = partial(casino.deal, game="double-exposure")


def test_both_of_the_dealers_cards_lie_face_up_and_an_ace_brings_no_offer():
    game = deal("T 6", dealer="A 5")
    assert (game.dealer, game.moves()) == ("A 5", "hit stand")
    assert not view_of(game.state).round.has_hole
    assert [card.rank for card in game.table.situation("p1", 0).upcards] == ["A", "5"]


def test_a_dealer_blackjack_ends_the_round_but_loses_to_a_players():
    game = deal("A K", "5 6", dealer="Q A")
    assert (game.waiting_for, game.net("p1"), game.net("p2")) == ([], 100, -100)


@pytest.mark.parametrize(
    ("hand", "dealer", "then", "move", "net"),
    [
        ("T 9", "T 9", "", "stand", -100),
        ("T 9", "T 8", "", "stand", 100),
        ("T 9", "T T", "2", "hit", 100),
        ("T 5", "T 6", "6 5", "hit", -100),
        ("5 6", "T 8", "7", "double", -200),
        ("T 2", "T 6", "K", "stand", 100),
    ],
)
def test_the_dealer_wins_every_tie(hand, dealer, then, move, net):
    assert deal(hand, dealer=dealer, then=then).play(move).net() == net
