import pytest

from core.chat.views.buttons import suggested_bets
from core.game.rules import MAX_BET, Rules


@pytest.mark.parametrize(
    ("least", "most", "bets"),
    [
        (10, 500, [10, 50, 100, 250]),
        (10, 100_000, [10, 100, 1_000, 10_000, 50_000]),
        (1, MAX_BET, [1, 500, 50_000, 5_000_000, 500_000_000]),
        (13, 777, [13, 50, 250, 500]),
        (10, 100, [10, 25, 50, 100]),
        (100, 200, [100, 150, 200]),
        (1_000, 1_001, [1_000, 1_001]),
        (25, 25, [25]),
    ],
)
def test_bets_are_round_and_spread_over_the_limits(least, most, bets):
    assert suggested_bets(Rules(min_bet=least, max_bet=most)) == bets
