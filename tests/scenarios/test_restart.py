"""With `upcard serve` as a process, and so with real time and real cards."""

import re
import time

from adapters.redis.store import RedisStore
from core.house.house import House
from tests.bot.test_serve import serving
from tests.fakes.client import until
from tests.fakes.discord import fake_discord
from tests.fakes.slack import fake_slack
from tests.scenarios.steps import balance, seat


async def play_until_a_turn(chat):
    """Gives the player's chips before that round's bet."""
    await seat(chat, "p1")
    while True:
        chips = await balance(chat, "p1")
        await chat.press("p1", "Bet 10")
        if "Decline" in chat.table().buttons:
            await chat.press("p1", "Decline")
        if "Stand" in chat.table().buttons:
            return chips


async def test_after_kill_9_in_mid_hand_the_old_buttons_finish_the_round(
    redis, redis_url, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    async with fake_discord() as (discord, on_discord), fake_slack() as (slack, on_slack):
        environment = discord.environment | slack.environment() | {"REDIS_URL": redis_url}
        chats = on_discord, on_slack

        async with serving(**environment) as process:
            await until(lambda: discord.is_connected and len(slack.sockets), seconds=60)
            before = [await play_until_a_turn(chat) for chat in chats]
            process.kill()
        await until(lambda: not discord.is_connected and not len(slack.sockets))
        tables = [chat.table() for chat in chats]

        async with serving(**environment):
            await until(lambda: discord.is_connected and len(slack.sockets), seconds=60)
            for chat, table, chips in zip(chats, tables, before, strict=True):
                await chat.click("p1", table, "Stand")
                await until(lambda chat=chat: "Same bet" in chat.table().buttons)
                verdict = re.search("wins|loses|breaks even", chat.table().text)[0]
                gain = {"wins": 10, "loses": -10, "breaks even": 0}[verdict]
                assert chat.table().id == table.id
                assert await balance(chat, "p1") == chips + gain

    statements = await House(RedisStore(redis), time.time).audit.run()
    assert [statement.discrepancies for statement in statements] == [[], []]
