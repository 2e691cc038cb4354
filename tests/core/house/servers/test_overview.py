"""The overview's counts, below the chat."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import pytest

from core.chat.rules.log_entries import JOBS
from core.chat.text.stored_words import _REASONS
from core.house.model.activity import SOURCES
from core.house.model.calendar import DAY_SECONDS, Calendar, Era, moment_of
from core.house.model.config import Config
from core.house.model.ledger import Movement
from core.house.model.refusals import Busy
from core.house.scheduling.jobs import STALLED_SECONDS, Job, Step
from core.house.store import stored
from core.house.store.activity import note_players
from core.house.store.changes import save_config
from core.house.store.request import Request
from tests.core.house.conftest import HOME, LOBBY, fire_timers
from tests.faults.simulator.sources import sources


async def write(house, *changes):
    await house.context.write(Request.by_house(LOBBY), *changes)


async def pay(house, reason, chips):
    accounts = ("house", "wallet") if chips > 0 else ("wallet", "house")
    await write(house, Movement("p1", *accounts, abs(chips), reason))


async def economy(house):
    return (await house.overviews.of(HOME)).economy


async def moved(house):
    return {source: net for source, net in (await economy(house)).by_source.items() if net}


def test_every_reason_that_makes_or_takes_chips_has_a_source():
    staking = {"bet", "bet returned", "double", "split", "insure", "buy-in", "buy-in returned"}
    assert _REASONS.keys() - SOURCES.keys() == {*staking, "table set aside"}


async def test_the_sources_add_up_to_all_chips(house):
    for power, reason in enumerate(SOURCES):
        await pay(house, reason, 3 * 2**power)
        await pay(house, reason, -2 * 2**power)
    assert await moved(house) == {
        **{"starting": 1, "dailies": 2, "bailouts": 4, "prizes": 8 + 16 + 32},
        **{"admins": 64 + 128 + 256, "imports": 512, "resets": 1024, "erasures": 2048},
        "shop": 4096 + 8192,
    }
    assert [each async for each in sources(house, [HOME])] == []


async def test_an_unknown_reason_is_counted_as_other(house):
    await pay(house, "lottery", 7)
    assert await moved(house) == {"other": 7}
    assert [each async for each in sources(house, [HOME])] != []


async def test_numbers_are_exact_beyond_floats(house):
    await pay(house, "admin import", 2**53)
    await pay(house, "admin import", 1)
    assert ((await economy(house)).chips, await moved(house)) == (2**53 + 1, {"imports": 2**53 + 1})


@pytest.mark.parametrize(
    ("zone", "month"), [("Asia/Kathmandu", 2), ("Europe/Berlin", 3), ("Europe/Berlin", 10)]
)
async def test_the_window_is_thirty_of_the_servers_days(house, clock, zone, month):
    await write(house, save_config(Config(calendar=Calendar(eras=(Era(timezone=zone),)))))
    midnight = datetime(2027, month, 15)
    for seconds, person, reason in (-1, "p1", "daily"), (0, "p2", "bailout"):
        clock.now = moment_of(midnight, zone) + seconds
        await pay(house, reason, 5)
        await write(house, *note_players([person], clock()))

    async def after(days, seconds):
        clock.now = moment_of(midnight + timedelta(days), zone) + seconds
        overview = await house.overviews.of(HOME)
        return [each.players for each in overview.periods], list(await moved(house))

    assert await after(0, 0) == ([1, 2, 2], ["dailies", "bailouts"])
    assert await after(6, 0) == ([0, 1, 2], ["dailies", "bailouts"])
    assert (await economy(house)).since == moment_of(midnight, zone) - 1
    assert await after(30, -1) == ([0, 0, 1], ["bailouts"])
    assert await after(30, 0) == ([0, 0, 0], [])
    assert ((await economy(house)).since, (await economy(house)).chips) == (None, 10)


async def test_gifts_leave_the_window_day_by_day(house, clock, by):
    async def give(to, chips):
        await house.wallets.give(by(f"friend of {to}"), to, chips)

    async def most():
        return list((await house.overviews.of(HOME)).gifts.items())[:2]

    await give("early", 500)
    await give("steady", 1)
    clock.advance(DAY_SECONDS)
    for number in range(stored.MOST_GIFTED.most):  # They push "steady" off the ranking.
        await give(f"p{number}", 100 + number)
    await give("steady", 50)
    await give("steady", 150)
    assert await most() == [("early", 500), ("steady", 201)]
    clock.advance(28 * DAY_SECONDS)
    assert await most() == [("early", 500), ("steady", 201)]
    clock.advance(DAY_SECONDS)
    assert await most() == [("steady", 200), ("p19", 119)]
    await give("early", 300)
    assert await most() == [("early", 300), ("steady", 200)]
    assert list((await house.context.read(HOME, stored.GIFTS_RECEIVED.of("early"))).values()) == [
        300
    ]


async def test_the_counts_expire(house, redis, by):
    await house.wallets.give(by("p1"), "p2", 5)
    await write(house, *note_players(["p1"], house.clock()))
    for kind in "activity:*", "active", "received:*", "gifted:*":
        lifetimes = {
            round(await redis.ttl(key) / DAY_SECONDS) for key in await redis.keys(f"*:{kind}")
        }
        assert lifetimes == {31}


@pytest.mark.parametrize(
    ("days", "flows", "source"),
    [
        (0, {"starting chips": 9000, "admin import": 9000}, None),
        (0, {"daily": 500}, None),
        (0, {"daily": 500, "admin grant": 600}, "admins"),
        (7, {"daily": 100}, None),
        (7, {"daily": 100, "bailout": 1}, "dailies"),
        (7, {"daily": 500, "purchase": -450}, None),
        (7, {"hand: win": 500, "daily": 400}, "tables"),
        (7, {"daily": 5000, "reset": -5000}, None),
    ],
)
async def test_chips_inflate_by_their_largest_source(house, clock, days, flows, source):
    await pay(house, "starting chips", 1000)
    clock.advance(days * DAY_SECONDS)
    for reason, chips in flows.items():
        await pay(house, reason, chips)
    assert (await economy(house)).inflating_source == source


@dataclass(frozen=True, kw_only=True)
class Chore(Job):
    kind = "chore"
    retries: int = 0

    @property
    def keeps_failing(self):
        return self.retries > 1


async def test_a_job_is_stalled_once_it_is_long_overdue_and_not_while_it_waits(house, clock):
    async def fail(job):
        raise Busy
        yield

    house.jobs.register(Chore, fail)
    await write(house, *Chore(place=LOBBY).begin(clock(), clock() + 600))
    stalled = []
    for seconds in 599, STALLED_SECONDS, 10:
        await fire_timers(house, clock, seconds)
        stalled.append((await house.overviews.of(HOME)).stalled_jobs)
    assert stalled == [[], [], ["chore"]]


async def test_so_is_one_that_keeps_putting_off_its_own_retry(house, clock):
    async def retry(job):
        yield Step(rest=replace(job, retries=job.retries + 1), due_at=clock() + 900)

    house.jobs.register(Chore, retry)
    await write(house, *Chore(place=LOBBY).begin(clock()))
    await house.settled()
    assert await house.jobs.stalled_kinds(HOME) == []
    await fire_timers(house, clock, 900)
    assert await house.jobs.stalled_kinds(HOME) == ["chore"]


async def test_every_kind_of_job_has_words(house):
    assert house.jobs._kinds.keys() - JOBS.keys() == set()
