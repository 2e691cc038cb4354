"""Well-known tables. A preset sets the game, and leaves limits, seats, clocks and extras alone."""

from collections.abc import Mapping
from typing import Any

from core.chat.text.catalogue import Phrase
from core.game.rules import Rules

_THE_GAME = (
    *("decks", "penetration", "dealer_hits_soft_17", "blackjack_pays", "hole_card", "double_on"),
    *("double_after_split", "max_hands", "resplit_aces", "hit_split_aces", "surrender"),
    *("insurance", "charlie"),
)


def _preset(title: Phrase, **differences: Any) -> tuple[Phrase, dict[str, Any]]:
    rules = Rules(**{"surrender": "none", **differences})
    return title, {name: getattr(rules, name) for name in _THE_GAME}


PRESETS: Mapping[str, tuple[Phrase, dict[str, Any]]] = {
    "vegas-strip": _preset(Phrase("Vegas Strip"), decks=4),
    "downtown": _preset(Phrase("Downtown"), decks=2, penetration=0.65, dealer_hits_soft_17=True),
    "atlantic-city": _preset(Phrase("Atlantic City"), decks=8, surrender="late"),
    "european": _preset(Phrase("European"), hole_card="european", double_on="9-11", max_hands=2),
    "single-deck": _preset(
        Phrase("Single deck"),
        decks=1,
        penetration=0.5,
        dealer_hits_soft_17=True,
        double_after_split=False,
    ),
    "6:5": _preset(Phrase("6:5"), blackjack_pays="6:5", dealer_hits_soft_17=True),
}
