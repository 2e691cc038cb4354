"""Presets of well-known house rules. None changes limits, seats, timing, hints or side bets."""

from collections.abc import Mapping
from typing import Any

from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.game_words import GAME_WORDS
from core.game.rules import PLAYING_RULES, Rules

_THE_GAME = ("game", *(name for name in PLAYING_RULES if name != "side_bets"))


def _preset(title: Fact, **differences: Any) -> tuple[Fact, dict[str, Any]]:
    rules = Rules(**{"surrender": "none", **differences})
    return title, {name: getattr(rules, name) for name in _THE_GAME}


PRESETS: Mapping[str, tuple[Fact, dict[str, Any]]] = {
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
    "spanish-21": _preset(GAME_WORDS["spanish-21"].name, game="spanish-21", surrender="late"),
    "double-exposure": _preset(GAME_WORDS["double-exposure"].name, game="double-exposure"),
    "pontoon": _preset(GAME_WORDS["pontoon"].name, game="pontoon"),
}
