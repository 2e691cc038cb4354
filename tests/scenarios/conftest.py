"""Every scenario runs in each chat, through the real library, against a real Redis."""

import logging
from contextlib import asynccontextmanager

import pytest
from cachetools import cached

from adapters.discord import registration
from adapters.redis.layout.codec import decode_record
from adapters.redis.layout.key_values import RedisKeyValues
from adapters.redis.layout.keys import keys_of
from core.chat.chat import Chat
from core.chat.commands import COMMANDS
from core.house.store import stored
from tests.fakes.discord import fake_discord
from tests.fakes.discord.real_time import movable_time
from tests.fakes.slack import fake_slack
from tests.fakes.terminal import fake_terminal

_BUCKETS = 2
_declare_once = cached({}, key=lambda commands: tuple(map(id, commands)))(registration.declare)

PLATFORMS = ["discord", "slack"]
platforms_only = pytest.mark.parametrize("chat", PLATFORMS, indirect=True)
on_discord = pytest.mark.parametrize("chat", ["discord"], indirect=True)
in_terminal = pytest.mark.parametrize("chat", ["terminal"], indirect=True)
on_slack = pytest.mark.parametrize("chat", ["slack"], indirect=True)


@pytest.fixture(autouse=True)
def _spare_repeated_work(request, monkeypatch):
    """Sweeping 64 buckets of timers, and translating the commands, take a fifth of a scenario."""
    monkeypatch.setattr(registration, "declare", _declare_once)
    if "chat" in request.fixturenames:  # Any other may share its store with a real process.
        for module in "keys", "timers", "servers":
            monkeypatch.setattr(f"adapters.redis.layout.{module}.BUCKETS", _BUCKETS)
    keys_of.cache_clear()
    yield
    keys_of.cache_clear()


@asynccontextmanager
async def discord(house, _redis):
    async with fake_discord() as (fake, client):
        fake.clock = house.clock
        await attach(house, fake.connection(COMMANDS), client)
        yield client


@asynccontextmanager
async def slack(house, redis):
    async with fake_slack("oauth-socket") as (fake, client):
        fake.clock = house.clock
        await attach(house, fake.connection(RedisKeyValues(redis)), client)
        yield client


async def attach(house, connection, client):
    client.chats = [Chat(house, connection)]
    client.settled = client.chats[0].settled
    await connection.start(client.chats[0])


@pytest.fixture(params=[*PLATFORMS, "terminal"])
async def chat(request, house, redis, cards, caplog):
    """The chat as its users see it. No test may crash the bot or draw a live seed out of it."""
    caplog.set_level(logging.INFO)
    chats = {"discord": discord, "slack": slack, "terminal": lambda house, _: fake_terminal(house)}
    async with chats[request.param](house, redis) as client:
        yield client
        heard = client.everything_received() + "".join(map(repr, caplog.get_records("call")))
    assert [r for r in caplog.get_records("call") if r.exc_info] == []
    shoes = [await redis.get(key) async for key in redis.scan_iter("*:shoe:*")]
    retired = {decode_record(stored.SHOE, shoe).seed for shoe in shoes}
    assert [seed for seed in cards.seeds if seed in heard and seed not in retired] == []


@pytest.fixture
def wait(chat, clock):
    """Let seconds pass, and fire the timers that they bring."""

    async def wait(seconds):
        clock.advance(seconds)
        for each in chat.chats:
            await each.scheduler.sweep()
            await each.settled()

    return wait


@pytest.fixture
def real_time(monkeypatch):
    return movable_time(monkeypatch)
