"""What a move asks of Redis and of the platform. These counts are much of the bot's speed."""

from unittest.mock import AsyncMock

import pytest

from core.game.rules import Rules
from tests.scenarios.conftest import on_discord, platforms_only
from tests.scenarios.steps import deal, fake_of, seat

CARDS = "8S 6H AC  8H 5C 7C  2S 3D 4C 9C"
MOVES = [
    ("p1", "Insure"),
    ("p2", "Decline"),
    ("p1", "Split"),
    ("p1", "Hit"),
    ("p1", "Stand"),
    ("p1", "Double"),
    ("p2", "Stand"),
]
"""The last ends the round."""


@pytest.fixture
async def dealt(chat, cards):
    cards.stack(CARDS)
    await deal(chat, "p1", "p2")


@platforms_only
@pytest.mark.usefixtures("dealt")
async def test_a_move_is_answered_after_two_round_trips(chat, redis, house, monkeypatch):
    sent, counts = [], []
    take_connection = redis.connection_pool.get_connection

    async def count_round_trip():
        sent.append(1)
        return await take_connection()

    monkeypatch.setattr(redis.connection_pool, "get_connection", count_round_trip)
    await house.solutions.solve(Rules())
    fake = fake_of(chat)
    fake.on_draw = fake.on_rewrite = lambda *_: counts.append(len(sent))
    for person, move in MOVES:
        sent.clear()
        await chat.press(person, move)
    assert counts == [2] * len(MOVES)


@platforms_only
@pytest.mark.usefixtures("dealt")
async def test_a_move_is_one_request(chat):
    requests = fake_of(chat).requests
    for person, move in MOVES:
        requests.clear()
        await chat.press(person, move)
        assert requests in ({"callback": 1}, {"response_url": 1})
    assert "balance" in chat.table().text


@platforms_only
async def test_a_lone_players_clicked_bet_is_one_commit_one_request_and_three_calls(
    chat, redis, house, cards, monkeypatch
):
    cards.stack("TS 9D KH 8C  TH 9S KC 8D")
    await house.solutions.solve(Rules())
    await chat.type("p1", "join")
    connections = AsyncMock(wraps=redis.connection_pool.get_connection)
    monkeypatch.setattr(redis.connection_pool, "get_connection", connections)
    monkeypatch.setattr(house.store, "commit", commits := AsyncMock(wraps=house.store.commit))
    requests = fake_of(chat).requests
    for label in "Bet 10", "Same bet":
        for each in connections, commits:
            each.reset_mock()
        requests.clear()
        await chat.press("p1", label)
        assert (commits.call_count, requests.total(), connections.call_count) == (1, 1, 3)
        await chat.press("p1", "Stand")


@on_discord
async def test_a_typed_bet_takes_no_more_calls_beside_more_tournaments(chat, redis, monkeypatch):
    connections = AsyncMock(wraps=redis.connection_pool.get_connection)
    monkeypatch.setattr(redis.connection_pool, "get_connection", connections)
    counts = []
    for number in range(3):
        await chat.type("you", "admin tournament open", channel=f"hall{number}")
        await seat(chat, f"p{number}", f"slow{number}", channel=f"room{number}")
        connections.reset_mock()
        await chat.type(f"p{number}", "bet 10", channel=f"room{number}")
        counts.append(connections.call_count)
    assert len(set(counts)) == 1
