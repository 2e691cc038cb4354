from contextlib import AsyncExitStack

import pytest

from core.chat.dispatch.rate_limit import BURST, MAX_IN_FLIGHT, RateLimit, TooFast


async def spend(rate_limit, person, cost=1):
    async with rate_limit.spend(person, cost):
        return True


async def test_one_person_past_the_burst_is_refused_and_others_are_not():
    rate_limit = RateLimit()
    for _ in range(BURST // MAX_IN_FLIGHT):
        await spend(rate_limit, "p1", MAX_IN_FLIGHT)
    with pytest.raises(TooFast):
        await spend(rate_limit, "p1", MAX_IN_FLIGHT)
    assert await spend(rate_limit, "p2", MAX_IN_FLIGHT)


async def test_one_person_cannot_fill_a_tables_queue():
    rate_limit = RateLimit()
    async with AsyncExitStack() as waiting:
        for _ in range(MAX_IN_FLIGHT):
            await waiting.enter_async_context(rate_limit.spend("p1", 1))
        with pytest.raises(TooFast):
            await spend(rate_limit, "p1")
    assert await spend(rate_limit, "p1")
