from fractions import Fraction

import pytest

from core.game.rules import Rules
from core.game.side_bets import SideBet
from core.odds.side_bets import insurance_edge, side_bet_edge
from tests.core.odds.figures import reference


def edges(name):
    rows = reference("side_bets")[name]
    return {row["decks"]: Fraction(row["house_edge_fraction"]) for row in rows}


@pytest.mark.parametrize(
    ("side_bet", "name"),
    [(SideBet.PAIRS, "pair"), (SideBet.TWENTY_ONE_PLUS_THREE, "twenty_one_plus_three")],
)
def test_a_side_bet_has_the_reference_edge(side_bet, name):
    assert {decks: side_bet_edge(side_bet, decks) for decks in (1, 2, 4, 6, 8)} == edges(name)


def test_insurance_has_the_reference_edge():
    found = {decks: insurance_edge(Rules(decks=decks)) for decks in (1, 2, 4, 6, 8)}
    assert found == edges("insurance")


def test_insurance_costs_more_with_the_tens_out():
    assert insurance_edge(Rules(game="spanish-21")) == 1 - Fraction(3 * 72, 287)
