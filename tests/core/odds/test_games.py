"""The solver under a home-made game, which it knows only through `Game`."""

import pytest

from core.game import games
from core.game.cards import PACK, pack_cards
from core.game.games.classic import Classic
from core.game.moves import Move
from core.game.outcomes import Outcome
from core.game.rules import Rules
from core.odds.solver import solve
from tests.core.odds.figures import turn


class PicturesAndNines(Classic):
    """Ties lose, and a win pays 2:1."""

    pack = pack_cards(card for card in PACK.values() if card.rank in "A9JQK")

    def payout(self, outcome, wager, rules):
        return 3 * wager if outcome in (Outcome.WIN, Outcome.DEALER_BUST) else 0


def test_the_solver_takes_the_pack_and_the_payoffs_from_the_game(monkeypatch):
    monkeypatch.setitem(games.GAMES, "classic", PicturesAndNines())
    rules = Rules(decks=2, max_hands=1)
    # Of the 37 cards left, 8 aces and 7 nines give the dealer 20 and 18, and 22 pictures 19.
    values = solve(rules).values(turn("KQ", "9", rules))
    assert values[Move.STAND] == pytest.approx(3 * (7 + 22) / 37 - 1)
