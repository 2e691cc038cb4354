"""Each game's default rules. benchmarks/odds_references.py has all the other figures."""

import pytest

from core.game.cards import parse_cards
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, situation_of
from core.game.rules import Rules
from core.game.shoe import ShoeView
from core.odds.chart import chart
from core.odds.strategies import counted_bet
from tests.core.odds import variants
from tests.core.odds.figures import solved
from tests.core.odds.variants import CHARTS, EXPLAINED, GAMES

SPANISH, PONTOON = Rules(game="spanish-21"), Rules(game="pontoon")


def values(rules, cards, upcards="", hands=1, **options):
    hand = Hand(parse_cards(cards), 100, from_split=hands > 1)
    situation = situation_of(
        hand, parse_cards(upcards), hands, game_of(rules).legal_moves(hand, hands, rules)
    )
    return solved(rules).values(situation, **options)


@pytest.mark.parametrize("game", GAMES)
def test_the_edge_the_decisions_and_the_chart_meet_the_reference(game):
    assert variants.edge_error(game, GAMES[game]["house_edges"][0]) < 0.0001
    decisions = [case for case in GAMES[game]["decisions"] if not case["changes"]]
    assert max(variants.value_error(game, case) for case in decisions) < 1e-6
    name = next(iter(CHARTS[game]))
    compared, differences = variants.chart_differences(game, name)
    assert compared == {"spanish-21": 330, "double-exposure": 726, "pontoon": 76}[game]
    assert differences == EXPLAINED.get(name, {})


def test_the_exact_values_bear_out_the_two_cells_that_differ():
    assert next(iter(values(SPANISH, "7S 8S", "6D"))) is Move.STAND
    elevens = "4S 4H 3S", "5S 3H 3S", "5S 4S 2S", "6S 3S 2S", "7S 2S 2H"
    best = [next(iter(values(SPANISH, cards, "AD"))) for cards in elevens]
    assert best == ["double", "double", "double", "hit", "hit"]


@pytest.mark.parametrize(("first", "second"), [("6", "8"), ("7", "7")])
def test_a_hand_without_suits_is_the_average_of_those_with(first, second):
    # After a seven, five of the other 23 are of its suit.
    same = 5 / 23 if first == second else 1 / 4
    mixed, hearts, spades = (
        values(SPANISH, f"{first}{one} {second}{other}", "4D")[Move.HIT]
        for one, other in ("SH", "HH", "SS")
    )
    assert mixed < hearts < spades
    average = (1 - same) * mixed + same * (3 * hearts + spades) / 4
    without = values(SPANISH, f"{first}S {second}S", "4D", suits=False)[Move.HIT]
    assert without == pytest.approx(average, abs=1e-12)


def test_a_split_hand_is_valued_without_a_later_double_that_it_may_not_make():
    rules = Rules(game="pontoon", double_after_split=False)
    assert variants.edge_error("pontoon", GAMES["pontoon"]["house_edges"][-1]) < 0.0001
    assert values(rules, "2S 3S", hands=2)[Move.HIT] < values(rules, "2S 3S")[Move.HIT] - 0.1


def test_of_two_moves_that_are_worth_the_same_the_one_that_costs_no_chips_is_best():
    for cards in "AS AS 2S", "AS AS 3S", "AS 2S 2S", "AS 2S 3S":
        found = values(PONTOON, cards)
        assert found[Move.HIT] == pytest.approx(found[Move.DOUBLE], abs=1e-12)
        assert next(iter(found)) is Move.HIT


def test_the_charts_tell_what_to_do_after_a_double():
    rescues = dict(chart(solved(SPANISH)).sections["Hard ×2"])
    assert {total: "".join(cells) for total, cells in rescues.items()} == {
        "6-16": "SSSSSSXXXX",
        "17": "SSSSSSSSSX",
        "18+": "SSSSSSSSSS",
    }
    pontoon = chart(solved(PONTOON))
    assert dict(pontoon.sections["Soft ×2"])["21"] == ("-", "S", "H")
    assert pontoon.legend == {"H": "twist", "S": "stick", "P": "split", "D": "buy"}


def test_a_length_that_one_deck_cannot_deal_is_no_reason_to_hit():
    doubled = chart(solved(Rules(game="spanish-21", decks=1, max_hands=1))).sections["Soft ×2"]
    assert {cell for row in doubled for cell in row.cells} == {"S", "X"}


def test_a_counter_bets_flat_in_a_variant():
    rich = ShoeView("2S" * 40, 100)
    assert (counted_bet(rich, Rules()), counted_bet(rich, PONTOON)) == (120, 10)
