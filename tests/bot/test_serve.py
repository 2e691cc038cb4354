"""How `upcard serve` fails to start, reports its health and stops."""

import asyncio
import os
import signal
import socket
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import aiohttp
import pytest
from click.testing import CliRunner

from adapters.redis.layout.keys import Keys
from bot.cli import upcard
from core.house.model.place import Server
from tests.fakes.client import until
from tests.fakes.discord.client import DiscordClient
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.redis import DURABLE, HOST, RedisServer, free_port
from tests.fakes.slack import fake_slack
from tests.fakes.slack.server import FakeSlack
from tests.program import UPCARD

NOWHERE = f"{HOST}:1"
OFFLINE = {
    "DISCORD_API_URL": f"http://{NOWHERE}",
    "DISCORD_GATEWAY_URL": f"ws://{NOWHERE}",
    "SLACK_API_URL": f"http://{NOWHERE}",
}

pytestmark = pytest.mark.usefixtures("own_folder", "own_logging")


@asynccontextmanager
async def serving(**environment):
    process = await asyncio.create_subprocess_exec(
        *UPCARD,
        "serve",
        env=os.environ | OFFLINE | environment,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


def assert_one_message(output, advice):
    assert output.startswith("Error: ")
    assert advice in output
    assert len(output.splitlines()) <= 2
    assert "hunter2" not in output


@pytest.mark.parametrize(
    ("environment", "advice"),
    [
        ({}, "Run `upcard setup`. Or set DISCORD_TOKEN, or SLACK_BOT_TOKEN"),
        ({"SLACK_BOT_TOKEN": "xoxb-hunter2"}, "SLACK_APP_TOKEN is not set"),
        ({"SLACK_APP_TOKEN": "xapp-hunter2"}, "SLACK_BOT_TOKEN is not set"),
        ({"DISCORD_TOKEN": "hunter2", "REDIS_URL": f"redis://:hunter2@{NOWHERE}"}, "REDIS_URL"),
        ({"DISCORD_TOKEN": "hunter2", "UPCARD_HEALTH_PORT": "hunter2"}, "UPCARD_HEALTH_PORT"),
    ],
)
def test_a_failed_start_gives_one_message(redis, redis_url, environment, advice):
    result = CliRunner(env=OFFLINE | {"REDIS_URL": redis_url} | environment).invoke(upcard, "serve")
    assert result.exit_code == 1
    assert_one_message(result.output, advice)


def test_a_health_port_that_is_taken_gives_one_message(redis, redis_url):
    with socket.create_server((HOST, 0)) as taken:
        port = str(taken.getsockname()[1])
        settings = {"REDIS_URL": redis_url, "DISCORD_TOKEN": "hunter2", "UPCARD_HEALTH_PORT": port}
        result = CliRunner(env=OFFLINE | settings).invoke(upcard, "serve")
    assert result.exit_code == 1
    assert_one_message(result.output, "Change UPCARD_HEALTH_PORT")


async def test_the_slow_imports_come_before_the_first_call_to_the_store():
    settings = {"DISCORD_TOKEN": "hunter2", "REDIS_URL": f"redis://{NOWHERE}"}
    async with serving(**settings, PYTHONPROFILEIMPORTTIME="1") as process:
        output, _ = await process.communicate()
    imports, _, failure = output.decode().partition("Error: ")
    assert "discord.gateway" in imports
    assert "Cannot reach Redis" in failure


async def test_a_wrong_token_gives_one_message_though_the_other_platform_started(tmp_path):
    async with FakeDiscord() as discord, FakeSlack() as slack:
        settings = discord.environment | slack.environment() | {"DISCORD_TOKEN": "hunter2"}
        async with serving(**settings, UPCARD_DATA_DIR=str(tmp_path)) as process:
            output, _ = await process.communicate()
    assert process.returncode == 1
    assert_one_message(output.decode(), "Discord refused DISCORD_TOKEN")
    assert not (tmp_path / "server.sock").exists()


async def test_slack_plays_while_discord_is_away_and_discord_joins_later(redis, redis_url):
    port = free_port()
    async with FakeDiscord() as discord, fake_slack() as (slack, chat):
        discord.gateway.outage = "503"
        settings = {"REDIS_URL": redis_url, "UPCARD_HEALTH_PORT": str(port)}
        async with serving(**discord.environment | slack.environment() | settings) as bot:
            await until(lambda: len(slack.sockets) and discord.requests["gateway"], seconds=30)
            assert "1,000 chips" in (await chat.type("p1", "balance")).text
            async with aiohttp.request("GET", f"http://{HOST}:{port}/readyz") as response:
                assert (response.status, await response.text()) == (503, "waiting for discord\n")
            discord.gateway.outage = None
            assert (await bot.stdout.readuntil(b"Ready")).count(b"gateway did not answer") == 1


async def test_it_reports_its_health_and_finishes_a_bet_before_it_stops():
    port = free_port()

    async def page(path):
        async with aiohttp.request("GET", f"http://{HOST}:{port}/{path}") as response:
            return response.status, await response.text()

    async with AsyncExitStack() as stack:
        store = stack.enter_context(RedisServer(**DURABLE))
        discord = await stack.enter_async_context(FakeDiscord())
        settings = {"REDIS_URL": store.url, "UPCARD_HEALTH_PORT": str(port)}
        bot = await stack.enter_async_context(serving(**discord.environment, **settings))
        await bot.stdout.readuntil(b"Ready")
        assert b"at REDIS_URL" in await bot.stdout.readline()
        chat = DiscordClient(discord)
        await chat.type("p1", "join")
        await chat.type("p1", "play hit")
        _, metrics = await page("metrics")
        assert 'upcard_open_tables{platform="discord"} 1.0' in metrics
        assert 'upcard_answer_seconds_count{platform="discord"}' in metrics
        assert 'upcard_refusals_total{platform="discord",reason=' in metrics

        store.kill()
        assert await page("healthz") == (200, "ok\n")
        assert await page("readyz") == (503, "waiting for redis\n")
        assert 'upcard_open_tables{platform="discord"} NaN' in (await page("metrics"))[1]
        store.start()
        assert await page("readyz") == (200, "ready\n")

        # While its table is locked, the bet is acknowledged but stays in flight.
        home = Server("discord", discord.directory.id("server", "home"))
        lock = Keys(home).of("lock", discord.channel("den").id)
        store.call("SET", lock, "another process")
        betting = asyncio.create_task(chat.type("p2", "join 100", channel="den"))
        await until(lambda: any(each.is_thinking for each in discord.exchanges.values()))
        bot.send_signal(signal.SIGTERM)
        await bot.stdout.readuntil(b"Stopping")
        assert await page("readyz") == (503, "stopping\n")
        assert not chat.messages("den")
        store.call("DEL", lock)
        output, _ = await bot.communicate()
        await betting
        assert (bot.returncode, b"Traceback" in output) == (0, False)
        assert "Dealer" in chat.table("den").text
