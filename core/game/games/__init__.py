"""The games that a table can deal. Each is a `Game` in a file of its own, and is chosen here."""

from core.game.games.classic import Classic
from core.game.games.game import Game
from core.game.rules import Rules

CLASSIC = Classic()


def game_of(rules: Rules) -> Game:
    return CLASSIC
