"""An overloaded bot refuses at once, changes nothing by it, and stops the clocks."""

from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from core.chat import deadline
from core.chat.dispatch import overload, rate_limit
from core.chat.dispatch.overload import Priority
from core.house.model.place import Server
from tests.fakes.client import until
from tests.scenarios.conftest import on_discord, platforms_only
from tests.scenarios.steps import balance
from tests.scenarios.tournaments import EIGHT, begin

pytestmark = pytest.mark.usefixtures("usual_clock")

BAD_HAND = "TS TD 6H KC"
SWAMPED = "The dealer is swamped"
BOUND = 10


@pytest.fixture(autouse=True)
def _small_bound(monkeypatch):
    monkeypatch.setattr(overload, "MOST_IN_FLIGHT", BOUND)


@pytest.fixture
def refusals(house, monkeypatch):
    counted = []
    monkeypatch.setattr(house.meter, "refused", lambda _, reason: counted.append(reason))
    return counted


@asynccontextmanager
async def in_flight(chat, count):
    """So many interactions of other servers, on another platform, are being served."""
    async with AsyncExitStack() as stack:
        for number in range(count):
            admit = chat.chats[0]._shedder.admit(Server("other", str(number)), Priority.MOVE)
            await stack.enter_async_context(admit)
        yield


@platforms_only
async def test_a_refused_bet_takes_no_chips_and_is_counted_and_logged_once(chat, refusals, caplog):
    await chat.type("p1", "join")
    async with in_flight(chat, BOUND):
        answers = [await chat.press("p1", "Bet 10"), await chat.type("p1", "bet 100")]
    assert [SWAMPED in answer.text for answer in answers] == [True, True]
    assert await balance(chat, "p1") == 1000
    assert refusals == ["Overloaded"] * 2
    assert caplog.text.count("is overloaded") == 1


@platforms_only
@pytest.mark.parametrize(
    ("others", "refused"),
    [
        (5, ""),
        (6, "balance hint"),
        (8, "balance hint bet solo"),
        (10, "balance hint bet solo moves"),
    ],
)
async def test_moves_come_before_bets_and_bets_before_the_rest(chat, cards, others, refused):
    cards.stack("2S TD 3H KC 2D 2C")
    await chat.type("p1", "bet 100")
    async with in_flight(chat, others):
        answers = {
            "balance": [await chat.type("p1", "balance")],
            "hint": [await chat.press("p1", "Hint")],
            "bet": [await chat.type("p2", "bet 10"), await chat.press("p3", "Join")],
            "solo": [await chat.type("p4", "solo")],
            "moves": [await chat.press("p1", "Hit"), await chat.type("p1", "play hit")],
        }
    for name, each in answers.items():
        assert {SWAMPED in answer.text for answer in each} == {name in refused}, name


@platforms_only
async def test_no_turn_runs_out_while_a_servers_moves_are_refused(chat, cards, wait):
    for person, channel in (("p1", "lobby"), ("p2", "side")):
        cards.stack(BAD_HAND)
        await chat.type(person, "bet 100", channel=channel)
    async with in_flight(chat, BOUND):
        assert "nobody loses a turn" in (await chat.press("p1", "Hit")).text
        for _ in range(12):
            await wait(8)
    assert ["Hit" in chat.table(each).buttons for each in ("lobby", "side")] == [True, True]
    for _ in range(5):
        await wait(8)
    assert "Hit" not in chat.table().buttons


@platforms_only
async def test_an_overload_takes_none_of_a_qualifiers_time(chat, house, wait):
    await begin(chat, *EIGHT)

    async def seconds_left():
        (server,) = await house.store.servers.deletion_times(chat.chats[0]._platform.name)
        (tournament,) = await house.tournaments.running(server)
        return tournament.deadline - house.clock()

    before = await seconds_left()
    async with in_flight(chat, BOUND):
        assert SWAMPED in (await chat.type("p2", "tournament play 100")).text
        for _ in range(30):
            await wait(10)
    assert await seconds_left() == before


@platforms_only
async def test_no_turn_runs_out_while_its_moves_are_too_late(chat, cards, wait, monkeypatch):
    cards.stack(BAD_HAND)
    await chat.type("p1", "bet 100")
    monkeypatch.setattr(deadline, "LATE_SECONDS", 0)
    for _ in range(8):
        assert "too late" in (await chat.press("p1", "Stand")).text
        await wait(8)
    assert "Hit" in chat.table().buttons


@platforms_only
async def test_a_move_that_is_typed_after_solo_comes_before_bets(chat, cards):
    cards.stack(BAD_HAND)
    await chat.type("p1", "solo 100")
    async with in_flight(chat, BOUND - 1):
        assert "@p1 loses 100" in (await chat.type("p1", "solo stand")).text


@platforms_only
@pytest.mark.parametrize("cause", ["rate limit", "no move"])
async def test_other_refusals_stop_no_clock(chat, cards, wait, monkeypatch, cause):
    cards.stack(BAD_HAND)
    await chat.type("p1", "bet 100")
    if cause == "rate limit":
        monkeypatch.setattr(rate_limit, "MAX_IN_FLIGHT", 0)
    for _ in range(5):
        async with in_flight(chat, BOUND):
            answer = await chat.type("p1", "play hit" if cause == "rate limit" else "balance")
        assert ("faster than" if cause == "rate limit" else SWAMPED) in answer.text
        assert "loses a turn" not in answer.text
        await wait(8)
    assert "Hit" not in chat.table().buttons


@platforms_only
async def test_a_refusal_needs_no_store_and_is_in_the_servers_language(chat, redis, monkeypatch):
    await chat.type("you", "admin settings language de")
    async with in_flight(chat, BOUND):
        with monkeypatch.context() as patch:
            patch.setattr(redis, "execute_command", pytest.fail)
            assert "überlastet" in (await chat.type("p1", "bet 100")).text


@on_discord
async def test_with_no_room_for_a_refusal_an_interaction_is_dropped(chat, refusals, monkeypatch):
    monkeypatch.setattr(overload, "MOST_BRIEF_ANSWERS", 0)
    fake, data = chat.fake, chat.command_data("bet 100", "home")
    async with in_flight(chat, BOUND):
        command, autocomplete = 2, 4
        exchanges = [
            fake.interact(kind, data, "p1", fake.channel()) for kind in (command, autocomplete)
        ]
        await until(lambda: refusals == ["Dropped"])
    assert await balance(chat, "p1") == 1000
    assert [each.response for each in exchanges] == [None, None]
