"""An outage ends nothing, at start or later."""

import asyncio
import logging

import pytest

from adapters.slack import api, backoff, sockets
from adapters.slack.checkup import check
from core.chat.platform import CannotConnect
from tests.adapters.slack.conftest import HOME, Script
from tests.fakes.client import until
from tests.fakes.redis import free_port
from tests.fakes.slack import Fault, SlackClient


@pytest.fixture
def _hurried(monkeypatch):
    monkeypatch.setattr(backoff, "FIRST_SECONDS", 0.001)
    monkeypatch.setattr(sockets, "CHECK_SECONDS", 0.005)


@pytest.fixture
def logged(caplog):
    """The libraries' warnings and errors too."""
    return lambda: [record for record in caplog.records if record.levelno >= logging.WARNING]


def unreachable(slack):
    return slack.options(api_url=f"http://127.0.0.1:{free_port()}/api/")


@pytest.mark.usefixtures("_hurried")
@pytest.mark.parametrize("method", ["auth.test", "apps.connections.open"])
async def test_a_start_outlasts_an_outage_with_one_warning(slack, logged, monkeypatch, method):
    monkeypatch.setattr(api, "TIMEOUT_SECONDS", 0.2)
    for fault in (
        Fault(status=503),
        Fault(hang_up=True),
        Fault(delay_after=5, takes_effect=True),
        Fault(error="internal_error"),
    ):
        slack.faults.plan(method, fault)
    connection, script = slack.connection(), Script()
    await connection.start(script)
    assert slack.requests[method] >= 5
    assert (connection.serves(HOME), script.added) == (True, [HOME])
    (warning,) = logged()
    assert "Cannot reach Slack's API (" in warning.error
    assert "SLACK_API_URL" in warning.remedy


@pytest.mark.usefixtures("_hurried")
async def test_a_start_outlasts_a_blocked_websocket(slack, logged, monkeypatch):
    monkeypatch.setattr(sockets, "TIMEOUT_SECONDS", 0.2)
    slack.faults.plan("socket", Fault(status=503))
    connection = slack.connection()
    await connection.start(Script())
    assert (await SlackClient(slack).type("p1", "help")).text == "Heard"
    (warning,) = logged()
    assert "WebSocket" in warning.error


@pytest.mark.usefixtures("_hurried")
async def test_a_bad_token_ends_the_wait(slack):
    slack.faults.plan("auth.test", Fault(status=503))
    with pytest.raises(CannotConnect, match="SLACK_BOT_TOKEN"):
        await slack.connection(options=slack.options(bot_token="xoxb-wrong")).start(Script())


@pytest.mark.parametrize("is_cancelled", [True, False], ids=["cancelled", "closed"])
async def test_a_waiting_start_is_unready_and_can_be_stopped(slack, logged, is_cancelled):
    before = asyncio.all_tasks()
    connection = slack.connection(options=unreachable(slack))
    starting = asyncio.create_task(connection.start(Script()))
    await until(logged)
    assert not connection.is_ready
    if is_cancelled:
        starting.cancel()
    await connection.close()
    await asyncio.gather(starting, return_exceptions=is_cancelled)
    assert (starting.cancelled(), asyncio.all_tasks()) == (is_cancelled, before)


@pytest.mark.usefixtures("_hurried")
async def test_a_reconnect_outlasts_an_outage_with_one_warning(bot, logged):
    watching = asyncio.create_task(bot.connection.watch())
    bot.slack.faults.plan("apps.connections.open", Fault(status=503), times=3)
    bot.slack.sockets.drop()
    await until(lambda: not bot.connection.is_ready)
    await until(lambda: bot.connection.is_ready)
    assert (await bot.client.type("p1", "help")).text == "Heard"
    assert (len(logged()), watching.done()) == (1, False)


async def test_the_doctor_reports_an_outage_at_once(slack):
    slack.faults.choose = lambda route: Fault(status=503)
    (finding,) = await check(slack.options())
    assert finding.text.startswith("Cannot reach Slack's API")
    assert slack.requests == {"auth.test": 1, "apps.connections.open": 1}
