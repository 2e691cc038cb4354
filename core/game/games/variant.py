"""The base class of the games other than classic blackjack."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from core.game.games.classic import Classic

if TYPE_CHECKING:
    from core.game.rules import Rules


class Variant(Classic):
    """Classic blackjack with a peek, and with no side bets, charlie, even money or Hi-Lo count."""

    # The side bets' paytables are made for 52 cards: with 48, pairs would favour the player.
    allows: Mapping[str, Sequence[object]] = {
        "side_bets": [()],
        "charlie": [0],
        "hole_card": ["peek"],
    }
    is_counted = False

    def has_even_money(self, rules: Rules) -> bool:
        return False
