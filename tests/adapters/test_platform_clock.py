import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.platform_clock import PlatformClock
from tests.fakes.chance import ManualClock, date_responses

NOON = 1_800_000_000


@pytest.fixture
def host():
    return ManualClock(5.0)


async def hear_the_date(clock, date):
    app, trace = web.Application(), aiohttp.TraceConfig()
    date_responses(app, lambda: date)
    clock.watch(trace)
    async with TestServer(app) as server, aiohttp.ClientSession(trace_configs=[trace]) as session:
        await session.get(server.make_url("/"))


def test_a_backlog_is_measured_from_the_freshest_timestamp(host):
    clock = PlatformClock(host)
    assert clock.age_of(NOON) == 0
    ages = []
    for second in range(1, 601):
        host.advance(2)
        ages.append(clock.age_of(NOON + second))
    assert ages == pytest.approx(range(1, 601), abs=0.61)


def test_a_host_that_runs_fast_does_not_age_the_first_click_of_the_week(host):
    clock = PlatformClock(host)
    clock.age_of(NOON)
    host.advance(7 * 86_400 + 60)
    assert clock.age_of(NOON + 7 * 86_400) == 0


async def test_a_response_tells_the_age_of_the_very_first_click(host):
    await hear_the_date(clock := PlatformClock(host), NOON)
    assert clock.age_of(NOON - 10) == 10


async def test_a_response_corrects_a_timestamp_from_the_future(host):
    clock = PlatformClock(host)
    clock.age_of(NOON + 300)
    await hear_the_date(clock, NOON)
    assert clock.age_of(NOON) == 0
