"""Refusing briefly and dropping, as the chat does under overload and past a person's limit."""

import asyncio

import pytest

from adapters.slack import api, outbox
from tests.adapters.messages import say
from tests.adapters.slack.test_interaction import opened
from tests.fakes.client import until
from tests.fakes.slack import Fault, server

SWAMPED = say("Swamped")


async def refuse(interaction):
    await interaction.refuse_briefly(SWAMPED)


async def drop(interaction):
    interaction.drop(SWAMPED)


async def clicked(bot, message):
    """Click, and return what the person is told, or None if Slack shows its own error."""
    bot.script.act = refuse
    exchange = bot.slack.deliver(bot.client.action("p1", message, "Hit"))
    return await outcome(bot, exchange)


async def outcome(bot, exchange):
    if await exchange.acknowledged is None:
        return None
    await bot.slack.quiet(0)
    return bot.client.answer_so_far(exchange).text


@pytest.fixture
async def bot(start):
    """Over HTTP, where a withheld acknowledgement shows at once."""
    return await start("http")


@pytest.mark.parametrize("act", [refuse, drop])
async def test_a_command_is_turned_away_in_its_acknowledgement(bot, act):
    bot.script.act = act
    assert (await bot.client.type("p1", "bet 100")).text == "Swamped"
    assert bot.slack.requests["response_url"] == 0


@pytest.mark.parametrize("act", [refuse, drop])
async def test_a_form_that_is_turned_away_stays_open(bot, act):
    form = await opened(bot)
    bot.script.act = act
    answer = await bot.client.submit("p1", form, amount="75")
    assert (answer.text, answer.form.values) == ("Swamped", {"amount": "75"})
    assert bot.slack.requests["response_url"] == 0


@pytest.mark.parametrize("mode", ["socket", "http"])
async def test_a_dropped_click_is_not_acknowledged_nor_served_if_resent(
    start, mode, monkeypatch, caplog
):
    bot = await start(mode)
    monkeypatch.setattr(server, "DEADLINE_SECONDS", 0.3)
    bot.slack.allows_lateness = True
    bot.script.act = drop
    exchange = bot.client.action("p1", await bot.post(), "Hit")
    for _ in range(2):
        exchange.acknowledged = asyncio.Future()
        assert await outcome(bot, bot.slack.deliver(exchange)) is None
    await until(lambda: bot.script.heard)
    assert (len(bot.script.heard), bot.slack.requests["response_url"]) == (1, 0)
    assert caplog.records == []


async def test_a_refused_command_is_not_served_if_resent(bot):
    bot.script.act = refuse
    exchange = bot.client.command("p1", "bet 100")
    for _ in range(2):
        exchange.acknowledged = asyncio.Future()
        await bot.slack.deliver(exchange).acknowledged
        await bot.connection.settle()
    assert len(bot.script.heard) == 1


@pytest.mark.parametrize(
    "fault",
    [Fault(status=429, retry_after=600), Fault(error="expired_url"), Fault(hang_up=True)],
)
async def test_a_click_gets_one_attempt_and_is_then_shown_as_failed(bot, fault):
    posted = await bot.post()
    bot.slack.faults.plan("response_url", fault)
    assert await clicked(bot, posted) is None
    await bot.connection.settle()
    assert (bot.slack.requests["response_url"], bot.slack.requests["chat.postEphemeral"]) == (1, 0)


async def test_a_channel_that_has_met_its_limit_is_sent_no_refusal(bot):
    posted = await bot.post()
    bot.slack.faults.plan("response_url", Fault(status=429, retry_after=0))
    await bot.client.click("p1", posted, "Hit")
    before = bot.slack.requests["response_url"]
    assert await clicked(bot, posted) is None
    assert bot.slack.requests["response_url"] == before


async def test_refusals_leave_a_channels_limit_to_play(start):
    bot = await start("http", seconds_between_refusals=3600)
    here, there = await bot.post(), await bot.post(channel="casino")
    assert [await clicked(bot, here) for _ in range(10)] == ["Swamped"] + [None] * 9
    assert await clicked(bot, there) == "Swamped"
    assert bot.slack.requests["response_url"] == 2


async def test_slow_refusals_leave_connections_to_play(start, monkeypatch):
    monkeypatch.setattr(outbox, "CONNECTIONS_FOR_REFUSALS", 2)
    monkeypatch.setattr(api, "MOST_CONNECTIONS", 3)
    monkeypatch.setattr("adapters.slack.connection.TIMEOUT_SECONDS", 0)
    bot = await start("http")
    posted = await bot.post()
    bot.script.act = refuse
    bot.slack.faults.plan("response_url", Fault(delay_before=600), times=5)
    clicks = [bot.slack.deliver(bot.client.action("p1", posted, "Hit")) for _ in range(5)]
    await until(lambda: sum(each.acknowledged.done() for each in clicks) >= 3)
    await until(lambda: bot.slack.requests["response_url"] >= 2)
    await bot.post()
    assert bot.slack.requests["response_url"] == 2
