"""No outage ends the bot, and it waits as long as Discord asks."""

import asyncio
import socket
from unittest.mock import create_autospec

import discord
import pytest

from adapters.backoff import Backoff
from adapters.discord import connection, shard
from core.chat.platform import Throttled
from tests.adapters.discord.script import table
from tests.fakes.client import until

OUTAGES = pytest.mark.parametrize("outage", ["503", "hang up"])


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch, quick_identify):
    for module in (connection, shard):
        monkeypatch.setattr(module, "RETRY_SECONDS", 0.001)


async def test_a_start_outlasts_the_apis_outage(offline, caplog):
    offline.fake.faults.plan("error", "me", "application", times=4)
    await offline.start()
    assert (await offline.client.type("p1", "table")).text == "Done."
    (warning,) = caplog.records
    assert "API did not answer" in warning.error


@pytest.mark.parametrize(("setting", "scheme"), [("api_url", "http"), ("gateway_url", "ws")])
async def test_an_address_out_of_reach_is_named(offline, caplog, setting, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
        starting = asyncio.create_task(offline.start(**{setting: address}))
        await until(lambda: any(address in str(vars(record)) for record in caplog.records))
        assert (starting.done(), offline.bot.is_ready) == (False, False)
        starting.cancel()


async def test_a_stop_between_two_logins_is_clean(offline, monkeypatch):
    close = discord.http.HTTPClient.close

    async def stop_meanwhile(http):
        starting.cancel()
        await close(http)

    monkeypatch.setattr(discord.http.HTTPClient, "close", stop_meanwhile)
    offline.fake.faults.plan("error", "me", times=99)
    starting = asyncio.create_task(offline.start())
    await asyncio.wait([starting])
    closing = asyncio.create_task(offline.bot.close())
    await asyncio.wait([closing])
    assert (starting.cancelled(), closing.cancelled()) == (True, False)


@OUTAGES
async def test_a_start_outlasts_the_gateways_outage(offline, caplog, outage):
    offline.fake.gateway.outage = outage
    starting = asyncio.create_task(offline.start())
    await until(lambda: offline.fake.requests["gateway"] > 3)
    assert not offline.bot.is_ready
    offline.fake.gateway.outage = None
    await starting
    assert (await offline.client.type("p1", "table")).text == "Done."
    assert caplog.text.count("gateway did not answer") == 1


@OUTAGES
@pytest.mark.parametrize("resumable", [True, False])
async def test_a_reconnect_outlasts_it_too(stage, monkeypatch, outage, resumable):
    waits = create_autospec(Backoff.wait, side_effect=Backoff.wait)
    monkeypatch.setattr(Backoff, "wait", waits)
    watching = asyncio.create_task(stage.bot.watch())
    stage.fake.gateway.outage = outage
    await stage.fake.gateway.drop(resumable=resumable)
    await until(lambda: stage.fake.requests["gateway"] > 6)
    assert not stage.bot.is_ready
    assert not stage.bot.serves(stage.server())
    stage.fake.gateway.outage = None
    await until(lambda: stage.bot.is_ready)
    assert (await stage.client.type("p1", "table")).text == "Done."
    assert not watching.done()
    assert waits.call_count == stage.fake.requests["gateway"] - 1, "no try follows another at once"


async def test_a_session_that_cannot_be_resumed_is_given_up(stage):
    stage.fake.gateway.ends_resumes_with = 4000
    await stage.fake.gateway.drop()
    await until(lambda: stage.fake.requests["identify"] == 2 and stage.bot.is_ready)
    assert (await stage.client.type("p1", "table")).text == "Done."


async def test_a_brief_global_limit_is_sat_out(stage):
    stage.fake.rate_limits.limit_globally(0.05)
    await asyncio.gather(*(stage.post(table("x"), channel) for channel in "abc"))
    assert [len(stage.client.messages(channel)) for channel in "abc"] == [1, 1, 1]
    assert stage.bot.serves(stage.server())


async def test_a_long_limit_on_one_channel_holds_up_no_other(stage):
    stage.fake.faults.plan("throttle", "post", seconds=3600)
    for _ in range(3):
        with pytest.raises(Throttled):
            await stage.post(table("x"), "slow")
    assert stage.fake.requests["post"] == 1
    assert (await stage.post(table("x"))).text == "Blackjack\nx"


async def test_a_start_during_a_ban_waits_for_its_end(offline):
    offline.fake.rate_limits.ban(0.5)
    await offline.start()
    assert offline.fake.refusals == {429: 1}
