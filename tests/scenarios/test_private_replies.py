"""A private reply to a click is its first response, since Discord limits follow-ups tightly."""

import pytest

from core.chat import chat as entry
from tests.fakes.client import until
from tests.scenarios.conftest import on_discord
from tests.scenarios.steps import deal, seat

HOUR = 3600
TWO_HANDS = "2S 9H 5D  3S 9C 7D  4S"
NO_FOLLOW_UPS = pytest.mark.parametrize(
    "limit",
    [
        pytest.param(lambda limits: limits.use_up_follow_ups(), id="used up"),
        pytest.param(lambda limits: limits.ban(HOUR, "follow_up", "edit_original"), id="blocked"),
    ],
)


@on_discord
@NO_FOLLOW_UPS
async def test_a_hint_is_the_first_response(chat, house, cards, limit, monkeypatch):
    cards.stack(TWO_HANDS)
    await deal(chat, "p1", "p2")
    await chat.type("p1", "hint")  # The rules are solved at once hereafter, yet seem unsolved.
    monkeypatch.setattr(house.solutions, "cached", lambda rules: None)
    limit(chat.fake.rate_limits)
    assert "is best" in (await chat.press("p1", "Hint")).text


@on_discord
@pytest.mark.parametrize(("label", "words"), [("Hint", "is best"), ("Join", "under way")])
async def test_a_slow_private_reply_needs_no_follow_up(
    chat, house, cards, monkeypatch, label, words
):
    def once_deferred(function):
        async def slowly(*arguments):
            await until(lambda: chat.fake.requests["callback"])
            return await function(*arguments)

        return slowly

    cards.stack(TWO_HANDS)
    await deal(chat, "p1", "p2")
    (connection,) = chat.fake.connections
    monkeypatch.setattr(entry, "DEFER_SECONDS", 0.5)
    monkeypatch.setattr(house.solutions, "solve", once_deferred(house.solutions.solve))
    monkeypatch.setattr(connection, "edit", once_deferred(connection.edit))
    chat.fake.rate_limits.use_up_follow_ups()
    chat.fake.requests.clear()
    assert words in (await chat.press("p1" if label == "Hint" else "p3", label)).text


@on_discord
async def test_nor_does_the_reply_to_a_leave_whose_commit_is_slow(chat, house, monkeypatch):
    async def once_deferred(*arguments, **options):
        await until(lambda: chat.fake.requests["callback"])
        return await act(*arguments, **options)

    await seat(chat, "p1", "p2")
    act = house.tables.act
    monkeypatch.setattr(entry, "DEFER_SECONDS", 0.5)
    monkeypatch.setattr(house.tables, "act", once_deferred)
    chat.fake.rate_limits.use_up_follow_ups()
    chat.fake.requests.clear()
    assert "You have left" in (await chat.press("p2", "Leave")).text
    assert "@p2" not in chat.table().text


@on_discord
@NO_FOLLOW_UPS
async def test_leaving_is_answered_and_shown(chat, limit):
    await seat(chat, "p1", "p2")
    limit(chat.fake.rate_limits)
    assert "You have left" in (await chat.press("p2", "Leave")).text
    assert "@p2" not in chat.table().text


@on_discord
@NO_FOLLOW_UPS
async def test_joining_during_a_round_is_answered_and_shown(chat, cards, limit):
    cards.stack(TWO_HANDS)
    await deal(chat, "p1", "p2")
    limit(chat.fake.rate_limits)
    assert "under way" in (await chat.press("p3", "Join")).text
    assert "@p3" in chat.table().text
    assert "already have a seat" in (await chat.press("p3", "Join")).text


@on_discord
@NO_FOLLOW_UPS
async def test_a_bet_that_is_cut_down_is_answered_and_shown(chat, limit):
    await chat.type("you", "admin set max_bet 300")
    await seat(chat, "p1", "p2")
    form, before = (await chat.press("p1", "Other…")).form, chat.table().text
    limit(chat.fake.rate_limits)
    assert "cut down" in (await chat.submit("p1", form, amount="all")).text
    assert chat.table().text != before


@on_discord
@NO_FOLLOW_UPS
async def test_news_does_not_take_the_place_of_a_commands_answer(chat, real_time, limit):
    await chat.type("p1", "give @p2 100")
    limit(chat.fake.rate_limits)
    assert "1,100 chips" in (await chat.type("p2", "balance")).text
    real_time.seconds = HOUR + 1
    assert "gave you" in (await chat.type("p2", "balance")).text


@on_discord
@NO_FOLLOW_UPS
async def test_nor_does_news_take_the_place_of_a_solo_table_that_reopens(chat, cards, wait, limit):
    cards.stack("TS TD 6H KC")
    hand = (await chat.type("p1", "solo 100")).last
    await wait(25 * HOUR)
    limit(chat.fake.rate_limits)
    assert "This is where things stand" in (await chat.click("p1", hand, "Hit")).text


@on_discord
async def test_where_no_edit_can_be_sent_a_click_on_leave_still_redraws_the_table(chat):
    await seat(chat, "p1", "p2")
    chat.fake.rate_limits.ban(HOUR, "post", "edit", "delete")
    await chat.type("p3", "join", channel="den")
    assert "You have left" in (await chat.press("p2", "Leave")).text
    assert "@p2" not in chat.table().text
