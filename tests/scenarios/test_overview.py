"""`/blackjack-admin overview`, as an admin reads it."""

import re

from adapters.redis.layout.keys import keys_of
from core.house.model.admin_log import AdminAct
from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Place, Server, Timer
from core.house.model.timers import JOB_KIND
from core.house.store import stored
from core.house.store.changes import SetTimer, log_act
from core.house.store.request import Request
from tests.bot.stores import contents
from tests.faults.simulator.sources import sources
from tests.scenarios.conftest import in_terminal, on_discord, platforms_only
from tests.scenarios.steps import confirm
from tests.scenarios.tournaments import LOSS, WIN, deal_to, enter, play_hand

HOME = Server("terminal", "home")


async def overview(chat):
    return re.sub(r"[^\S\n]+", " ", (await chat.type("you", "admin overview")).text)


async def play_solo(chat, cards, person, hand):
    cards.stack(hand)
    await chat.type(person, "solo 100")
    await chat.type(person, "play stand")


async def test_it_shows_play_chips_gifts_and_a_picture(chat, cards, wait):
    await play_solo(chat, cards, "p1", LOSS)
    await chat.type("p1", "daily")
    await chat.type("p1", "give @p2 40")
    await wait(DAY_SECONDS)
    await play_solo(chat, cards, "p2", LOSS)
    await chat.type("p2", "give @p1 50")
    cards.stack(LOSS)
    await chat.type("p2", "join 100")
    text = await overview(chat)
    for line in [
        *("Today 1 player 1 round", "7 days 2 players 2 rounds", "30 days 2 players 2 rounds"),
        *("2,300 chips in all, +2,300 so far", "Starting chips +2,000", "Dailies +500"),
        *("Tables −200", "gifts: @p1 (50), @p2 (40)", "Nothing is scheduled", "Counting began"),
    ]:
        assert line in text
    assert not re.search("inflating|Problems|Other", text)
    picture = (await chat.type("you", "admin overview")).last.files["overview.png"]
    assert picture.startswith(b"\x89PNG")


async def test_an_empty_server_has_one_but_not_for_players(chat):
    assert "0 chips in all, ±0 so far" in await overview(chat)
    assert "in all" not in (await chat.type("p1", "admin overview")).text


@in_terminal
async def test_every_way_of_moving_chips_adds_up(chat, house, cards, wait):
    await play_solo(chat, cards, "p1", WIN)
    await chat.type("p1", "daily")
    await chat.type("you", "admin chips set @p1 0")
    await chat.type("p1", "bailout")
    await chat.click(
        "you", (await chat.type("you", "admin chips import", file=b"p4,700")).last, "Import chips"
    )
    await enter(chat, "p2", "p3", terms="hands:3 buy-in:100 prize:30")
    cards.stack(deal_to("win", "loss") + 2 * deal_to("push", "push"))
    await chat.type("you", "admin tournament start")
    await wait(120)
    for first, second in ("p2", "p3"), ("p3", "p2"), ("p2", "p3"):
        await play_hand(chat, wait, {first: 10, second: 10})
    await chat.type("you", "admin shop add Shark price 60")
    await confirm(chat, "p4", "shop buy Shark")
    await confirm(chat, "p1", "me forget")
    await confirm(chat, "you", "admin chips reset")
    seen = await house.overviews.of(HOME)
    assert seen.economy.by_source == {
        **{"starting": 3000, "tables": 100, "dailies": 500, "admins": -1600, "bailouts": 50},
        **{"imports": 700, "prizes": 30, "erasures": -50, "resets": 330, "shop": -60, "other": 0},
    }
    assert seen.periods[0] == (1, 2, 4)
    assert [each async for each in sources(house, [HOME])] == []


@in_terminal
async def test_it_says_what_would_slow_inflation(chat, wait):
    for _ in range(3):
        await chat.type("p1", "daily")
        await wait(DAY_SECONDS)
    assert "inflating, mostly from dailies: lower daily_chips" in await overview(chat)
    await wait(27 * DAY_SECONDS)
    text = await overview(chat)
    assert "2,500 chips in all, +1,000 in 30 days" in text
    assert "Counting began" not in text


async def test_a_series_is_next_until_it_pauses_and_can_be_resumed(chat):
    await chat.type("you", "admin tournament open at:20:00 repeat:weekly")
    assert re.search("in #lobby starts .* every week", await overview(chat))
    for _ in range(3):
        await confirm(chat, "you", "admin tournament cancel")
    shown = (await chat.type("you", "admin overview")).last
    assert "The series in #lobby is paused." in shown.text
    assert "The tournament is open" in (await chat.click("you", shown, "Resume")).text
    assert "paused" not in await overview(chat)


@platforms_only
async def test_its_lists_are_bounded(chat):
    for number in range(5):
        channel = f"room{number}"
        await chat.type("you", "admin tournament open at:20:00 repeat:daily", channel=channel)
        await chat.type(f"p{number}", f"give @p9{number} {number + 1}")
    text = await overview(chat)
    assert (text.count("every day"), "2 more tournaments" in text) == (3, True)
    assert "gifts: @p94 (5), @p93 (4), @p92 (3)\n" in text


@in_terminal
async def test_it_lists_the_newest_of_each_failure_such_as_a_dropped_job(chat, house, redis, wait):
    missed = AdminAct.automatic(house.clock(), "tournament missed", channel="lobby")
    timer = SetTimer(Timer(Place(HOME), JOB_KIND, "reset"), 0)
    await redis.hset(
        keys_of(HOME).declared(stored.JOB.of("reset")), mapping={"json": "{", "mark": "m"}
    )
    await house.context.write(Request.by_house(Place(HOME)), timer, *[log_act(missed)] * 4)
    await wait(1)
    text = await overview(chat)
    assert "unfinished work given up · resetting the wallets" in text
    assert (text.count("after an outage"), "lists 3 earlier" in text) == (1, True)
    await wait(30 * DAY_SECONDS)
    assert "Problems" not in await overview(chat)


@on_discord
async def test_it_forgets_someone_erased(chat, cards, redis):
    await play_solo(chat, cards, "p1", WIN)
    await chat.type("p2", "give @p1 5")
    await confirm(chat, "p1", "me forget")
    assert chat.fake.directory.id("person", "p1") not in str(await contents(redis))
    assert "Erasures −1,105" in await overview(chat)


@in_terminal
async def test_a_seasons_end_that_has_not_come_is_a_problem(chat, clock):
    await chat.type("you", "admin settings season_length weekly")
    assert "The season ends" in await overview(chat)
    clock.advance(8 * DAY_SECONDS)
    text = await overview(chat)
    assert ("The season should have ended" in text, "Next" in text) == (True, False)
