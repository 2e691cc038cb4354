"""A server's data goes only when the bot has really left, whoever else shares the store."""

import asyncio
import logging
import math
from contextlib import asynccontextmanager

import pytest

from adapters.redis.layout.key_values import RedisKeyValues
from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from core.chat.chat import Chat
from core.chat.commands import COMMANDS
from core.house.house import House
from core.house.model.place import Server
from tests.fakes.discord import fake_discord
from tests.fakes.slack import fake_slack

WEEK = 7 * 86_400
LIVE, STAGING = "900000000000000001", "900000000000000002"


@pytest.fixture
def bot(house, redis, clock, cards):
    """A new process of one application, which is in those servers. It has had its roll call."""

    @asynccontextmanager
    async def bot(application, *servers):
        own = House(RedisStore(redis), clock, cards)
        async with fake_discord(application_id=application) as (fake, client):
            fake.guilds = {fake.directory.id("server", name): True for name in servers}
            connection = fake.connection(COMMANDS)
            client.chat, client.house = Chat(own, connection), own
            client.settled = client.chat.settled
            await own.tenancy.delete_overdue("discord")  # As if it won the race with the platform.
            await connection.start(client.chat)
            await connection.drain()
            await own.tenancy.delete_overdue("discord")
            yield client

    return bot


@pytest.fixture
def fates(house):
    async def fates(client):
        times = await house.store.servers.deletion_times("discord")
        names = {client.fake.directory.id("server", name): name for name in ("home", "away")}
        return {names[s.id]: "kept" if at == math.inf else "marked" for s, at in times.items()}

    return fates


async def remove(client, server):
    client.fake.remove_bot(server)
    await client.type("p1", "help", server="elsewhere")  # By its answer, the news has arrived.
    await client.fake.connections[0].drain()


@pytest.fixture
async def played(bot):
    async with bot(LIVE, "home", "away") as live:
        for server in ("home", "away"):
            await live.type("p1", "daily", server=server)


@pytest.mark.usefixtures("played")
async def test_a_staging_application_marks_no_live_server_even_one_it_leaves(bot, fates, clock):
    async with bot(STAGING, "home") as staging:
        await remove(staging, "home")
        clock.advance(2 * WEEK)
        await staging.house.tenancy.delete_overdue("discord")
        assert await fates(staging) == {"home": "kept", "away": "kept"}


async def test_nor_does_it_fire_their_timers(bot, cards, clock, house):
    cards.stack("TS 9D 6H 7C")
    async with bot(LIVE, "home") as live:
        await live.type("p1", "join 100")
    async with bot(STAGING, "away") as staging:
        clock.advance(31)
        await staging.chat.scheduler.sweep()
        await staging.settled()
    assert [statement.on_tables for statement in await house.audit.run()] == [100]


@pytest.mark.usefixtures("played")
async def test_an_overdue_mark_is_acted_on_only_by_its_own_application_once_it_has_heard(
    bot, fates, clock, caplog
):
    caplog.set_level(logging.INFO)
    async with bot(LIVE) as live:
        assert await fates(live) == {"home": "marked", "away": "marked"}
    clock.advance(WEEK)
    async with bot(STAGING) as staging:
        assert await fates(staging) == {"home": "marked", "away": "marked"}
    async with bot(LIVE, "home") as live:
        assert await fates(live) == {"home": "kept"}
    said = [(r.msg, live.fake.directory.names[r.server[8:]]) for r in caplog.records]
    assert sorted(name for text, name in said if "marked for deletion" in text) == ["away", "home"]
    assert [name for text, name in said if "its data stays" in text] == ["home"]
    assert [name for text, name in said if "Deleted" in text] == ["away"]


@pytest.mark.usefixtures("played")
async def test_a_running_chat_deletes_as_soon_as_it_has_heard(bot, fates, clock, redis):
    async with bot(LIVE, "home"):
        clock.advance(WEEK)
    async with fake_discord() as (fake, client):
        fake.remove_bot("away")
        connection = fake.connection(COMMANDS)
        chat = Chat(House(RedisStore(redis), clock), connection)
        running = asyncio.create_task(chat.run())
        await connection.start(chat)
        async with asyncio.timeout(10):
            while await fates(client) != {"home": "kept"}:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        running.cancel()


@pytest.mark.usefixtures("played")
async def test_the_servers_of_format_1_go_to_the_application_that_is_in_most(bot, redis, clock):
    async with bot(LIVE, "home", "away", "third") as live:
        await live.type("p1", "daily", server="third")
    await redis.delete(*await redis.keys("*:applications"))
    async with bot(STAGING, "elsewhere"):
        assert await marked(redis) == 0
    away = Server("discord", live.fake.directory.id("server", "away"))
    await redis.zadd(keys_of(away).servers, {away.id: clock()})  # Format 1's marks may be wrong.
    async with bot(LIVE, "home", "third") as live:
        assert await marked(redis) == 1
        assert (await live.house.store.servers.deletion_times("discord"))[away] == clock() + WEEK


async def marked(redis):
    times = await RedisStore(redis).servers.deletion_times("discord")
    return sum(at < math.inf for at in times.values())


async def test_a_slack_workspace_is_deleted_a_week_after_its_removal(house, redis, clock):
    async with fake_slack("oauth-socket") as (fake, client):
        connection = fake.connection(RedisKeyValues(redis))
        chat = Chat(house, connection)
        client.settled = chat.settled
        await connection.start(chat)
        for server in ("home", "away"):
            await client.type("p1", "daily", server=server)
        await fake.uninstall("home")
        clock.advance(WEEK)
        await house.tenancy.delete_overdue("slack")
        assert [each.server.id for each in await house.audit.run()] == [fake.workspace("away").id]
