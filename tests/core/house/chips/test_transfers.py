import asyncio
from decimal import Decimal

import pytest

from adapters.redis.layout.keys import is_data
from adapters.redis.store import RedisStore
from core.house.chips import transfers
from core.house.house import House
from core.house.model.ledger import Movement
from core.house.model.refusals import ImportGone, JobUnfinished, WalletsBusy
from tests.core.house.conftest import HOME, dying_after, fire_timers

CHIPS = {f"p{number}": 100 + number for number in range(6)}


@pytest.fixture
async def apply(house, by, monkeypatch):
    """Confirms an import that has been previewed, in this process or in another."""
    monkeypatch.setattr(transfers, "_SET_AT_ONCE", 2)
    plan = await house.transfers.plan(HOME, {who: Decimal(n) for who, n in CHIPS.items()})
    token = await house.transfers.hold(by("admin"), plan)
    rows = await house.transfers.pending(by("admin"), token)

    async def apply(process=house):
        job = await process.transfers.begin(by("admin"), token, rows)
        return await process.transfers.result(job)

    return apply


async def wallets(house):
    return (await house.store.books.holdings(HOME)).wallets


async def assert_each_was_set_once(house):
    for person in CHIPS:
        reasons = [line.movement.reason for line in await house.wallets.ledger(HOME, person)]
        assert reasons.count("admin import") == 1
    assert [act.act for act in await house.moderation.log(HOME)] == ["chips import"]


@pytest.mark.parametrize("commits", [1, 2, 4])
async def test_the_scheduler_finishes_what_a_crash_left(house, redis, clock, by, apply, commits):
    with pytest.raises(JobUnfinished):
        await apply(dying_after(commits, House(RedisStore(redis), clock)))
    assert await house.moderation.log(HOME) == []
    await house.dailies.claim(by("p0"))
    await fire_timers(house, clock)

    assert await wallets(house) == CHIPS | ({"p0": 600} if commits > 1 else {})
    await assert_each_was_set_once(house)


async def test_of_two_clicks_at_once_one_imports(house, redis, apply):
    other = House(RedisStore(redis), house.clock)
    results = await asyncio.gather(apply(), apply(other), return_exceptions=True)
    assert sorted(type(each).__name__ for each in results) == ["ImportResult", "WalletsBusy"]
    assert await wallets(house) == CHIPS
    await assert_each_was_set_once(house)
    with pytest.raises(ImportGone):
        await apply()


async def test_no_gift_passes_between_the_wallets_that_are_set_and_the_others(
    house, redis, clock, by, apply
):
    with pytest.raises(JobUnfinished):
        await apply(dying_after(2, House(RedisStore(redis), clock)))
    with pytest.raises(WalletsBusy):
        await house.wallets.give(by("p5"), "p0", 500)
    await fire_timers(house, clock)
    assert await wallets(house) == CHIPS


async def test_a_daily_gets_its_turn_before_the_import_ends(house, by, apply):
    commit, claimants = house.store.commit, ["p5"]

    async def commit_after_a_daily(server, request, *rest):
        if claimants and any(isinstance(each, Movement) for each in rest[-1]):  # The first batch.
            await house.dailies.claim(by(claimants.pop()))
        return await commit(server, request, *rest)

    house.store.commit = commit_after_a_daily
    await apply()
    assert not claimants
    assert (await house.wallets.ledger(HOME, "p5"))[0].movement.reason == "admin import"


async def test_waiting_rows_expire_are_in_no_backup_and_go_once_applied(house, redis, by, apply):
    (key,) = await redis.keys("*:import:*")
    assert 0 < await redis.ttl(key) <= 300
    assert not is_data(key)
    await apply()
    assert not await redis.exists(key)


async def test_a_wallet_that_changes_under_a_batch_is_read_again(house, redis, by, apply):
    other = House(RedisStore(redis), house.clock)
    await house.dailies.claim(by("p0"))
    commit, grants = house.store.commit, [1]

    async def commit_too_late(server, request, *rest):
        if grants and any(isinstance(each, Movement) for each in rest[-1]):
            await other.wallets.adjust(by("admin"), "grant", "p0", grants.pop(), "")
        return await commit(server, request, *rest)

    house.store.commit = commit_too_late
    await apply()
    assert not grants
    assert await wallets(house) == CHIPS


async def test_an_export_amid_gifts_adds_up(house, redis, by, apply, monkeypatch):
    await apply()
    monkeypatch.setattr(transfers, "_NAMES_AT_ONCE", 1)
    other, send = House(RedisStore(redis), house.clock), redis.execute_command
    takers = [f"p{number}" for number in range(1, 6)]

    async def give_after_each_command(*command, **options):
        reply = await send(*command, **options)
        if takers and asyncio.current_task() is exporting:
            await asyncio.create_task(other.wallets.give(by("p0"), takers.pop(), 10))
        return reply

    monkeypatch.setattr(redis, "execute_command", give_after_each_command)
    exporting = asyncio.create_task(house.transfers.holdings(HOME))
    assert {each.person: each.chips for each in await exporting} == CHIPS
    assert (await wallets(house))["p0"] == 50
