"""No card is dealt until the table has been shown, and no clock runs while it cannot be."""

import logging
import time
from types import SimpleNamespace

import pytest

from adapters.discord import throttle
from tests.fakes.client import until
from tests.fakes.discord import faults
from tests.fakes.discord.client import COMMAND
from tests.fakes.slack import Fault
from tests.scenarios.conftest import on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance, deal, seat

BAD_HAND = "TS TD 6H KC"
BLACKJACK = "AS 9D KH 7C"
THREAD = "lobby/side"
HOUR = 3600


def fail(chat, request, times=1):
    """With an error that says nothing of the cause."""
    if hasattr(chat, "slack"):
        method = {"post": "chat.postMessage", "edit": "chat.update"}[request]
        chat.slack.faults.plan(method, Fault(status=503), times)
    else:
        chat.fake.faults.plan("error", request, times=times)


async def free_and_staked(chat, person):
    return (await chat.type(person, "balance")).text


@on_discord
@pytest.mark.parametrize(
    ("mishap", "remedy"), [("is_locked", "unlock this thread"), ("shuts_bot_out", "mention me")]
)
@pytest.mark.parametrize("has_played", [False, True])
async def test_a_thread_that_bars_the_bot_takes_no_chips(chat, cards, mishap, remedy, has_played):
    cards.stack(f"{BLACKJACK} {BAD_HAND}" if has_played else BAD_HAND)
    if has_played:
        await chat.type("p1", "bet 100", channel=THREAD)
    setattr(chat.fake.channel(THREAD), mishap, True)
    answer = await chat.type("p1", "bet 500", channel=THREAD)
    assert "No chips were taken" in answer.text
    assert remedy in answer.text
    assert await balance(chat, "p1") == (1150 if has_played else 1000)


@on_slack
@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        ("ekm_access_denied", "Inviting me will not help"),
        ("an_error_of_next_year", "Inviting me will not help"),
        ("restricted_action_read_only_channel", "Only some may post here"),
        ("is_archived", "archived"),
        ("internal_error", "Try again in a minute"),
        (None, "play in a channel"),
    ],
)
async def test_whatever_slack_answers_the_chips_stay(chat, cards, wait, error, remedy):
    cards.stack(BAD_HAND)
    if error:
        chat.slack.channel().error = error
    else:
        chat.slack.channel().make_direct()
    answer = await chat.type("p1", "bet 500")
    assert "No chips were taken" in answer.text
    assert remedy in answer.text
    assert "/invite" not in answer.text
    await wait(25)
    assert await free_and_staked(chat, "p1") == "You have 1,000 chips."


@platforms_only
@pytest.mark.parametrize("others", [[], ["p2"]])
async def test_a_click_on_a_result_deals_nothing_if_the_next_post_fails(chat, cards, others):
    cards.stack(f"{BLACKJACK} {BAD_HAND}")
    await chat.type("p1", "bet 100")
    result = chat.table()
    fail(chat, "post", times=1 + len(others))
    await seat(chat, *others)
    assert "No chips were taken" in (await chat.click("p1", result, "Bet 250")).text
    assert await free_and_staked(chat, "p1") == "You have 1,150 chips."
    await chat.click("p1", result, "Bet 250")
    assert "900 chips, and 250 on tables" in await free_and_staked(chat, "p1")


@platforms_only
@pytest.mark.parametrize("others", [[], ["p2"]])
async def test_a_typed_bet_that_cannot_be_drawn_goes_back(chat, cards, others):
    cards.stack(BAD_HAND)
    await seat(chat, "p1", *others)
    fail(chat, "edit")
    assert "No chips were taken" in (await chat.type("p1", "bet 500")).text
    assert await free_and_staked(chat, "p1") == "You have 1,000 chips."


@platforms_only
async def test_a_turn_that_cannot_be_drawn_does_not_run_out(chat, cards, wait):
    cards.stack(BAD_HAND)
    fail(chat, "edit", times=9)
    assert "the clock is stopped" in (await chat.type("p1", "bet 500")).text
    for _ in range(9):
        assert "Dealer" not in chat.table().text
        await wait(5)
    await wait(29)
    assert "to act" in chat.table().text
    await wait(2)
    assert "timed out" in chat.table().text


@pytest.fixture
def real_time(monkeypatch):
    """Discord's limits, and the bot's idea of them, can be moved on."""
    moved = SimpleNamespace(seconds=0, monotonic=lambda: time.monotonic() + moved.seconds)
    for module in (throttle, faults):
        monkeypatch.setattr(module, "time", moved)
    return moved


@on_discord
@pytest.mark.parametrize("limit", ["limit_globally", "ban"])
async def test_through_a_long_limit_the_bot_is_silent_and_the_clocks_stand(
    chat, cards, wait, caplog, real_time, limit
):
    cards.stack("2S 9H 5D  3S 9C 7D  4S")
    await deal(chat, "p1", "p2")
    fake = chat.fake
    getattr(fake.rate_limits, limit)(HOUR)
    await wait(16)  # The ping is the first to be refused.
    fake.requests.clear()
    for _ in range(20):
        await wait(5)
    assert fake.requests == {}

    if limit == "ban":
        fake.interact(COMMAND, chat.command_data("play stand"), "p1", fake.channel())
        await until(lambda: fake.gateway.sessions[0].outbox.empty())
        await chat.settled()
        assert not fake.connections[0].is_ready
    else:
        await chat.press("p1", "Hit")
        assert "2♠ 3♠ 4♠" in chat.table().text
        assert "stop posting" in (await chat.type("p3", "bet 50", channel="den")).text
    await wait(HOUR - 200)
    assert fake.refusals == {429: 1}
    assert len([each for each in caplog.records if each.levelno >= logging.WARNING]) == 1

    real_time.seconds = HOUR + 1
    await wait(1)
    await wait(25)
    assert "@p1 to act" in chat.table().text
    assert "timed out" not in chat.table().text
