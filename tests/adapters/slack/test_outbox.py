"""Private answers in a channel whose response URLs are rate limited."""

import asyncio
import logging
import re
from types import SimpleNamespace

import pytest

from adapters import backoff
from adapters.slack import outbox, private_answer
from adapters.slack.api import Api
from tests.adapters.messages import say
from tests.adapters.slack.conftest import LOBBY, table
from tests.fakes.client import until
from tests.fakes.slack import Fault
from tests.fakes.slack.screen import show

SHORT = Fault(status=429, retry_after=0.05)
LONG = Fault(status=429, retry_after=600)


@pytest.fixture(autouse=True)
def _hurried(monkeypatch):
    monkeypatch.setattr(outbox, "FIRST_BACKOFF_SECONDS", 0.001)


@pytest.fixture
def wait_ends(monkeypatch):
    """Every wait for a rate limit lasts until this event is set."""
    event, sleep = asyncio.Event(), asyncio.sleep

    async def wait(seconds):
        await event.wait()
        await sleep(seconds)

    monkeypatch.setattr(outbox, "sleep", wait)
    return event


@pytest.fixture
def impatient(monkeypatch):
    """Even the shortest wait counts as a long one."""
    monkeypatch.setattr(private_answer, "LONGEST_THROTTLE_WAIT_SECONDS", 0)


async def dealt(client, person="p1", channel="lobby"):
    return (await client.type(person, "solo 100", channel=channel)).last


async def private_table(bot, person="p1"):
    bot.script.act = lambda interaction: interaction.reply(table())
    return (await bot.client.type(person, "solo")).last


async def handled_click(bot, message, act, person="p1"):
    """Click, and wait for the handler but not for its answers to be shown."""
    done = asyncio.Event()

    async def act_and_tell(interaction):
        try:
            await act(interaction)
        finally:
            done.set()

    bot.script.act = act_and_tell
    exchange = bot.slack.deliver(bot.client.action(person, message, "Hit"))
    await asyncio.gather(done.wait(), exchange.acknowledged)
    return exchange


def texts(exchange):
    return [show(payload).text for payload in exchange.private.values()]


@pytest.mark.parametrize("has_bot", [True, False])
async def test_a_hit_is_shown_in_place_after_a_short_wait(playing, cards, has_bot):
    slack, client = playing
    cards.stack("2S 9H 3D 8C 4H")
    slack.channel().has_bot = has_bot
    hand = await dealt(client)
    slack.faults.plan("response_url", SHORT)
    (shown,) = (await client.click("p1", hand, "Hit")).messages
    assert (shown.id, "4♥" in shown.text) == (hand.id, True)


async def test_a_hit_outlasts_long_waits_where_the_bot_may_not_post(playing, cards, impatient):
    slack, client = playing
    cards.stack("2S 9H 3D 8C 4H")
    slack.channel().has_bot = False
    hand = await dealt(client)
    slack.faults.plan("response_url", SHORT, times=6)
    (shown,) = (await client.click("p1", hand, "Hit")).messages
    assert (shown.id, "4♥" in shown.text) == (hand.id, True)
    assert slack.requests["chat.postEphemeral"] == 1


async def test_a_long_wait_gives_way_to_a_new_message_and_spares_other_channels(playing, cards):
    slack, client = playing
    cards.stack("2S 9H 3D 8C 4H")
    here = await dealt(client)
    cards.stack("2S 9H 3D 8C 5H")
    there = await dealt(client, "p2", "casino")
    slack.faults.plan("response_url", LONG)
    assert "4♥" in (await client.click("p1", here, "Hit")).text
    (shown,) = (await client.click("p2", there, "Hit")).messages
    assert (shown.id, "5♥" in shown.text) == (there.id, True)


async def test_a_public_table_in_another_channel_keeps_its_response_urls(bot):
    here, there = await bot.post(), await bot.post(channel="casino")
    bot.script.act = lambda interaction: interaction.replace(table("Hit!"))
    bot.slack.faults.plan("response_url", LONG)
    for message in (here, there):
        assert (await bot.client.click("p1", message, "Hit")).messages == []
    assert (bot.slack.requests["response_url"], bot.slack.requests["chat.update"]) == (2, 1)


async def test_the_newest_rewrite_goes_first_and_replies_keep_their_order(bot, wait_ends):
    async def answer(interaction):
        await interaction.reply(say("First"))
        for text in ("Outdated", "Newest"):
            await interaction.replace(say(text))
        await interaction.reply(say("Last"))

    bot.slack.channel().has_bot = False
    bot.slack.faults.plan("response_url", SHORT)
    exchange = await handled_click(bot, await private_table(bot), answer)
    wait_ends.set()
    await bot.connection.settle()
    assert texts(exchange) == ["Newest", "First", "Last"]
    assert "Outdated" not in bot.client.everything_received()


async def test_edits_do_not_spend_the_url_that_an_answer_waits_for(bot, wait_ends):
    posted = await bot.post()
    bot.slack.faults.plan("response_url", Fault(status=429, retry_after=0))
    bot.slack.faults.plan("response_url", Fault(status=429, retry_after=0))
    exchange = await handled_click(bot, posted, lambda it: it.reply(say("Not your turn")))
    await until(lambda: bot.slack.throttled["response_url"] == 2)
    for _ in range(5):
        await bot.connection.edit(LOBBY, posted.id, table())
    bot.slack.channel().has_bot = False
    wait_ends.set()
    await bot.connection.settle()
    assert texts(exchange) == ["Not your turn"]


async def test_a_failed_post_is_tried_again_during_a_long_wait(bot, monkeypatch):
    monkeypatch.setattr(outbox, "RETRY_SECONDS", 0)
    bot.slack.faults.plan("response_url", LONG)
    bot.slack.faults.plan("chat.postEphemeral", Fault(status=503), times=3)
    assert (await bot.client.click("p1", await bot.post(), "Hit")).text == "Heard"


async def test_an_answer_that_is_lost_is_logged_and_holds_up_no_other(bot, caplog):
    async def answer(interaction):
        for text in ("Lost", "Shown"):
            await interaction.reply(say(text))

    message = await private_table(bot)
    bot.script.act = answer
    for fault in (SHORT, Fault(hang_up=True)):
        bot.slack.faults.plan("response_url", fault)
    assert (await bot.client.click("p1", message, "Hit")).text == "Shown"
    assert [each.message for each in caplog.records if each.levelno == logging.WARNING] == [
        "A private answer was lost while Slack limited its channel"
    ]


async def test_only_so_many_answers_wait_and_closing_ends_the_wait(bot, wait_ends, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_WAITING", 2)
    monkeypatch.setattr("adapters.slack.connection.TIMEOUT_SECONDS", 0)

    async def answer(interaction):
        for number in range(4):
            await interaction.reply(say(str(number)))

    bot.slack.faults.plan("response_url", SHORT)
    await handled_click(bot, await private_table(bot), answer)
    assert "too many" in str(bot.script.errors.pop())
    await bot.connection.close()
    await until(lambda: "Outbox" not in str(asyncio.all_tasks()))


async def test_a_full_queue_takes_a_rewrite(bot, wait_ends, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_WAITING", 1)
    hand, posted = await private_table(bot), await bot.post()
    bot.slack.faults.plan("response_url", SHORT)
    for person in ("p2", "p3", "p4"):
        await handled_click(bot, posted, lambda it: it.reply(say("No")), person)
    bot.script.errors.clear()
    exchange = await handled_click(bot, hand, lambda it: it.replace(say("Card")))
    wait_ends.set()
    await bot.connection.settle()
    assert texts(exchange) == ["Card"]


async def test_a_full_queue_takes_the_table_that_answers_a_slow_command(bot, monkeypatch):
    async def answer(interaction):
        await interaction.defer()
        await interaction.replace(say("Card"))

    monkeypatch.setattr(outbox, "MOST_WAITING", 0)
    bot.script.act = answer
    bot.slack.faults.plan("response_url", SHORT)
    assert (await bot.client.type("p1", "solo 100")).text == "Card"


async def test_one_person_cannot_fill_the_queue(bot, wait_ends, caplog):
    posted = await bot.post()
    bot.slack.faults.plan("response_url", SHORT)
    for _ in range(outbox.MOST_WAITING + 1):
        await handled_click(bot, posted, lambda it: it.reply(say("No")), "pest")
    bot.script.errors.clear()
    exchange = await handled_click(bot, posted, lambda it: it.reply(say("Hint")))
    wait_ends.set()
    await bot.connection.settle()
    assert texts(exchange) == ["Hint"]
    assert caplog.text.count("Too many private answers") == 1


async def test_people_take_turns_at_rewrites(bot, wait_ends):
    people = ["pest", "pest", "pest", "p1"]
    hands = [await private_table(bot, person) for person in people]
    bot.slack.faults.plan("response_url", SHORT)
    for number, (person, hand) in enumerate(zip(people, hands, strict=True)):
        await handled_click(bot, hand, lambda it, n=number: it.replace(say(f"Card {n}")), person)
    bot.slack.received.clear()
    wait_ends.set()
    await bot.connection.settle()
    assert [re.search(r"Card (\d)", each)[1] for each in bot.slack.received] == list("0312")


@pytest.mark.parametrize("has_retry_after", [True, False])
async def test_each_refused_attempt_waits_longer_until_one_succeeds(
    bot, monkeypatch, has_retry_after
):
    async def note(seconds):
        waits.append(seconds)

    async def answer(interaction):
        for text in ("First", "Second"):
            await interaction.reply(say(text))

    waits, posted = [], await bot.post()
    monkeypatch.setattr(backoff, "asyncio", SimpleNamespace(sleep=note))
    monkeypatch.setattr(backoff.random, "uniform", lambda *_: 1)
    monkeypatch.setattr(outbox, "FIRST_BACKOFF_SECONDS", 4)
    monkeypatch.setattr(Api, "pause_seconds", lambda *_: 0)
    limit = Fault(status=429, retry_after=0)
    if not has_retry_after:
        limit = Fault(error="message_limit_exceeded")
    for fault in [limit] * 6 + [Fault(), limit]:
        bot.slack.faults.plan("response_url", fault)
    bot.script.act = answer
    assert (await bot.client.click("p1", posted, "Hit")).text.split() == ["First", "Second"]
    assert waits == [4, 8, 16, 30, 30, 4]


async def test_news_that_would_have_to_wait_is_kept_for_next_time(playing, cards):
    slack, client = playing
    cards.stack("2S 9H 3D 8C 4H")
    hand = await dealt(client)
    await client.type("p2", "give @p1 50")
    for fault in (Fault(), Fault(status=429, retry_after=0)):
        slack.faults.plan("response_url", fault)
    assert "gave you" not in (await client.click("p1", hand, "Hit")).text
    assert "gave you" in (await client.type("p1", "balance")).text
    assert "gave you" not in (await client.type("p1", "balance")).text
