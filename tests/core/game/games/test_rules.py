from typing import get_args

import pytest
from pydantic import ValidationError

from core.game.games import GAMES, GameName
from core.game.rules import PLAYING_RULES, Rules
from tests.core.odds.figures import reference

VARIANTS = reference("variants")["games"]


def test_each_name_has_a_game_that_speaks_only_of_playing_rules():
    assert tuple(GAMES) == get_args(GameName)
    for game in GAMES.values():
        assert {*game.defaults, *game.allows} <= set(PLAYING_RULES)


@pytest.mark.parametrize("game", VARIANTS)
def test_a_rule_that_is_left_out_has_its_games_default(game):
    rules = Rules(game=game)
    assert VARIANTS[game]["defaults"].items() <= dict(rules).items()
    assert (rules.side_bets, rules.insurance) == ((), game == "spanish-21")


def test_a_rule_that_is_named_is_kept_though_it_is_classics_default():
    rules = Rules(game="pontoon", decks=6)
    assert rules.decks == Rules.model_validate_json(rules.model_dump_json()).decks == 6


@pytest.mark.parametrize("game", VARIANTS)
@pytest.mark.parametrize(
    "extra",
    [{"side_bets": ["pairs"]}, {"charlie": 5}, {"surrender": "early"}, {"hole_card": "european"}],
)
def test_no_variant_has_classics_extras(game, extra):
    with pytest.raises(ValidationError, match=game):
        Rules(game=game, **extra)
