from collections import Counter
from random import Random

import pytest

from core.game.cards import unpack_cards
from core.game.games import game_of
from core.game.hand import Hand, total_of
from core.game.moves import Move
from core.game.rules import Rules
from core.odds.positions import Difficulty, Position, positions_of
from tests.core.odds.figures import solved

EASY, MEDIUM, HARD, TRICKY = Difficulty


def positions(**rules):
    return positions_of(solved(Rules(**rules)))


@pytest.mark.parametrize(
    ("hand", "upcards", "rules", "difficulty"),
    [
        ("TT", "7", {}, EASY),
        ("4T", "6", {}, MEDIUM),
        ("56", "9", {}, HARD),
        ("88", "7", {}, EASY),
        ("3T", "2", {}, TRICKY),  # Standing is obvious, and right by 0.015.
        ("2T", "2", {}, TRICKY),  # Standing is obvious, and wrong.
        ("A7", "9", {}, TRICKY),
        ("99", "6", {}, TRICKY),
        ("2T", "4", {}, None),  # The two moves are too close.
        ("AT", "6", {}, None),  # There is no decision.
        ("22222", "T", {}, EASY),
        ("22222", "T", {"decks": 1}, None),
        ("2222", "2", {"decks": 1}, None),
        ("67", "T", {"game": "spanish-21"}, None),  # The suits matter.
        ("9T", "TT", {"game": "double-exposure"}, MEDIUM),  # Only a card can save it.
        ("9T", "AT", {"game": "double-exposure"}, None),
        ("9T", "7", {"game": "pontoon"}, None),  # It is another game's.
        ("5T", "", {"game": "pontoon"}, TRICKY),
    ],
)
def test_a_position_is_as_hard_as_its_obvious_move_is_doubtful(hand, upcards, rules, difficulty):
    assert positions(**rules).difficulty_of(Position(hand, upcards)) is difficulty


def test_a_dealt_hand_could_have_come_from_the_shoe_card_by_card():
    for rules in Rules(decks=1), Rules(game="spanish-21"), Rules(game="pontoon"):
        game, supply, random = game_of(rules), positions_of(solved(rules)), Random(1)
        shoe = Counter(unpack_cards(game.pack) * rules.decks)
        for _ in range(100):
            position = supply.draw(list(Difficulty), random)
            dealt = supply.deal(position, random)
            assert Position.of(dealt) == position
            assert Counter(dealt.cards + dealt.upcards) <= shoe
            for held in range(2, len(dealt.cards)):
                assert Move.HIT in game.legal_moves(Hand(dealt.cards[:held]), 1, rules), dealt


def test_draws_spend_a_difficulty_without_a_repeat():
    supply, drawn, random = positions(game="pontoon"), [], Random(1)
    while position := supply.draw([MEDIUM], random, avoid=drawn):
        drawn.append(position)
    assert len(set(drawn)) == len(drawn) == 65
    assert {supply.difficulty_of(each) for each in drawn} == {MEDIUM}


def test_long_hands_come_up_but_do_not_crowd_out_doubles_and_splits():
    supply, random = positions(), Random(1)
    hands = [supply.draw(list(Difficulty), random).hand for _ in range(300)]
    lengths = Counter(map(len, hands))
    assert lengths[2] > 150
    assert not {"AAAA", "AAAAA", "22222", "4444"} & set(hands)
    assert lengths.keys() == {2, 3, 4, 5}


def test_a_draw_keeps_away_from_the_totals_that_it_is_to_be_unlike():
    supply, random = positions(), Random(1)
    twelves_and_sixteens = [Position("2T", "2"), Position("6T", "9")]
    for _ in range(30):
        hand, _ = supply.draw([TRICKY], random, unlike=twelves_and_sixteens).cards()
        assert total_of(hand) not in [(12, False), (16, False)]
