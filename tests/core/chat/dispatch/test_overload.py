import asyncio
from collections import Counter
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


async def test_moves_have_room_after_bets_and_bets_after_the_rest():
    async with AsyncExitStack() as stack:
        shedder = LoadShedder()
        admitted = [await fill(stack, shedder, each) for each in reversed(Priority)]
    assert admitted == [750, 250, 250]


async def test_a_server_with_all_its_share_in_flight_leaves_the_others_room_for_anything():
    async with AsyncExitStack() as stack:
        assert await fill(stack, shedder := LoadShedder(), Priority.MOVE, HOME) == 625
        assert [shedder.may_refuse_play(each) for each in (HOME, AWAY)] == [True, False]
        assert await fill(stack, shedder, Priority.OTHER, AWAY) == 63


async def offer(shedder, arrivals):
    """Have the interactions arrive in one pass of the loop, and count those that are served."""
    served = Counter()

    async def serve(server, priority):
        with suppress(Overloaded):
            async with shedder.admit(server, priority):
                served[server, priority] += 1

    await asyncio.gather(*(serve(*each) for each in arrivals))
    return served


@pytest.fixture
async def behind(monkeypatch):
    """A shedder whose queue has just been too slow for an interaction."""
    with monkeypatch.context() as patch:
        patch.setattr(overload, "START_WITHIN_SECONDS", -1)
        await offer(shedder := LoadShedder(), [(HOME, Priority.MOVE)] * 3)
    await asyncio.sleep(0)
    return shedder


async def test_the_queue_is_short_while_the_cpu_is_behind_and_takes_a_burst_afterwards(
    behind, skip
):
    burst = [(HOME, Priority.MOVE)] * 300
    assert (await offer(behind, burst)).total() == 102
    assert behind.may_refuse_play(HOME)
    skip(overload.BEHIND_SECONDS)
    assert not behind.may_refuse_play(HOME)
    assert (await offer(behind, burst)).total() == 300


async def test_moves_join_a_longer_queue_than_bets_and_bets_than_the_rest(behind):
    served = await offer(behind, [(HOME, each) for each in reversed(Priority) for _ in range(200)])
    assert [served[HOME, each] for each in reversed(Priority)] == [62, 20, 20]


async def test_one_servers_queue_keeps_no_other_server_out(behind):
    served = await offer(behind, [(HOME, Priority.MOVE)] * 300 + [(AWAY, Priority.OTHER)] * 20)
    assert served[AWAY, Priority.OTHER] == 20


async def test_a_backlog_that_waits_too_long_is_refused_and_moves_wait_longest(skip):
    shedder, served = LoadShedder(), []

    async def serve(priority):
        with suppress(Overloaded):
            async with shedder.admit(HOME, priority):
                served.append(priority)

    tasks = [asyncio.create_task(serve(each)) for each in [Priority.OTHER] * 2 + [*Priority]]
    await asyncio.sleep(0)
    served.clear()
    skip(overload.START_WITHIN_SECONDS * 0.81)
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


async def test_a_brief_answer_that_would_be_too_late_is_not_sent():
    assert not await LoadShedder().answer_briefly(HOME, pytest.fail, age=2)
