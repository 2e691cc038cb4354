import pytest

from core.game.rules import Rules
from core.house.model.config import Config
from core.house.model.place import Place, Server
from core.house.model.refusals import Contradiction
from core.house.servers.rule_changes import dropped_overrides, with_rules

HERE, THERE = (Place(Server("discord", "1"), channel) for channel in ("here", "there"))
STAYING = {"min_bet": 5, "seats": 3, "turn_seconds": 60, "pace": "together", "hints": False}


def server(config=None, **changes):
    return with_rules(config or Config(), "server", HERE, changes)


def channel(config=None, place=HERE, **changes):
    return with_rules(config or Config(), "channel", place, changes)


def test_a_new_game_starts_from_its_defaults_and_keeps_the_rest():
    pontoon = server(server(decks=1, penetration=0.5, charlie=5, **STAYING), game="pontoon")
    assert pontoon.rules == Rules(game="pontoon", **STAYING)
    assert server(pontoon, game="classic").rules == Rules(**STAYING)


def test_the_same_game_again_resets_nothing():
    assert server(server(decks=2), game="classic").rules.decks == 2
    assert channel(server(decks=2), game="classic").rules_at(HERE).decks == 2


def test_a_channel_with_another_game_inherits_no_playing_rule():
    config = server(channel(game="pontoon"), blackjack_pays="6:5", charlie=5, **STAYING)
    assert config.rules_at(HERE) == Rules(game="pontoon", **STAYING)


@pytest.mark.parametrize(("game", "decks"), [(None, 2), ("classic", 6)])
def test_a_channel_that_goes_back_drops_its_own(game, decks):
    pontoon = channel(server(decks=2), game="pontoon", blackjack_pays="2:1", min_bet=5)
    back = channel(pontoon, game=game)
    assert back.rules_at(HERE) == Rules(decks=decks, min_bet=5)
    assert dropped_overrides(pontoon, back) == {"here": ["blackjack_pays"]}


def test_the_servers_change_drops_the_overrides_of_channels_that_follow_it():
    before = channel(channel(surrender="early", min_bet=5), THERE, charlie=5)
    after = server(before, game="double-exposure")
    assert after.overrides == {"here": {"min_bet": 5}}
    assert dropped_overrides(before, after) == {"here": ["surrender"], "there": ["charlie"]}


def test_a_channel_with_a_game_of_its_own_plays_on_as_it_was():
    before = channel(server(decks=2, side_bets=()), game="classic", charlie=5)
    after = server(before, game="spanish-21")
    assert after.rules_at(HERE) == before.rules_at(HERE)
    assert dropped_overrides(before, after) == {}
    assert Config.model_validate_json(after.model_dump_json()).rules_at(HERE).side_bets == ()


def test_what_the_game_in_force_lacks_is_refused():
    with pytest.raises(Contradiction):
        channel(server(game="pontoon"), insurance=True)
    assert channel(server(game="pontoon"), game="classic", charlie=5).rules_at(HERE).charlie == 5
