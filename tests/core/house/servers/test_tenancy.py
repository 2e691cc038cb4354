import asyncio
import math

import pytest
from click.testing import CliRunner

from adapters.redis.client.executor import Executor
from adapters.redis.layout.keys import keys_of
from bot.cli import upcard
from core.game.actions import Close, Join, Tick
from core.house.model.place import Place, Server
from core.house.store.errors import StoreUnavailable
from tests.core.house.conftest import HOME

DAY = 86_400


@pytest.fixture
def delete_at(house):
    async def delete_at():
        return (await house.store.servers.deletion_times("test")).get(HOME)

    return delete_at


@pytest.fixture
async def left(house, by):
    await house.tables.act(by("p1"), Join("p1"))
    await house.tenancy.reconcile("test", lambda _: True, present=[])


async def test_a_server_that_comes_back_in_time_keeps_its_data(house, by, clock):
    away = Server("test", "away")
    for place in (Place(HOME, "lobby"), Place(away, "lobby")):
        await house.dailies.claim(by("p1", place))
    await house.tenancy.reconcile("test", lambda _: True, present=[])
    await house.tenancy.reconcile("test", lambda _: True, present=[HOME])
    clock.advance(7 * DAY)
    await house.tenancy.delete_overdue("test")
    assert [statement.server for statement in await house.audit.run()] == [HOME]


@pytest.mark.usefixtures("left")
async def test_the_first_date_of_removal_stands(house, clock, delete_at):
    first = clock() + 7 * DAY
    clock.advance(DAY)
    await house.tenancy.removed(HOME)
    assert await delete_at() == first


@pytest.mark.usefixtures("left")
@pytest.mark.parametrize("at_a_table", [True, False])
async def test_any_play_calls_a_deletion_off(house, by, clock, delete_at, at_a_table):
    clock.advance(7 * DAY)
    await (house.tables.act(by("p2"), Join("p2")) if at_a_table else house.dailies.claim(by("p2")))
    assert await delete_at() == math.inf
    await house.tenancy.delete_overdue("test")
    assert await delete_at() == clock() + 7 * DAY


@pytest.mark.usefixtures("left")
@pytest.mark.parametrize("action", [Tick(), Close()])
async def test_what_the_bot_does_by_itself_does_not(house, by, clock, delete_at, action):
    clock.advance(DAY)
    assert (await house.tables.act(by(""), action)).table.view.is_closed
    assert await delete_at() < math.inf


@pytest.mark.usefixtures("left")
async def test_play_that_comes_between_the_look_and_the_deletion_wins(house, by, clock):
    clock.advance(7 * DAY)
    await house.dailies.claim(by("p1"))
    assert not await house.store.servers.delete(HOME, clock())
    assert (await house.context.person(HOME, "p1")).wallet == 1500


async def test_a_deletion_that_was_cut_short_is_not_played_on_and_is_finished(house, by, redis):
    await house.dailies.claim(by("p1"))
    await redis.zadd(keys_of(HOME).servers, {HOME.id: -math.inf})
    await redis.delete(keys_of(HOME).of("ledger", "p1"))
    with pytest.raises(StoreUnavailable):
        await house.dailies.claim(by("p2"))
    await house.tenancy.reconcile("test", lambda _: True, present=[HOME])
    await house.tenancy.delete_overdue("test")
    assert await redis.keys("*home*") == []


async def test_a_slower_deleter_spares_the_play_that_follows_a_deletion(house, by, monkeypatch):
    async def overtaken(link, prefix):
        monkeypatch.undo()
        await house.store.servers.delete(HOME)
        await house.dailies.claim(by("p2"))
        async for key in link.scan(prefix):
            yield key

    await house.dailies.claim(by("p1"))
    monkeypatch.setattr(Executor, "scan", overtaken)
    await house.store.servers.delete(HOME)
    assert [(each.wallets, each.in_wallets) for each in await house.audit.run()] == [(1, 1500)]


@pytest.mark.usefixtures("own_folder", "own_logging")
async def test_the_operator_can_delete_a_server_by_its_name(house, by, redis, redis_url):
    async def delete(line, answer=None):
        invoke = CliRunner(env={"REDIS_URL": redis_url}).invoke
        return await asyncio.to_thread(invoke, upcard, f"delete-server {line}", answer)

    await house.dailies.claim(by("p1"))
    assert "holds no server" in (await delete("test:hom")).output
    assert (await delete("test:home", "n")).exit_code == 1
    assert len(await house.audit.run()) == 1
    assert "Deleted" in (await delete("test:home", "y")).stdout
    assert await redis.keys("*home*") == []
