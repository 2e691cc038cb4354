"""A command that concerns every table of a server is answered before the tables are visited."""

import asyncio

import pytest

from core.house.model.place import Server
from core.house.scheduling.scheduler import SWEEP_SECONDS
from core.house.servers.table_updates import TABLES_A_SWEEP
from core.house.store import stored
from tests.fakes.client import until
from tests.scenarios.conftest import on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance, seat

CHANNELS = [f"room{number}" for number in range(2 * TABLES_A_SWEEP + 1)]


@pytest.fixture
async def tables(chat):
    for channel in CHANNELS:
        await seat(chat, f"at{channel}", channel=channel)


@pytest.fixture
def sweep(chat, house, clock):
    async def sweep():
        clock.advance(SWEEP_SECONDS)
        await chat.chats[0].scheduler.sweep()
        await house.settled()

    return sweep


async def showing(chat, words):
    await chat.settled()
    return sum(words in chat.table(channel).text for channel in CHANNELS)


@platforms_only
@pytest.mark.usefixtures("tables")
@pytest.mark.parametrize(
    ("line", "words"), [("admin set seats 5", "7 → 5"), ("admin settings language de", "Einsätze")]
)
async def test_the_tables_follow_a_few_at_a_time(chat, sweep, line, words):
    await chat.type("you", line)
    assert await showing(chat, words) == 0
    for expected in TABLES_A_SWEEP, 2 * TABLES_A_SWEEP, len(CHANNELS):
        await sweep()
        assert await showing(chat, words) == expected


@platforms_only
@pytest.mark.parametrize("is_typed", [False, True])
async def test_no_bet_is_dealt_by_rules_that_its_table_has_not_shown(chat, cards, is_typed):
    async def bet():
        if is_typed:
            return await chat.type("p1", "bet 100", channel="side")
        return await chat.press("p1", "Bet 100", channel="side")

    cards.stack("AS 9D KH 7C")
    await seat(chat, "p1", channel="side")
    await chat.type("you", "admin set blackjack_pays 6:5")
    assert "The rules have changed" in (await bet()).text
    assert "3:2 → 6:5" in chat.table("side").text
    assert await balance(chat, "p1") == 1000
    await bet()
    assert await balance(chat, "p1") == 1120


@platforms_only
async def test_a_form_that_was_opened_under_other_rules_places_no_bet(chat):
    await seat(chat, "p1")
    form = (await chat.press("p1", "Other…")).form
    await chat.type("you", "admin set game pontoon")
    assert "The rules have changed" in (await chat.submit("p1", form, amount="500")).text
    assert await balance(chat, "p1") == 1000


@platforms_only
async def test_new_rules_leave_time_to_take_a_bet_back(chat, wait):
    await seat(chat, "p1", "p2", channel="side")
    await chat.press("p1", "Bet 100", channel="side")
    await wait(19)
    await chat.type("you", "admin set game pontoon")
    for _ in range(2):
        await wait(8)
    await chat.type("p1", "bet cancel", channel="side")
    assert await balance(chat, "p1") == 1000


@on_discord
@pytest.mark.usefixtures("tables")
async def test_tables_that_a_change_leaves_alone_hold_none_up(chat, house, sweep):
    await chat.type("you", "admin set seats 5 channel")
    await sweep()
    server = Server("discord", chat.fake.directory.id("server", "home"))
    assert await house.context.read(server, stored.JOB.of("table-update:rules")) is None


@on_slack
async def test_a_second_click_on_a_resets_question_resets_nothing(chat):
    question = (await chat.type("you", "admin chips reset")).last
    await chat.click("you", question, "Reset everything")
    await chat.type("p1", "daily")
    await chat.click("you", question, "Reset everything")
    assert await balance(chat, "p1") == 1500


@on_discord
async def test_the_note_on_the_house_edge_comes_once_with_the_edge(chat):
    answer = await chat.type("you", "admin set decks 3")
    assert ["assumes perfect play" in each.text for each in answer.messages] == [False, True]


@on_discord
@pytest.mark.usefixtures("tables")
async def test_a_second_change_reaches_the_tables_that_had_the_first(chat, sweep):
    await chat.type("you", "admin set seats 5")
    await sweep()
    await chat.type("you", "admin set seats 4")
    for _ in range(3):
        await chat.settled()
        await sweep()
    assert await showing(chat, "→ 4") == len(CHANNELS)


@on_discord
@pytest.mark.usefixtures("tables")
async def test_no_more_tables_are_visited_while_edits_wait_for_the_platform(
    chat, sweep, monkeypatch
):
    has_room = asyncio.Event()
    monkeypatch.setattr(chat.fake.connections[0], "pace", lambda *_: has_room.wait())
    await chat.type("you", "admin set seats 5")
    for _ in range(3):
        await sweep()
    waiting = len(chat.chats[0].live.tasks)
    has_room.set()
    assert waiting == TABLES_A_SWEEP
    for _ in range(2):
        await chat.settled()
        await sweep()
    assert await showing(chat, "7 → 5") == len(CHANNELS)


async def answer_before(work, owner, chat, monkeypatch, action, words):
    """Hold up one method of the house until the words have been sent. Return the whole answer."""
    method = getattr(owner, work)

    async def held_up(*arguments):
        await until(lambda: words in chat.everything_received(), seconds=2)
        return await method(*arguments)

    monkeypatch.setattr(owner, work, held_up)
    return await action


@platforms_only
async def test_a_change_is_answered_before_its_rules_are_solved(chat, house, monkeypatch):
    typing = chat.type("you", "admin set decks 2")
    answer = await answer_before("solve", house.solutions, chat, monkeypatch, typing, "This holds")
    assert ["House edge" in each.text for each in answer.messages] == [False, True]
    (whole,) = (await chat.type("you", "admin set decks 6")).messages
    assert "This holds" in whole.text
    assert "House edge" in whole.text


@platforms_only
@pytest.mark.parametrize(
    ("line", "first", "last"),
    [
        ("admin chips reset", "The reset has begun", "The economy is reset"),
        ("admin season end", "The season is ending", "The season is over"),
    ],
)
async def test_a_long_job_is_announced_before_it_ends(chat, house, monkeypatch, line, first, last):
    question = (await chat.type("you", line)).last
    click = chat.click("you", question, next(iter(question.buttons)))
    answer = await answer_before("catch_up", house.coach, chat, monkeypatch, click, first)
    assert last in answer.last.text
