"""The registry of the games that a table can deal. Each is a `Game` in its own module.

`Rules` imports this package for each game's defaults, so to avoid an import cycle these modules use
`Rules` only in annotations.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from core.game.games.classic import Classic
from core.game.games.double_exposure import DoubleExposure
from core.game.games.game import Game
from core.game.games.pontoon import Pontoon
from core.game.games.spanish_21 import Spanish21

if TYPE_CHECKING:
    from core.game.rules import Rules

GameName = Literal["classic", "spanish-21", "double-exposure", "pontoon"]

GAMES: dict[GameName, Game] = {
    "classic": Classic(),
    "spanish-21": Spanish21(),
    "double-exposure": DoubleExposure(),
    "pontoon": Pontoon(),
}


def game_of(rules: Rules) -> Game:
    return GAMES[rules.game]
