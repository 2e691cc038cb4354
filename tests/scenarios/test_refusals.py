"""A refusal by the platform ends no play unless it lasts, and is known to be about the channel."""

import asyncio

import pytest

from core.chat.platform import ChannelClosed
from tests.fakes.client import until
from tests.scenarios.conftest import on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance, deal, seat
from tests.scenarios.tournaments import EIGHT, enter

TWO_HANDS = "2S 9H 5D  3S 9C 7D  4S"


def set_barred(chat, is_barred):
    """In a way that no interaction tells of."""
    if hasattr(chat, "slack"):
        chat.slack.channel().error = "not_in_channel" if is_barred else None
    else:
        chat.fake.channel().shuts_bot_out = is_barred
        chat.fake.expire_tokens()  # A click's token could still edit the table.


@pytest.fixture
def pass_time(wait, real_time):
    """Let seconds pass in steps, as they do for the timers that retry a render."""

    async def pass_time(seconds):
        for _ in range(seconds // 5):
            real_time.seconds += 5
            await wait(5)

    return pass_time


async def running(house):
    (audited,) = await house.audit.run()
    return await house.tournaments.running(audited.server)


@on_discord
@pytest.mark.parametrize("fault", ["cloudflare_code", "cloudflare_page", "unknown_403"])
async def test_a_403_that_is_not_the_channels_stands_no_hand(chat, cards, pass_time, fault):
    cards.stack(TWO_HANDS)
    await deal(chat, "p1", "p2")
    chat.fake.expire_tokens()
    chat.fake.faults.plan(fault, "post", "edit", times=1000)
    await chat.type("p1", "play hit")
    await pass_time(300)
    assert chat.fake.faults.injected[fault] <= 25
    chat.fake.faults.clear()
    await pass_time(30)
    assert "2♠ 3♠ 4♠" in chat.table().text
    assert "@p1 to act" in chat.table().text


@on_slack
async def test_nor_does_an_error_that_slack_has_not_explained(chat, cards, pass_time):
    cards.stack(TWO_HANDS)
    await deal(chat, "p1", "p2")
    chat.slack.channel().error = "an_error_of_next_year"
    await chat.type("p1", "play hit")
    await pass_time(120)
    set_barred(chat, False)
    await pass_time(5)
    assert "@p1 to act" in chat.table().text


@platforms_only
async def test_bars_of_under_a_minute_leave_the_hands_and_a_whole_turn(chat, cards, pass_time):
    cards.stack(f"{TWO_HANDS} 2H")
    await deal(chat, "p1", "p2")
    for _ in range(2):
        set_barred(chat, True)
        assert "If this lasts a minute" in (await chat.type("p1", "play hit")).text
        await pass_time(55)
        set_barred(chat, False)
        await pass_time(5)
    await pass_time(25)
    assert "2♠ 3♠ 4♠ 2♥" in chat.table().text
    assert "@p1 to act" in chat.table().text
    await pass_time(10)
    assert "@p2 to act" in chat.table().text


@platforms_only
async def test_a_bar_that_lasts_a_minute_closes_the_table(chat, cards, pass_time):
    cards.stack("2S TD 3H KC 4S")
    await chat.type("p1", "bet 500")
    set_barred(chat, True)
    await chat.type("p1", "play hit")
    await pass_time(55)
    assert (await chat.type("p1", "balance")).text != "You have 500 chips."
    await pass_time(5)
    assert (await chat.type("p1", "balance")).text == "You have 500 chips."


@on_discord
async def test_a_barred_table_is_tried_no_faster_than_its_timer_and_then_left(
    chat, cards, pass_time
):
    cards.stack(TWO_HANDS)
    await deal(chat, "p1", "p2")
    set_barred(chat, True)
    await chat.type("p1", "play hit")
    await pass_time(90)
    refused = chat.fake.refusals[50001]
    await pass_time(120)
    assert 12 <= chat.fake.refusals[50001] == refused <= 20


@on_discord
async def test_a_round_dealt_while_a_refusal_is_on_its_way_is_not_stood(chat, cards, monkeypatch):
    async def refuse_after_the_deal(*_):
        monkeypatch.setattr(connection, "edit", edit)
        is_on_its_way.set()
        await until(lambda: "to act" in chat.table().text)
        raise ChannelClosed

    cards.stack("2S TD 3H KC")
    await seat(chat, "p1")
    (connection,), is_on_its_way = chat.fake.connections, asyncio.Event()
    edit = connection.edit
    monkeypatch.setattr(connection, "edit", refuse_after_the_deal)
    changing = asyncio.create_task(chat.type("you", "admin settings language en"))
    await is_on_its_way.wait()
    await asyncio.gather(chat.press("p1", "Bet 250"), changing)
    assert "@p1 to act" in chat.table().text


@platforms_only
@pytest.mark.parametrize("step", ["p3: tournament leave", "you: admin tournament start"])
@pytest.mark.parametrize("seconds", [55, 75])
async def test_a_tournament_is_cancelled_only_by_a_bar_that_lasts(
    chat, house, pass_time, step, seconds
):
    await enter(chat, *EIGHT)
    set_barred(chat, True)
    await chat.type(*step.split(": "))
    await pass_time(seconds)
    set_barred(chat, False)
    await pass_time(15)
    assert await balance(chat, "p1") == (900 if seconds < 60 else 1000)
    if seconds < 60 and "start" in step:
        assert "p1" in chat.messages()[-1].pinged


@platforms_only
async def test_a_tournaments_clock_stands_while_its_channel_is_barred(chat, house, pass_time):
    await enter(chat, *EIGHT)
    await chat.type("you", "admin tournament start")
    (before,) = await running(house)
    set_barred(chat, True)
    await chat.type("p3", "tournament leave")
    await chat.type("you", "admin ban @p4")
    await pass_time(50)
    (after,) = await running(house)
    assert after.deadline - before.deadline == pytest.approx(50, abs=10)


@platforms_only
async def test_a_final_outlasts_a_bar_between_its_hands(chat, house, pass_time):
    await enter(chat, "p1", "p2")
    await chat.type("you", "admin tournament start")
    for person in "p1", "p2":
        await chat.type(person, "tournament play")
    await pass_time(5)
    assert [each.phase for each in await running(house)] == ["final"]
    set_barred(chat, True)
    await chat.type("p1", "bet 100")
    await pass_time(50)
    set_barred(chat, False)
    await pass_time(5)
    assert [each.phase for each in await running(house)] == ["final"]
