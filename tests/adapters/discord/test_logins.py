"""Discord resets a token that logs in over 1,000 times a day, so no login is wasted."""

import asyncio
import socket
from types import SimpleNamespace

import pytest

from adapters import backoff
from adapters.discord import login_limiter
from core.chat.platform import Undelivered
from tests.fakes.client import until

pytestmark = pytest.mark.usefixtures("quick_identify")

DAY = 86_400


@pytest.fixture
def waits(offline, monkeypatch):
    """Every wait passes at once, and moves Discord's day on. `then` is called after each."""
    gateway, waited = offline.fake.gateway, SimpleNamespace(seconds=0, then=lambda: None)

    async def sleep(seconds):
        waited.seconds += seconds
        gateway.seconds_to_renewal -= seconds
        if gateway.seconds_to_renewal <= 0:
            gateway.logins_left, gateway.seconds_to_renewal = 1000, DAY
        waited.then()
        await asyncio.sleep(0)

    for module in (backoff, login_limiter):
        monkeypatch.setattr(module, "asyncio", SimpleNamespace(sleep=sleep, Lock=asyncio.Lock))
    return waited


async def test_with_many_logins_left_a_start_does_not_wait(offline, waits, caplog):
    await offline.start()
    assert (offline.fake.requests["session_limit"], waits.seconds, caplog.records) == (1, 0, [])


@pytest.mark.parametrize("left", [0, 5])
async def test_with_hardly_any_left_a_start_waits_for_the_next_day(offline, waits, caplog, left):
    offline.fake.gateway.logins_left = left
    await offline.start()
    assert (waits.seconds, offline.fake.gateway.logins_left) == (DAY, 999)
    (warning,) = caplog.records
    assert (warning.remaining, warning.seconds) == (left, DAY)


async def test_a_restart_loop_never_spends_the_last_logins_nor_waits_for_hours(offline, waits):
    gateway = offline.fake.gateway
    gateway.logins_left, gateway.seconds_to_renewal = 40, 6 * 3600
    while gateway.logins_left <= 40:
        waits.seconds = 0
        await offline.start()
        await offline.bot.close()
        assert gateway.logins_left >= 20
        assert 0 < waits.seconds < 3600


async def test_logins_that_others_spend_during_the_wait_are_noticed(offline, waits):
    def spend_once():
        gateway.logins_left, waits.then = 0, lambda: None

    gateway = offline.fake.gateway
    gateway.logins_left, waits.then = 50, spend_once
    await offline.start()
    assert waits.seconds == pytest.approx(DAY, abs=60)


async def test_a_count_that_cannot_be_read_is_asked_for_again(offline, waits, caplog):
    offline.fake.faults.plan("error", "session_limit", times=3)
    await offline.start()
    assert (offline.fake.requests["session_limit"], offline.fake.requests["gateway"]) == (4, 1)
    assert [record.exc_info for record in caplog.records] == [None]


async def test_while_the_count_is_blocked_each_start_waits_and_then_logs_in(offline, waits):
    offline.fake.rate_limits.ban(DAY, "session_limit")
    for _ in range(2):
        waits.seconds = 0
        await asyncio.wait_for(offline.start(), 10)
        await offline.bot.close()
        assert 300 <= waits.seconds < 360
    assert offline.fake.requests["identify"] == 2


@pytest.mark.parametrize("processes", [1, 16])
async def test_all_processes_together_make_few_logins_without_the_count(waits, processes):
    async def blocked():
        raise Undelivered

    async with login_limiter.LoginLimiter(2, 2 * processes, blocked).turn():
        assert processes * DAY / waits.seconds < 300


async def test_logins_are_rationed_by_the_hour(waits):
    async def plenty():
        return {"remaining": 1000, "reset_after": 1000 * DAY}

    limiter = login_limiter.LoginLimiter(2, 2, plenty)
    for number in range(33):
        assert waits.seconds == 0
        async with limiter.turn() as is_first:
            assert is_first == (number == 0)
    assert waits.seconds == pytest.approx(3600, abs=60)


@pytest.mark.parametrize("outage", ["503", "hang up"])
@pytest.mark.parametrize("seconds", [5, 45])
async def test_a_short_outage_resumes(stage, waits, outage, seconds):
    gateway = stage.fake.gateway
    gateway.outage = outage
    waits.then = lambda: setattr(gateway, "outage", outage if waits.seconds < seconds else None)
    await gateway.drop()
    await until(lambda: waits.seconds >= seconds and stage.bot.is_ready)
    assert (stage.fake.requests["identify"], stage.fake.requests["resume"]) == (1, 1)


async def test_a_session_whose_own_host_is_gone_resumes_at_the_usual_one(offline, waits):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline.fake.gateway.resume_url = f"ws://127.0.0.1:{closed.getsockname()[1]}"
        await offline.start()
        await offline.fake.gateway.drop()
        await until(lambda: waits.seconds and offline.bot.is_ready)
    assert (offline.fake.requests["identify"], waits.seconds < 5) == (1, True)


@pytest.mark.parametrize("code", [4007, 4009])
async def test_a_session_that_discord_has_ended_is_not_resumed(stage, waits, code):
    await stage.fake.gateway.drop(code)
    await until(lambda: stage.fake.requests["identify"] == 2 and stage.bot.is_ready)
    assert stage.fake.requests["resume"] == 0
