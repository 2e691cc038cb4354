"""What the first release wrote. These files are never made again."""

import json
from pathlib import Path

import pytest

from adapters.redis.layout.codec import STATE
from bot.settings import Settings
from bot.wiring import open_redis
from core.chat.files.shoe_file import parse_record
from core.game.replay import first_difference
from tests.bot.stores import load_exactly
from tests.core.game.casino import deal
from tests.fakes.terminal import fake_terminal
from tests.scenarios.steps import balance

HERE = Path(__file__).parent


@pytest.fixture(params=["store-1.backup", "store-2.backup"])
async def chat(request, house, redis_url):
    """The second holds all that the first does."""
    settings = Settings(_env_file=None, redis_url=redis_url)
    await load_exactly(redis_url, HERE / request.param)
    async with open_redis(settings), fake_terminal(house) as terminal:
        yield terminal


async def finish_the_round(chat):
    for person, move in [("p1", "stand"), ("p1", "double"), ("p2", "double")]:
        await chat.type(person, move)


async def test_the_round_in_progress_plays_on(chat):
    await finish_the_round(chat)
    assert [await balance(chat, person) for person in ("p1", "p2", "p3")] == [1965, 2025, 970]
    assert "Basic bot 1 wins 10" in chat.table().text
    assert "bets 30" in chat.table().text


@pytest.mark.parametrize(
    ("person", "line", "expected"),
    [
        ("p1", "admin settings", "Daily chips: 250"),
        ("p1", "admin rules", "#vip"),
        ("p1", "admin log", "wallet 1,000 → 1,500 (prize)"),
        ("p1", "admin ledger @p2", "gift from @p1"),
        ("p1", "rules", "Blackjack pays 6:5"),
        ("p1", "daily", "already claimed"),
        ("p1", "stats", "With hard 9 against 6 you stand"),
        ("p1", "history 1", "Dealer turns over Q♣"),
        ("p1", "leaderboard win", "+65"),
        ("p1", "verify", "Passed."),
        ("p4", "join", "on a break"),
        ("p5", "balance", "100 chips"),
    ],
)
async def test_all_else_that_was_stored_is_there(chat, person, line, expected):
    assert expected in (await chat.type(person, line)).text


def test_a_round_that_had_reached_a_second_hand_plays_on():
    game = deal("8 8", dealer="9 8", then="T 3 T").play("split stand")
    stored = json.loads(STATE.dump_json(game.state))
    stored["round"]["hand_index"] = stored["round"]["spots"][0].pop("hand_index")
    game.table.state = game.state = STATE.validate_json(json.dumps(stored))
    assert game.state.round.spots[0].hand_index == 1
    assert game.play("hit").net() == 200


def test_a_shoes_record_still_checks_out():
    assert first_difference(parse_record((HERE / "shoe-1.json").read_bytes())) is None
