import asyncio
import logging
import time
import traceback

import pytest

from adapters.slack import api, edits
from core.chat.platform import ChannelClosed, MessageGone, Undelivered
from tests.adapters.slack.conftest import LOBBY, table
from tests.fakes.client import until
from tests.fakes.slack import Fault


async def clicked(bot):
    bot.script.act = lambda interaction: interaction.defer()
    posted = await bot.post()
    await bot.client.click("p1", posted, "Hit")
    return posted.id


async def test_a_click_pays_for_five_edits_and_then_the_budget_does(bot):
    ts = await clicked(bot)
    for number in range(7):
        await bot.connection.pace(LOBBY, ts)
        await bot.connection.edit(LOBBY, ts, table(f"Edit {number}"))
        assert bot.client.table().text == f"Edit {number}"
    assert (bot.slack.requests["response_url"], bot.slack.requests["chat.update"]) == (5, 2)


async def test_a_response_url_is_not_used_after_half_an_hour(bot, monkeypatch):
    ts, later = await clicked(bot), time.time() + 30 * 60
    monkeypatch.setattr(api.time, "time", lambda: later)
    await bot.connection.edit(LOBBY, ts, table("Later"))
    assert (bot.slack.requests["response_url"], bot.slack.requests["chat.update"]) == (0, 1)


@pytest.mark.parametrize("fault", [Fault(status=404), Fault(error="expired_url")])
async def test_a_refused_response_url_is_tried_only_once(bot, fault):
    ts = await clicked(bot)
    bot.slack.faults.plan("response_url", fault)
    for _ in range(2):
        await bot.connection.edit(LOBBY, ts, table("Later"))
    assert (bot.slack.requests["response_url"], bot.client.table().text) == (1, "Later")


async def test_tables_take_turns_at_the_budget(start, monkeypatch):
    monkeypatch.setattr(edits, "BURST_SECONDS", 0.01)
    bot = await start(edits_per_minute=6000)
    turns = []

    async def redraw(ts):
        for _ in range(3):
            await bot.connection.pace(LOBBY, ts)
            turns.append(ts)
            await bot.connection.edit(LOBBY, ts, table())

    tables = [(await bot.post()).id for _ in range(4)]
    await asyncio.gather(*map(redraw, tables))
    assert turns[:4] == tables
    assert bot.slack.requests["chat.update"] == 12


async def test_a_spent_budget_holds_an_edit_until_a_click_brings_a_url(start, monkeypatch):
    monkeypatch.setattr(edits, "EDIT_WAIT_SECONDS", 0.01)
    bot = await start(edits_per_minute=3)
    posted = await bot.post()
    await bot.connection.edit(LOBBY, posted.id, table())
    waiting = asyncio.create_task(bot.connection.pace(LOBBY, posted.id))
    with pytest.raises(Undelivered, match="budget"):
        await bot.connection.edit(LOBBY, posted.id, table())
    assert not waiting.done()
    await bot.client.click("p1", posted, "Hit")
    await asyncio.wait_for(waiting, 2)


async def test_the_budget_keeps_within_slacks_limit(start):
    bot = await start(edits_per_minute=edits.UPDATES_PER_MINUTE)
    ts = (await bot.post()).id
    bot.slack.limits.are_on = True
    burst = [asyncio.create_task(bot.connection.edit(LOBBY, ts, table())) for _ in range(30)]
    await until(lambda: sum(task.done() for task in burst) >= 20)
    await bot.slack.quiet(0.05)
    assert not all(task.done() for task in burst)
    assert not bot.slack.throttled
    for task in burst:
        task.cancel()


async def test_retry_after_is_obeyed_and_counted(bot):
    ts = (await bot.post()).id
    bot.slack.faults.plan("chat.update", Fault(status=429, retry_after=0.7))
    with pytest.raises(Undelivered):
        await bot.connection.edit(LOBBY, ts, table("Stale"))
    waiting = asyncio.create_task(bot.connection.pace(LOBBY, ts))
    await bot.post()
    assert not waiting.done()
    await waiting
    await bot.connection.edit(LOBBY, ts, table("Newest"))
    assert (bot.client.messages()[0].text, bot.script.throttles) == ("Newest", 1)


@pytest.mark.parametrize("fault", [Fault(status=429, retry_after=30), Fault(error="ratelimited")])
async def test_a_throttled_response_url_gives_way_to_chat_update(bot, fault):
    ts = await clicked(bot)
    bot.slack.faults.plan("response_url", fault)
    for _ in range(2):
        await bot.connection.edit(LOBBY, ts, table())
    assert (bot.slack.requests["response_url"], bot.slack.requests["chat.update"]) == (1, 2)
    assert bot.script.throttles == 1


async def test_a_response_url_does_not_jump_the_queue_once_both_ways_are_throttled(bot):
    ts, other = await clicked(bot), (await bot.post()).id
    bot.slack.faults.plan("response_url", Fault(status=429, retry_after=0.01))
    bot.slack.faults.plan("chat.update", Fault(status=429, retry_after=0.5))
    with pytest.raises(Undelivered):
        await bot.connection.edit(LOBBY, ts, table())
    waiting = asyncio.create_task(bot.connection.pace(LOBBY, other))
    await asyncio.sleep(0.02)
    await bot.connection.edit(LOBBY, ts, table())
    await waiting
    assert (bot.slack.requests["response_url"], bot.slack.requests["chat.update"]) == (1, 2)


async def test_a_post_sits_out_a_short_retry_after_but_not_a_long_one(bot):
    bot.slack.faults.plan("chat.postMessage", Fault(status=429, retry_after=0.01))
    await bot.post()
    bot.slack.faults.plan("chat.postMessage", Fault(status=429, retry_after=30))
    with pytest.raises(Undelivered, match="throttled"):
        await bot.post()
    assert (len(bot.client.messages()), bot.slack.requests["chat.postMessage"]) == (1, 3)


@pytest.mark.parametrize("seconds", [(0.5, 30), (30, 0.01)])
async def test_of_two_retry_afters_the_longer_holds(bot, seconds):
    for delay, retry_after in zip((0.1, 0.2), seconds, strict=True):
        fault = Fault(status=429, retry_after=retry_after, delay_after=delay)
        bot.slack.faults.plan("chat.postMessage", fault)
    await asyncio.gather(bot.post(), bot.post(), return_exceptions=True)
    assert bot.slack.requests["chat.postMessage"] == 2


@pytest.mark.parametrize(
    "fault",
    [
        Fault(hang_up=True, takes_effect=True),
        Fault(status=503, takes_effect=True),
        Fault(error="internal_error", takes_effect=True),
        Fault(delay_after=5),
    ],
)
async def test_a_post_whose_answer_is_lost_is_not_doubled(start, fault, monkeypatch):
    monkeypatch.setattr(api, "TIMEOUT_SECONDS", 0.5)
    bot = await start()
    bot.slack.faults.plan("chat.postMessage", fault)
    with pytest.raises(Undelivered) as raised:
        await bot.post()
    assert not isinstance(raised.value, ChannelClosed | MessageGone)
    assert len(bot.client.messages()) == 1


async def test_a_deleted_message_is_gone_and_deleting_it_again_is_no_error(bot):
    ts = await clicked(bot)
    await bot.connection.delete(LOBBY, ts)
    assert bot.client.messages() == []
    await bot.connection.delete(LOBBY, ts)
    with pytest.raises(MessageGone):
        await bot.connection.edit(LOBBY, ts, table())


async def test_blocks_that_slack_refuses_give_way_to_text_and_keep_the_buttons(bot):
    bot.slack.faults.plan("chat.postMessage", Fault(error="msg_blocks_too_long"))
    posted = await bot.post()
    assert (posted.text, posted.buttons) == ("The table.", {"Hit": "hit:7"})


async def test_a_dead_token_is_left_alone(bot):
    bot.slack.workspace().token = ""
    for _ in range(3):
        with pytest.raises(Undelivered):
            await bot.post()
    assert bot.slack.requests["chat.postMessage"] == 1


async def test_response_urls_and_tokens_reach_no_log_or_error(start, caplog):
    caplog.set_level(logging.DEBUG)
    bot = await start()
    ts = await clicked(bot)
    bot.slack.faults.plan("response_url", Fault(hang_up=True))
    with pytest.raises(Undelivered) as raised:
        await bot.connection.edit(LOBBY, ts, table())
    written = caplog.text + str([vars(record) for record in caplog.records])
    written += "".join(traceback.format_exception(raised.value))
    written += repr(bot.slack.options())
    for secret in (*bot.slack.response_urls, bot.slack.workspace().token, bot.slack.app_token):
        assert secret not in written
