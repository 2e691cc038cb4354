import asyncio
from contextlib import AsyncExitStack, suppress

import pytest

from core.chat.dispatch import overload
from core.chat.dispatch.overload import LoadShedder, Overloaded, Priority
from core.house.model.place import Server
from core.house.model.tournament import MOST_ENTRANTS

HOME, AWAY = Server("discord", "home"), Server("slack", "away")


@pytest.fixture
def skip(monkeypatch):
    """Moves the running loop's clock on."""

    def skip(seconds):
        loop = asyncio.get_running_loop()
        monkeypatch.setattr(loop, "time", lambda time=loop.time: time() + seconds)

    return skip


async def fill(stack, shedder, priority, server=None):
    """Admit interactions until one is refused, each from a new server unless one is named."""
    admitted = 0
    with suppress(Overloaded):
        while True:
            where = server or Server("discord", f"{priority.name}{admitted}")
            await stack.enter_async_context(shedder.admit(where, priority))
            admitted += 1
    return admitted


async def test_a_whole_tournament_may_enter_at_once():
    async with AsyncExitStack() as stack:
        assert await fill(stack, LoadShedder(), Priority.BET, HOME) == MOST_ENTRANTS


async def test_the_bound_is_lower_just_after_a_refusal(skip):
    shedder, admitted = LoadShedder(), []
    for seconds in (0, 0, overload.OVERLOADED_SECONDS):
        skip(seconds)
        async with AsyncExitStack() as stack:
            admitted.append(await fill(stack, shedder, Priority.MOVE))
    ordinary, lower = overload.MOST_IN_FLIGHT, overload.MOST_IN_FLIGHT_WHEN_OVERLOADED
    assert admitted == [ordinary, lower, ordinary]


@pytest.fixture
async def overloaded():
    async with AsyncExitStack() as stack:
        await fill(stack, shedder := LoadShedder(), Priority.OTHER, HOME)
    return shedder


async def test_moves_have_room_after_bets_and_bets_after_the_rest(overloaded):
    async with AsyncExitStack() as stack:
        admitted = [await fill(stack, overloaded, each) for each in reversed(Priority)]
    assert admitted == [120, 40, 40]


async def test_a_flood_of_moves_leaves_another_server_room_for_anything(overloaded):
    async with AsyncExitStack() as stack:
        assert await fill(stack, overloaded, Priority.MOVE, HOME) == 100
        assert await fill(stack, overloaded, Priority.OTHER, AWAY) == 10


async def test_a_backlog_that_waits_too_long_is_refused_and_moves_wait_longest(skip):
    shedder, served = LoadShedder(), []

    async def serve(priority):
        with suppress(Overloaded):
            async with shedder.admit(HOME, priority):
                served.append(priority)

    tasks = [asyncio.create_task(serve(each)) for each in [Priority.OTHER] * 2 + [*Priority]]
    await asyncio.sleep(0)
    served.clear()
    skip(overload.LONGEST_WAIT_SECONDS * 0.81)
    await asyncio.gather(*tasks)
    assert served == [Priority.MOVE]


async def test_an_overload_is_logged_once_and_a_later_one_again(skip, caplog):
    shedder, lines = LoadShedder(), []
    for seconds in (0, 40, 40, overload.CALM_SECONDS):
        skip(seconds)
        async with AsyncExitStack() as stack:
            await fill(stack, shedder, Priority.OTHER, HOME)
        lines.append(caplog.text.count("is overloaded"))
    assert lines == [1, 1, 1, 2]


async def test_brief_answers_past_their_bound_are_dropped_but_not_another_servers():
    shedder, sending = LoadShedder(), asyncio.Event()
    servers = [HOME] * overload.MOST_BRIEF_ANSWERS + [AWAY]
    answers = asyncio.gather(*(shedder.answer_briefly(each, sending.wait) for each in servers))
    await asyncio.sleep(0)
    sending.set()
    *home, away = await answers
    assert (sum(home), away) == (overload.MOST_BRIEF_ANSWERS / 2, True)
