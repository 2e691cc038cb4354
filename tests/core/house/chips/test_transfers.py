import asyncio
from decimal import Decimal

import pytest

from adapters.redis.layout.keys import is_data
from adapters.redis.store import RedisStore
from core.house.chips import transfers
from core.house.house import House
from core.house.store.protocol import StoreUnavailable
from tests.core.house.conftest import HOME

CHIPS = {f"p{number}": 100 + number for number in range(6)}


@pytest.fixture
async def pending(house, by, monkeypatch):
    monkeypatch.setattr(transfers, "_SET_AT_ONCE", 2)
    plan = await house.transfers.plan(HOME, {who: Decimal(n) for who, n in CHIPS.items()})
    token = await house.transfers.hold(by("admin"), plan, 300)
    return await house.transfers.pending(by("admin"), token)


async def wallets(house):
    return (await house.books.holdings(HOME)).wallets


async def assert_each_was_set_once(house):
    for person in CHIPS:
        reasons = [line.movement.reason for line in await house.wallets.ledger(HOME, person)]
        assert reasons.count("admin import") == 1
    assert [act.act for act in await house.books.admin_log(HOME)] == ["chips import"]


@pytest.mark.parametrize("commits", [1, 2, 4])
async def test_another_process_finishes_what_a_crash_left(house, redis, by, pending, commits):
    dying = House(RedisStore(redis), house.clock)
    commit, made = dying.store.commit, []

    async def commit_and_die(*arguments):
        made.append(await commit(*arguments))
        if len(made) == commits:
            raise StoreUnavailable

    dying.store.commit = commit_and_die
    with pytest.raises(StoreUnavailable):
        await dying.transfers.apply(by("admin"), pending)
    await house.dailies.claim(by("p0"))

    found = await house.transfers.pending(by("admin"), pending.token)
    imported = await house.transfers.apply(by("admin"), found)
    if commits == 1:
        assert (imported, await wallets(house)) == ((6, {}), CHIPS)
    else:
        assert imported == (5, {"p0": "earlier_click"})
        assert await wallets(house) == CHIPS | {"p0": 600}
    await assert_each_was_set_once(house)


async def test_two_clicks_at_once_set_each_wallet_once(house, redis, by, pending):
    houses = house, House(RedisStore(redis), house.clock)
    both = await asyncio.gather(*(each.transfers.apply(by("admin"), pending) for each in houses))
    assert both == [(6, {})] * 2
    assert await wallets(house) == CHIPS
    await assert_each_was_set_once(house)


async def test_a_daily_gets_its_turn_before_the_import_ends(house, by, pending):
    await asyncio.gather(house.transfers.apply(by("admin"), pending), house.dailies.claim(by("p5")))
    assert (await house.wallets.ledger(HOME, "p5"))[0].movement.reason == "admin import"


async def test_waiting_rows_expire_are_in_no_backup_and_go_once_applied(house, redis, by, pending):
    (key,) = await redis.keys("*:import:*")
    assert 0 < await redis.ttl(key) <= 300
    assert not is_data(key)
    await house.transfers.apply(by("admin"), pending)
    assert not await redis.exists(key)


async def test_a_wallet_that_changes_under_a_batch_is_read_again(house, redis, by, pending):
    other = House(RedisStore(redis), house.clock)
    await house.dailies.claim(by("p0"))
    commit, grants = house.store.commit, [1]

    async def commit_too_late(server, request, *rest):
        if request.endswith("/0") and grants:
            await other.wallets.adjust(by("admin"), "grant", "p0", grants.pop(), "")
        return await commit(server, request, *rest)

    house.store.commit = commit_too_late
    await house.transfers.apply(by("admin"), pending)
    assert not grants
    assert await wallets(house) == CHIPS


async def test_an_export_amid_gifts_adds_up(house, redis, by, pending, monkeypatch):
    await house.transfers.apply(by("admin"), pending)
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
