"""Tournaments that start at a local time, and that repeat. It is Friday 15 January, 8:00 UTC."""

from datetime import datetime
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest

from adapters.redis.layout.keys import keys_of
from core.chat.platform import Undelivered
from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS
from core.house.model.place import Place, Server
from core.house.store import stored
from tests.scenarios.conftest import in_terminal, on_discord, platforms_only
from tests.scenarios.steps import balance, confirm
from tests.scenarios.test_unseen_tables import bar

BERLIN = ZoneInfo("Europe/Berlin")
LOBBY = Place(Server("terminal", "home"), "lobby")


def moment(local):
    return datetime.fromisoformat(local).replace(tzinfo=BERLIN).timestamp()


@pytest.fixture
def running(house):
    async def running():
        (server,) = [each.server for each in await house.audit.run()]
        return await house.tournaments.running(server)

    return running


@pytest.fixture
def starts(running):
    """When the open tournament starts in Berlin, or None if none is open."""

    async def starts():
        times = [datetime.fromtimestamp(each.deadline, BERLIN) for each in await running()]
        return times[0].strftime("%a %d %b %H:%M %Z") if times else None

    return starts


async def open_in_berlin(chat, terms):
    await chat.type("you", "admin settings timezone Europe/Berlin")
    return await chat.type("you", f"admin tournament open {terms}")


async def cancel(chat, label="Cancel this one"):
    return await chat.click("you", (await chat.type("you", "admin tournament cancel")).last, label)


async def test_a_weekly_series_goes_on_until_it_is_cancelled(chat, running, starts):
    answer = await open_in_berlin(chat, "buy-in:100 at:Friday,8pm repeat:weekly")
    assert "20:00 in this server's time zone, Europe/Berlin" in answer.text
    assert "held every week" in chat.table().text
    assert await starts() == "Fri 15 Jan 20:00 CET"
    await chat.type("p1", "tournament join")
    await chat.type("you", "admin set decks 2 channel")

    assert "The series goes on" in (await cancel(chat)).text
    assert await balance(chat, "p1") == 1000
    assert await starts() == "Fri 22 Jan 20:00 CET"
    (second,) = await running()
    assert (second.terms.buy_in, second.rules.decks, second.entrants) == (100, 2, ())
    assert "You are in" in (await chat.press("p1", "Join")).text

    assert "The series has ended" in (await cancel(chat, "Cancel the series")).text
    assert await starts() is None
    assert await balance(chat, "p1") == 1000


@in_terminal
@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (
            "2027-03-26 12:00",
            ["Sat 27 Mar 02:30 CET", "Sun 28 Mar 03:30 CEST", "Mon 29 Mar 02:30 CEST"],
        ),
        (
            "2027-10-29 12:00",
            ["Sat 30 Oct 02:30 CEST", "Sun 31 Oct 02:30 CEST", "Mon 01 Nov 02:30 CET"],
        ),
    ],
    ids=["a time that does not exist", "a time that comes twice"],
)
async def test_a_clock_change_moves_no_later_start(
    chat, clock, wait, running, starts, now, expected
):
    clock.now = moment(now)
    await open_in_berlin(chat, "at:2:30 repeat:daily")
    seen = []
    for _ in expected:
        seen.append(await starts())
        await wait((await running())[0].deadline - clock.now - 600)
        for _ in range(60):
            await wait(10)
    assert seen == expected


async def test_a_series_pauses_after_three_are_cancelled(chat, house, starts):
    await open_in_berlin(chat, "at:20:00 repeat:daily")
    await cancel(chat)
    await cancel(chat)
    assert await starts() == "Sun 17 Jan 20:00 CET"
    assert "3 cancellations in a row, the series pauses" in (await cancel(chat)).text
    assert await starts() is None
    assert "3 cancellations in a row, the series pauses" in chat.messages()[-1].text
    assert "series paused in #" in (await chat.type("you", "admin log")).text

    overview = (await chat.type("you", "admin overview")).messages[0]
    resume = next(label for label in overview.buttons if label.startswith("Resume"))
    assert "The tournament is open" in (await chat.click("you", overview, resume)).text
    assert await starts() == "Mon 18 Jan 20:00 CET"
    assert "resumed or cancelled already" in (await chat.click("you", overview, resume)).text
    assert "The series goes on" in (await cancel(chat)).text


@in_terminal
async def test_a_paused_series_can_be_cancelled(chat):
    await open_in_berlin(chat, "repeat:daily")
    for _ in range(3):
        await cancel(chat)
    assert "The series has ended" in (await confirm(chat, "you", "admin tournament cancel")).text
    assert "No tournament is on" in (await chat.type("you", "admin tournament cancel")).text


@in_terminal
async def test_a_reset_neither_skips_a_week_nor_pauses_the_series(chat, house, running, starts):
    await open_in_berlin(chat, "buy-in:100 at:sat 20:00 repeat:weekly")
    await chat.type("p1", "tournament join")
    for _ in range(3):
        await confirm(chat, "you", "admin chips reset")
    assert await starts() == "Sat 16 Jan 20:00 CET"
    assert (await running())[0].entrants == ()
    assert any("an admin has reset" in each.text for each in chat.messages())


@in_terminal
async def test_a_series_pauses_where_play_is_no_longer_allowed(chat, starts):
    await open_in_berlin(chat, "repeat:daily")
    await chat.type("you", "admin settings channels #other")
    await cancel(chat)
    assert await starts() is None
    for command in "admin log", "admin overview":
        assert "no longer allowed in that channel" in (await chat.type("you", command)).text


async def test_after_a_long_outage_there_is_no_backlog(chat, wait, starts):
    await open_in_berlin(chat, "buy-in:100 at:20:00 repeat:daily")
    for person in "p1", "p2":
        await chat.type(person, "tournament join")
    await wait(9 * DAY_SECONDS)
    assert await starts() == "Sun 24 Jan 20:00 CET"
    assert [await balance(chat, person) for person in ("p1", "p2")] == [1000, 1000]
    assert sum("offline for over an hour" in each.text for each in chat.messages()) == 1
    assert "cancelled after an outage" in (await chat.type("you", "admin log")).text


@in_terminal
@pytest.mark.parametrize(("late_by", "start"), [(-1, "Fri 15 Jan 21:09 CET"), (1, None)])
async def test_a_start_may_be_an_hour_late(chat, clock, wait, starts, late_by, start):
    await open_in_berlin(chat, "at:20:00")
    await wait(moment("2027-01-15 20:00") - clock.now + HOUR_SECONDS + late_by)
    assert await starts() == start


@in_terminal
@pytest.mark.parametrize(
    ("terms", "why"),
    [
        ("window:23h repeat:daily", "could last until the next one"),
        ("window:25h", "10 minutes to 24 hours"),
        ("window:5m", "10 minutes to 24 hours"),
        ("at:8", "Give a time in Europe/Berlin"),
        ("at fri 20:00 weekly", "add repeat daily or repeat weekly"),
        ("at every friday 20:00", "add repeat daily or repeat weekly"),
        ("at:today 8:59", "has passed in Europe/Berlin"),
        ("at:20:00 in:2h", "either in or at"),
        ("repeat:monthly", "daily or weekly"),
    ],
)
async def test_terms_that_cannot_be_are_refused(chat, starts, terms, why):
    assert why in (await open_in_berlin(chat, terms)).text
    assert await starts() is None


@in_terminal
async def test_a_long_window_fits_a_weekly_series(chat, running):
    await open_in_berlin(chat, "at every friday 8pm repeat weekly window 24h")
    assert (await running())[0].terms.qualifier_seconds == DAY_SECONDS


@in_terminal
async def test_a_tournament_in_another_channel_is_cancelled_only_after_a_question(chat, starts):
    await open_in_berlin(chat, "at:20:00")
    question = (await chat.type("you", "admin tournament cancel", channel="other")).last
    assert list(question.buttons) == ["Cancel this one", "Keep it"]
    assert await starts()
    await chat.click("you", question, "Cancel this one")
    assert await starts() is None


@platforms_only
async def test_a_series_that_cannot_be_posted_does_not_begin(chat, house, starts):
    await chat.type("p1", "daily")
    bar(chat)
    assert "can't post in this channel" in (await open_in_berlin(chat, "repeat:daily")).text
    assert await starts() is None
    assert "series paused" not in (await chat.type("you", "admin log")).text


@on_discord
async def test_a_passing_bar_costs_a_series_nothing(chat, wait, starts):
    await open_in_berlin(chat, "at:thu,20:00 repeat:weekly")
    await chat.type("p1", "tournament join")
    bar(chat)
    platform = chat.chats[0]._platform
    with patch.object(platform, "edit", wraps=platform.edit) as edit:
        for seconds in HOUR_SECONDS, 45, 45, 45:
            await wait(seconds)
    assert (edit.call_count, await starts()) == (1, "Thu 21 Jan 20:00 CET")

    await cancel(chat)
    chat.fake.channel().shuts_bot_out = False
    await wait(900)
    assert await starts() == "Thu 28 Jan 20:00 CET"
    assert ["Entries are open" in each.text for each in chat.messages()] == [False, True]


@on_discord
async def test_a_lasting_bar_pauses_a_series_after_three_starts(chat, clock, wait, starts):
    await open_in_berlin(chat, "buy-in:100 at:20:00 repeat:daily")
    bar(chat)
    for day in 15, 16, 17:
        assert f"{day} Jan 20:00" in await starts()
        for person in "p1", "p2":
            await chat.type(person, "tournament join")
        await wait(moment(f"2027-01-{day} 20:00") - clock.now)
        for seconds in 30, 30, 30, HOUR_SECONDS:
            await wait(seconds)
    assert (await starts(), await balance(chat, "p1")) == (None, 1000)
    assert "3 tournaments in a row were cancelled" in (await chat.type("you", "admin log")).text


@in_terminal
async def test_a_message_is_not_probed_while_nobody_has_entered(chat, wait):
    await open_in_berlin(chat, "at:20:00 repeat:weekly")
    with patch.object(chat.chats[0]._platform, "edit") as edit:
        await wait(2 * HOUR_SECONDS)
    edit.assert_not_called()


@in_terminal
async def test_an_ending_that_cannot_be_delivered_is_given_up_after_an_hour(chat, wait, starts):
    await open_in_berlin(chat, "at:20:00 repeat:daily")
    platform = chat.chats[0]._platform
    with (
        patch.object(platform, "edit", side_effect=Undelivered),
        patch.object(platform, "post", side_effect=Undelivered),
    ):
        await cancel(chat)
        for _ in range(5):
            await wait(700)
        assert await starts() is None
        await wait(100)
    assert await starts() == "Sat 16 Jan 20:00 CET"
    assert "end could not be posted in #lobby" in (await chat.type("you", "admin overview")).text


@in_terminal
@pytest.mark.parametrize(
    ("cancelled", "record", "told"),
    [
        (0, stored.TOURNAMENT, "damaged tournament cancelled, with any series in #lobby"),
        (3, stored.PAUSED_SERIES, "damaged series removed in #lobby"),
    ],
)
async def test_a_damaged_series_is_a_problem_in_the_overview(chat, redis, cancelled, record, told):
    await open_in_berlin(chat, "repeat:daily")
    for _ in range(cancelled):
        await cancel(chat)
    await redis.hset(keys_of(LOBBY.server).declared(record.of(LOBBY)), "json", "{")
    for _ in range(2):
        assert (await chat.type("you", "admin overview")).text.count(told) == 1
    assert "No tournament is on" in (await chat.type("you", "admin tournament cancel")).text


@in_terminal
async def test_a_start_from_another_channel_asks_first(chat, starts):
    await open_in_berlin(chat, "at:20:00 repeat:weekly")
    question = (await chat.type("you", "admin tournament start", channel="other")).last
    assert "starting it now cancels it" in question.text
    assert await starts() == "Fri 15 Jan 20:00 CET"
    await chat.click("you", question, "Start it now")
    assert await starts() == "Fri 22 Jan 20:00 CET"


@on_discord
async def test_a_paused_series_is_cancelled_from_the_overview_in_any_channel(chat):
    await open_in_berlin(chat, "repeat:daily")
    for _ in range(3):
        await cancel(chat)
    shown = (await chat.type("you", "admin overview", channel="other")).last
    assert "is paused. 3 tournaments in a row were cancelled." in shown.text
    assert "Nothing is scheduled" not in shown.text
    question = (await chat.click("you", shown, "Cancel the series")).last
    assert "The series has ended" in (await chat.click("you", question, "Cancel the series")).text
    assert "Nothing is scheduled" in (await chat.type("you", "admin overview")).text


@in_terminal
async def test_a_refusal_knows_that_a_series_goes_on(chat):
    await open_in_berlin(chat, "repeat:daily")
    assert "has a series already" in (await chat.type("you", "admin tournament open")).text
    for person in "p1", "p2":
        await chat.type(person, "tournament join")
    await chat.type("you", "admin tournament start")
    assert "The next one opens when it ends" in (await chat.type("p3", "tournament join")).text
