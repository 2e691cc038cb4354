"""A refusal by the platform ends no play unless it lasts, and is known to be about the channel."""

import asyncio
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from core.chat.platform import ChannelClosed, Undelivered
from tests.fakes.client import until
from tests.fakes.slack import Fault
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


def refuse_unexplained(chat):
    """Refuse posts and edits with an error that says nothing of the channel."""
    if hasattr(chat, "slack"):
        chat.slack.channel().error = "an_error_of_next_year"
    else:
        chat.fake.expire_tokens()
        chat.fake.faults.plan("cloudflare_code", "post", "edit", times=100_000)


def stop_refusing(chat):
    if hasattr(chat, "slack"):
        chat.slack.channel().error = None
    else:
        chat.fake.faults.clear()


@contextmanager
def refusing_renders(chat):
    """Fail posts and edits above the adapter, which so pauses no route of its own accord."""
    (connection,) = (chat.slack if hasattr(chat, "slack") else chat.fake).connections
    with (
        patch.object(connection, "post", side_effect=Undelivered),
        patch.object(connection, "edit", side_effect=Undelivered),
    ):
        yield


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
    await pass_time(15)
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


async def check_stake_is_lost_after_a_minute(chat, pass_time):
    await pass_time(55)
    assert (await chat.type("p1", "balance")).text != "You have 500 chips."
    await pass_time(5)
    assert (await chat.type("p1", "balance")).text == "You have 500 chips."


@platforms_only
async def test_a_bar_that_lasts_a_minute_closes_the_table(chat, cards, pass_time):
    cards.stack("2S TD 3H KC 4S")
    await chat.type("p1", "bet 500")
    set_barred(chat, True)
    await chat.type("p1", "play hit")
    await check_stake_is_lost_after_a_minute(chat, pass_time)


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


@platforms_only
@pytest.mark.parametrize("line", ["play stand", "leave"])
async def test_a_result_that_was_not_shown_waits_out_a_bar(chat, cards, pass_time, line):
    cards.stack("TS TD 6H KC")
    await chat.type("p1", "bet 100")
    set_barred(chat, True)
    await chat.type("p1", line)
    await pass_time(20)
    set_barred(chat, False)
    await pass_time(5)
    assert "to act" not in chat.table().text


@platforms_only
@pytest.mark.parametrize(("is_shown", "seconds"), [(True, 0), (False, 60)])
async def test_a_barred_table_between_rounds_waits_only_for_its_result(
    chat, house, cards, pass_time, is_shown, seconds
):
    cards.stack("TS TD 6H KC")
    await chat.type("p1", "bet 100")
    set_barred(chat, not is_shown)
    await chat.type("p1", "play stand")
    set_barred(chat, True)
    await chat.type("p2", "join")
    await pass_time(seconds)
    (audited,) = await house.audit.run()
    assert await house.tables.in_channels(audited.server) == []


@platforms_only
async def test_an_outage_is_found_though_nothing_changes_in_the_qualifier(chat, house, pass_time):
    await enter(chat, *EIGHT)
    await chat.type("you", "admin tournament start")
    (before,) = await running(house)
    refuse_unexplained(chat)
    await pass_time(200)
    (after,) = await running(house)
    assert after.deadline - before.deadline >= 200 - 40


@platforms_only
async def test_a_tournaments_clock_stands_while_its_message_fails(chat, house, pass_time):
    await enter(chat, *EIGHT)
    await chat.type("you", "admin tournament start")
    (before,) = await running(house)
    refuse_unexplained(chat)
    await chat.type("you", "admin ban @p4")
    await pass_time(200)
    (after,) = await running(house)
    assert after.deadline - before.deadline == pytest.approx(200, abs=10)


@platforms_only
@pytest.mark.parametrize("seconds", [50, 750])
async def test_a_ping_is_not_given_up_while_the_message_fails_too(chat, house, pass_time, seconds):
    await enter(chat, *EIGHT)
    refuse_unexplained(chat)
    await chat.type("you", "admin tournament start")
    await pass_time(seconds)
    stop_refusing(chat)
    await pass_time(90)
    assert any("p1" in message.pinged for message in chat.messages())
    (tournament,) = await running(house)
    assert (tournament.phase, tournament.awaits_pings) == ("qualifier", False)
    assert tournament.deadline - house.clock() >= 600 - 90


@on_slack
@pytest.mark.parametrize(
    ("error", "phases"), [("an_error_of_next_year", ["qualifier"]), ("not_in_channel", [])]
)
async def test_a_ping_that_alone_is_refused_is_given_up_unless_by_a_bar(
    chat, house, pass_time, error, phases
):
    await enter(chat, *EIGHT)
    chat.slack.faults.plan("chat.postMessage", Fault(error=error), times=1000)
    await chat.type("you", "admin tournament start")
    await pass_time(65)
    assert [each.phase for each in await running(house) if not each.awaits_pings] == phases
    assert await balance(chat, "p1") == (900 if phases else 1000)


@on_slack
@pytest.mark.parametrize("line", ["p1: play hit", "you: admin tournament start"])
async def test_a_lasting_error_is_tried_about_once_a_minute(chat, cards, pass_time, line):
    cards.stack(TWO_HANDS)
    await (deal(chat, "p1", "p2") if "hit" in line else enter(chat, *EIGHT))
    refuse_unexplained(chat)
    await chat.type(*line.split(": "))
    await pass_time(2400)
    before = chat.slack.requests.total()
    await pass_time(240)
    assert 4 <= chat.slack.requests.total() - before <= 6


@platforms_only
async def test_a_move_is_shown_at_once_however_long_renders_have_failed(chat, cards, pass_time):
    cards.stack(f"{TWO_HANDS} 2H")
    await deal(chat, "p1", "p2")
    with refusing_renders(chat):
        await chat.type("p1", "play hit")
        await pass_time(300)
    await chat.type("p1", "play hit")
    assert "2♠ 3♠ 4♠ 2♥" in chat.table().text


@platforms_only
async def test_a_pause_hides_no_failure_from_whoever_waits_for_the_table(chat, cards):
    cards.stack(TWO_HANDS)
    await deal(chat, "p1", "p2")
    with refusing_renders(chat):
        await chat.type("p1", "play hit")
        assert "did not take" in (await chat.type("p1", "bots add")).text


@platforms_only
async def test_a_failure_of_a_minute_is_mended_within_15_seconds(chat, cards, pass_time):
    cards.stack(TWO_HANDS)
    await deal(chat, "p1", "p2")
    with refusing_renders(chat):
        await chat.type("p1", "play hit")
        await pass_time(60)
    await pass_time(15)
    assert "2♠ 3♠ 4♠" in chat.table().text


@on_slack
async def test_a_bar_after_a_lasting_error_closes_the_table_a_minute_after_it_is_met(
    chat, cards, pass_time
):
    cards.stack("2S TD 3H KC 4S")
    await chat.type("p1", "bet 500")
    refuse_unexplained(chat)
    await chat.type("p1", "play hit")
    await pass_time(600)
    set_barred(chat, True)
    await chat.type("p1", "table")
    await check_stake_is_lost_after_a_minute(chat, pass_time)
