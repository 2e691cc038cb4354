"""A tournament allows for real life: a reminder, a wait, a long window and replacements."""

import re

import pytest

from core.chat.chat import Chat
from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS
from core.house.model.place import Place, Server
from tests.fakes.terminal import Switchboard
from tests.scenarios.conftest import PLATFORMS, in_terminal, platforms_only
from tests.scenarios.steps import balance, confirm
from tests.scenarios.test_tournament_upsets import fail
from tests.scenarios.tournaments import (
    EIGHT,
    LOSS,
    PUSH,
    WIN,
    begin,
    enter,
    final,
    get_ready,
    notice,
    qualify,
    start,
)

LOBBY = Place(Server("terminal", "home"), "lobby")
TEN = [*EIGHT, "p9", "p10"]
FOR_A_DAY = "hands:3 buy-in:100 window:24h"


def pings(chat):
    return [each.pinged for each in chat.messages() if each.pinged]


def restart(chat, house):
    chat.chats[0] = Chat(house, Switchboard(chat._window_at))


@pytest.fixture
def reach_interval(chat, cards, wait):
    """Ten qualify in the order of their names."""

    async def reach_interval():
        await begin(chat, *TEN)
        for number, person in enumerate(TEN):
            await qualify(chat, cards, person, 100 - number, [WIN])
        await wait(600)

    return reach_interval


@platforms_only
async def test_five_minutes_ahead_the_entrants_are_pinged_once_below_a_new_message(chat, wait):
    await enter(chat, "p1", "p2", terms="in:31m")
    first = notice(chat).id
    await wait(26 * 60 - 1)
    assert (notice(chat).id, pings(chat)) == (first, [])
    await wait(1)
    again, ping = chat.messages()
    assert (again.id != first, ping.pinged) == (True, {"p1", "p2"})
    await chat.click("p3", again, "Join")
    await chat.type("p1", "tournament leave")
    await wait(10)
    assert [each.id for each in chat.messages()] == [again.id, ping.id]
    await wait(290)
    assert (notice(chat).id, pings(chat)) == (again.id, [{"p2", "p3"}])


@in_terminal
async def test_a_tournament_opened_half_an_hour_ahead_has_no_reminder(chat, wait):
    await enter(chat, "p1", terms="in:30m")
    await wait(26 * 60)
    assert len(chat.messages()) == 1


@in_terminal
async def test_an_outage_neither_loses_nor_repeats_the_reminder_and_its_time_follows(
    chat, house, clock, wait
):
    await enter(chat, "p1", "p2", terms="in:1h")
    clock.advance(HOUR_SECONDS + 60)
    restart(chat, house)
    await wait(0)
    assert len(chat.messages()) == 1
    await wait(300)
    ids = [each.id for each in chat.messages()]
    await wait(120)
    await chat.type("p3", "tournament join")
    clock.advance(600)
    restart(chat, house)
    await wait(0)
    assert [each.id for each in chat.messages()] == ids
    assert chat.messages()[-1].text == "@p1 @p2\nYour tournament starts in 3 minutes."


@platforms_only
async def test_a_ping_is_corrected_after_an_outage(chat, house, clock, wait):
    await begin(chat, *EIGHT, terms=FOR_A_DAY)
    before = chat.messages()[-1]
    clock.advance(HOUR_SECONDS)
    for platform in PLATFORMS:
        house.outages.note_downtime(platform)
    await wait(0)
    after = chat.messages()[-1]
    assert (after.id, after.text) == (before.id, before.text.replace("8:00", "9:00"))
    assert after.text != before.text


@in_terminal
async def test_a_correction_that_fails_is_made_later_and_stops_no_clock(
    chat, house, clock, wait, monkeypatch
):
    async def edit_all_but_pings(self, place, message_id, message):
        await (fail if message.notify else edit)(self, place, message_id, message)

    await begin(chat, *EIGHT)
    clock.advance(180)
    restart(chat, house)
    edit = Switchboard.edit
    with monkeypatch.context() as patch:
        patch.setattr(Switchboard, "edit", edit_all_but_pings)
        await wait(0)
    await wait(60)
    assert "It closes in 9 minutes" in chat.messages()[-1].text


@in_terminal
async def test_the_smallest_final_waits_two_minutes_and_then_asks_for_no_more_play(chat, wait):
    await start(chat, "p1", "p2")
    await get_ready(chat, "p1")
    await wait(119)
    assert not any("Tournament final" in each.text for each in chat.messages())
    await chat.type("p2", "bet 50")
    assert "hand 1 of 3" in final(chat).text
    assert [each.text for each in chat.messages() if re.search("(?i)press", each.text)] == []
    assert await balance(chat, "p2") == 900


@in_terminal
async def test_play_in_a_final_reprints_nothing_of_the_tournament(chat, wait):
    await start(chat, "p1", "p2")
    await wait(120)
    await chat.type("p1", "balance")  # A terminal prints what is pending.
    output = chat._window_at(LOBBY).output
    printed = len(output.getvalue())
    await get_ready(chat, "p1", "p1")
    news = output.getvalue()[printed:]
    assert ("Blackjack tournament" in news, news.count("Tournament final")) == (False, 1)


@platforms_only
async def test_a_finalist_who_drops_out_is_replaced_by_the_next(chat, wait, reach_interval):
    await reach_interval()
    await get_ready(chat, *TEN[1:7])
    await wait(110)
    await confirm(chat, "p1", "tournament leave")
    assert pings(chat)[-1] == {"p8"}
    for seconds in 10, 109:
        await wait(seconds)
    assert "You are ready" in (await chat.click("p8", chat.messages()[-1], "Play")).text
    assert re.findall(r"@(p\d+)\s+1,000", final(chat).text) == TEN[1:8]


@in_terminal
async def test_someone_who_is_barred_meanwhile_replaces_nobody(chat, reach_interval):
    await reach_interval()
    await chat.type("p8", "me break 1h")
    await chat.type("you", "admin ban p2")
    assert re.findall(r"@(p\d+)", notice(chat).text) == ["p1", *TEN[2:7], "p9"]


@in_terminal
async def test_the_last_to_finish_is_promised_no_ping(chat, cards):
    await begin(chat, *EIGHT)
    answers = [await qualify(chat, cards, person, 10) for person in EIGHT]
    assert ["I will ping you" in each.text for each in answers] == [True] * 7 + [False]


@in_terminal
async def test_a_days_qualifier_is_seldom_looked_at_until_its_last_half_hour(chat, house, clock):
    async def waits():
        """Until the director's timer and the message's, once both have fired."""
        await chat.chats[0].scheduler.sweep()
        await chat.chats[0].settled()
        due = [await house.store.timers.due("terminal", clock() + it) for it in (29, 299, 899)]
        return [len(each) for each in due]

    await enter(chat, *EIGHT, terms=FOR_A_DAY)
    assert "A qualifier stays open for 24 hours" in notice(chat).text
    await chat.type("you", "admin tournament start")
    assert all(re.search(r"It closes on 1. Jan", each.text) for each in chat.messages())
    assert await waits() == [0, 0, 1]
    clock.advance(DAY_SECONDS - 1800)
    assert await waits() == [1, 2, 2]


@in_terminal
async def test_over_a_day_a_typed_bet_is_taken_only_where_its_meaning_is_clear(chat, cards, wait):
    await begin(chat, *EIGHT, terms=FOR_A_DAY)
    await qualify(chat, cards, "p1", 10)
    assert "finished the qualifier" in (await chat.type("p1", "bet 50", channel="den")).text
    await wait(10 * HOUR_SECONDS)
    cards.stack(LOSS)
    await chat.type("p1", "bet 50", channel="den")
    assert "is still open" in (await chat.type("p2", "bet 50", channel="pit")).text
    await qualify(chat, cards, "p2", 10, [PUSH])
    cards.stack(WIN)
    assert "Qualifier" in (await chat.type("p2", "bet 50", channel="pit")).text
    assert [await balance(chat, person) for person in ("p1", "p2")] == [850, 900]
    assert "Its qualifier closes on" in (await chat.type("p1", "me forget")).text

    await wait(14 * HOUR_SECONDS)
    assert re.findall(r"@(p\d)\s+([\d,]+)", notice(chat).text) == [("p2", "1,040"), ("p1", "1,010")]
