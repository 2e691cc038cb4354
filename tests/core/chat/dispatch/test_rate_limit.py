from contextlib import AsyncExitStack

import pytest

from core.chat.dispatch.rate_limit import BURST, MAX_IN_FLIGHT, Rations, TooFast


async def spend(rations, person, cost=1):
    async with rations.spend(person, cost):
        return True


async def test_one_person_past_the_burst_is_refused_and_others_are_not():
    rations = Rations()
    for _ in range(BURST // MAX_IN_FLIGHT):
        await spend(rations, "p1", MAX_IN_FLIGHT)
    with pytest.raises(TooFast):
        await spend(rations, "p1", MAX_IN_FLIGHT)
    assert await spend(rations, "p2", MAX_IN_FLIGHT)


async def test_one_person_cannot_fill_a_tables_queue():
    rations = Rations()
    async with AsyncExitStack() as waiting:
        for _ in range(MAX_IN_FLIGHT):
            await waiting.enter_async_context(rations.spend("p1", 1))
        with pytest.raises(TooFast):
            await spend(rations, "p1")
    assert await spend(rations, "p1")
