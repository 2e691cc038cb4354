import asyncio
import socket

import pytest

from adapters.slack import backoff, sockets
from core.chat.platform import CannotConnect
from core.house.model.place import Server
from tests.adapters.messages import say
from tests.adapters.slack.conftest import HOME, Script
from tests.fakes.client import until
from tests.fakes.slack import Fault
from tests.fakes.slack.delivery import signed


@pytest.fixture
def _quick_checks(monkeypatch):
    monkeypatch.setattr(backoff, "FIRST_SECONDS", 0.02)
    monkeypatch.setattr(sockets, "CHECK_SECONDS", 0.02)
    monkeypatch.setattr(sockets, "TIMEOUT_SECONDS", 0.3)


async def test_it_serves_its_own_workspace_while_connected(bot):
    watching = asyncio.create_task(bot.connection.watch())
    assert bot.script.added == [HOME]
    assert bot.connection.serves(HOME)
    assert not bot.connection.serves(Server("slack", "TOTHER"))
    assert not bot.connection.serves(Server("discord", HOME.id))
    await bot.connection.close()
    await watching
    assert not bot.connection.serves(HOME)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"bot_token": "xoxb-wrong"}, r"SLACK_BOT_TOKEN \(invalid_auth\)\. Copy"),
        ({"bot_token": "xoxb-two\nlines"}, r"SLACK_BOT_TOKEN \(it holds a space"),
        ({"app_token": "xapp-wrong"}, r"SLACK_APP_TOKEN \(invalid_auth\)\. Generate"),
        ({"app_token": ""}, r"SLACK_APP_TOKEN is not set\. Generate"),
        ({"bot_token": ""}, r"SLACK_BOT_TOKEN is not set\. Copy"),
        ({"command": "Black Jack"}, "SLACK_COMMAND"),
        ({"client_id": "1.2"}, "SLACK_CLIENT_SECRET is not set"),
    ],
)
async def test_a_wrong_setting_is_named(slack, changes, said):
    connection = slack.connection(options=slack.options(**changes))
    with pytest.raises(CannotConnect, match=said):
        await connection.start(Script())
    assert not connection.is_ready


async def test_a_busy_port_is_reported(slack):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        options = slack.options(app_token="", signing_secret="secret", http_port=port)
        with pytest.raises(CannotConnect, match=f"127.0.0.1:{port}.*SLACK_HTTP_PORT"):
            await slack.connection(options=options).start(Script())


@pytest.mark.usefixtures("_quick_checks")
async def test_a_dropped_socket_comes_back_even_if_the_first_try_fails(bot):
    bot.slack.faults.plan("socket", Fault(status=503))
    bot.slack.sockets.drop()
    await until(lambda: not bot.connection.serves(HOME))
    await until(lambda: bot.connection.serves(HOME))
    assert (await bot.client.type("p1", "help")).text == "Heard"
    assert (len(bot.slack.sockets), bot.script.removed) == (1, [])


async def test_an_acknowledgement_lost_with_its_socket_is_only_a_warning(bot, caplog):
    async def outlast_the_socket(_):
        bot.slack.sockets.drop()
        await until(lambda: not bot.connection.serves(HOME))

    bot.slack.allows_lateness = True
    bot.script.act = outlast_the_socket
    typing = asyncio.create_task(bot.client.type("p1", "help"))
    await until(lambda: caplog.records)
    typing.cancel()
    assert caplog.messages[0] == "Slack's socket dropped before an acknowledgement"


async def test_a_recycled_socket_is_replaced(bot):
    await bot.slack.sockets.recycle()
    await until(lambda: bot.slack.requests["apps.connections.open"] == 2)
    await bot.slack.quiet(0.1)
    assert (await bot.client.type("p1", "help")).text == "Heard"


@pytest.mark.usefixtures("_quick_checks")
async def test_a_revoked_app_token_ends_the_connection(bot):
    bot.slack.app_token = "xapp-another"
    bot.slack.sockets.drop()
    with pytest.raises(CannotConnect, match="SLACK_APP_TOKEN"):
        await asyncio.wait_for(bot.connection.watch(), 5)


async def test_any_payload_may_land_on_any_process(bot):
    other = Script()
    await bot.slack.connection().start(other)
    posted = await bot.post()
    for _ in range(8):
        assert (await bot.client.click("p1", posted, "Hit")).text == "Heard"
    assert 0 < len(other.heard) == 8 - len(bot.script.heard) < 8


async def test_closing_finishes_the_interactions_in_flight(bot):
    async def answer_late(interaction):
        await asyncio.sleep(0.05)
        await interaction.reply(say("Finished"))

    bot.script.act = answer_late
    typing = asyncio.create_task(bot.client.type("p1", "help"))
    await until(lambda: bot.script.heard)
    await bot.connection.close()
    assert (await typing).text == "Finished"


async def test_removal_is_told_once_and_only_when_it_is_the_bots(bot):
    await bot.slack.emit("home", {"type": "tokens_revoked", "tokens": {"oauth": ["U1"]}})
    await bot.slack.emit("home", {"type": "app_uninstalled"}, age_seconds=300)
    assert bot.connection.serves(HOME)
    await bot.slack.uninstall("home")
    assert (bot.script.removed, bot.connection.serves(HOME)) == ([HOME], False)


async def test_a_workspace_without_a_token_reaches_no_table(bot):
    posted = await bot.post()
    assert "not installed" in (await bot.client.type("p1", "join", server="away")).text
    await bot.slack.uninstall("home")
    await bot.client.click("p1", posted, "Hit")
    assert (bot.script.heard, bot.client.messages()) == ([], [posted])


@pytest.mark.parametrize(
    ("signing", "status"), [({}, 200), ({"secret": "wrong"}, 401), ({"age_seconds": 310}, 401)]
)
async def test_only_a_fresh_and_well_signed_request_is_heard(start, signing, status):
    bot = await start("http")
    body = bot.client.command("p1", "help").body | {"trigger_id": "1.2"}
    request = signed("slash_commands", body, **signing)
    async with bot.slack.session.post(f"{bot.slack.bot_url}/slack/events", **request) as response:
        assert response.status == status
    assert len(bot.script.heard) == (status == 200)


@pytest.mark.parametrize(("data", "status"), [("{", 400), ("payload=[1]", 400), ("a=b", 401)])
async def test_a_request_that_is_not_slacks_is_refused(start, data, status):
    bot = await start("http")
    async with bot.slack.session.post(f"{bot.slack.bot_url}/slack/events", data=data) as response:
        assert response.status == status


async def test_slacks_check_of_the_address_is_answered(start):
    bot = await start("http")
    request = signed("events_api", {"type": "url_verification", "challenge": "abc"})
    async with bot.slack.session.post(f"{bot.slack.bot_url}/slack/events", **request) as response:
        assert await response.json() == {"challenge": "abc"}
