"""The scheduler's own promises about jobs, tried on jobs that only the tests have."""

import asyncio
import math
from dataclasses import dataclass, replace

import pytest

from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from core.house.house import House
from core.house.model.ledger import Movement
from core.house.model.place import Place, Server
from core.house.model.refusals import JobUnfinished
from core.house.scheduling.jobs import Job, Step
from core.house.store import stored
from core.house.store.changes import SetTimer
from core.house.store.request import Request
from tests.core.house.conftest import HOME, LOBBY, dying_after, fire_timers


@dataclass(frozen=True, kw_only=True)
class Payout(Job):
    """Pays p1 a chip at each step."""

    kind = "payout"
    left: int
    every_seconds: float = 0


def with_payouts(house):
    async def pay(job):
        for left in reversed(range(job.left)):
            chip = Movement("p1", "house", "wallet", 1, "daily")
            due_at = job.every_seconds and house.clock() + job.every_seconds
            yield Step([chip], replace(job, left=left) if left else None, due_at)

    house.jobs.register(Payout, pay)
    return house


@pytest.fixture
def process(redis, clock):
    return lambda: with_payouts(House(RedisStore(redis), clock))


async def begin(house, job):
    await house.context.write(Request.by_house(LOBBY), *job.begin(house.clock()))
    return job


async def paid(house):
    return (await house.context.person(HOME, "p1")).wallet


async def test_a_finished_job_leaves_nothing_behind(house, redis):
    await with_payouts(house).jobs.finish(await begin(house, Payout(place=LOBBY, left=3)))
    assert (await paid(house), await redis.keys("*job*"), await redis.keys("*timers*")) == (
        3,
        [],
        [],
    )


@pytest.mark.parametrize("commits", [1, 2, 5])
async def test_another_process_goes_on_from_the_cursor(house, clock, process, commits):
    dying = dying_after(commits, process())
    with pytest.raises(JobUnfinished):
        await dying.jobs.finish(await begin(dying, Payout(place=LOBBY, left=5)))
    await fire_timers(process(), clock)
    assert await paid(house) == 5


async def test_processes_that_run_one_job_take_each_step_once(house, process):
    processes = [process() for _ in range(4)]
    job = await begin(processes[0], Payout(place=LOBBY, left=40))
    await asyncio.gather(*(each.jobs.finish(job) for each in processes))
    assert await paid(house) == 40


async def test_a_stop_leaves_the_rest_to_the_scheduler(house, clock, process):
    stopping = process()
    job = await begin(stopping, Payout(place=LOBBY, left=40))
    await asyncio.sleep(0)
    stopping.jobs.stop()
    with pytest.raises(JobUnfinished):
        await stopping.jobs.finish(job)
    assert await paid(house) == 1
    await fire_timers(process(), clock)
    assert await paid(house) == 40


async def test_a_job_recurs_and_is_no_open_table(house, clock):
    await begin(with_payouts(house), Payout(place=LOBBY, left=3, every_seconds=3600))
    await house.settled()
    assert await house.store.count_open_tables(HOME.platform) == 0
    totals = []
    for seconds in 3599, 1, 1800, 1800, 3600:
        await fire_timers(house, clock, seconds)
        totals.append(await paid(house))
    assert totals == [1, 2, 2, 3, 3]


@pytest.mark.parametrize("damage", ["{", '{"kind":"reset","state":"{}","mark":"m"}'])
async def test_a_damaged_job_does_not_hold_play_up_for_good(
    house, redis, clock, by, caplog, damage
):
    resets = dying_after(1, House(RedisStore(redis), clock)).resets
    with pytest.raises(JobUnfinished):
        await resets.wait_for_end(await resets.begin(by("you")))
    key = keys_of(HOME).declared(stored.JOB.of("reset"))
    await redis.hset(key, mapping={"json": damage, "mark": "m"})
    await fire_timers(house, clock)
    assert "A damaged or stuck job was dropped" in caplog.text
    assert await house.wallets.give(by("p1"), "p2", 5) == (5, 995)


async def test_a_timer_whose_job_is_gone_is_cancelled(house, redis, clock):
    await house.context.write(
        Request.by_house(LOBBY), SetTimer(Payout(place=LOBBY, left=1).timer, 0)
    )
    await fire_timers(house, clock)
    assert await redis.keys("*timers*") == []


async def test_a_servers_deletion_takes_its_jobs_and_no_others(house, redis, clock):
    places = [Place(Server(HOME.platform, name)) for name in ("a[*", "a[*b")]
    for place in places:
        job = Payout(place=place, left=1)
        await house.context.write(Request.by_house(place), *job.begin(clock(), due_at=clock() + 9))
    await house.store.servers.delete(places[0].server)
    assert [each.place for each in await house.store.timers.due("test", math.inf)] == places[1:]


async def test_a_damaged_timer_stops_no_other(house, redis, clock, caplog):
    job = Payout(place=LOBBY, left=1)
    await with_payouts(house).context.write(Request.by_house(LOBBY), *job.begin(0, clock() + 1))
    await redis.zadd(keys_of(HOME).timers, {"{": 0, "7": 0})
    await fire_timers(house, clock)
    assert (await paid(house), await redis.keys("*timers*")) == (1, [])
    assert "A damaged timer was dropped" in caplog.text
