"""From each earlier format to this one, and what a process does about a format after its own."""

import asyncio
import json
import math
import os
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from adapters.redis.backup.archive import read_format
from adapters.redis.client.connection import connect
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT_KEY, UnknownFormat
from adapters.redis.layout import presence, upgrade
from adapters.redis.layout.keys import PRESENCE, encode_ref, keys_of
from adapters.redis.store import RedisStore
from bot.backups.folder import BackupFolder
from bot.commands.restore import restore
from bot.errors import Failure
from bot.wiring import open_redis
from core.game.actions import Play
from core.game.moves import Move
from core.house.house import House
from core.house.model.ledger import Movement
from core.house.model.place import Place, Server, TableRef
from core.house.store import stored
from core.house.store.request import Request
from tests.bot import stores
from tests.bot.stores import at, contents, load_exactly
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.terminal import fake_terminal
from tests.program import UPCARD

HERE = Path(__file__).parent
HOME = Server("terminal", "home")
LOBBY, RICHEST = Place(HOME, "lobby"), keys_of(HOME).of("board", "richest")
SEASON = keys_of(HOME).of("board", "season")
OLD_MARK = PRESENCE + "of-format-1"


@pytest.fixture
async def old(house, redis, redis_url, monkeypatch):
    """A format 1 store with a round in progress, which ranks someone who was only sent chips."""
    monkeypatch.setattr(presence, "POLL_SECONDS", 0.01)
    await load_exactly(redis_url, HERE / "store-1.backup")
    gift = Movement("stranger", "house", "wallet", 9000, "gift from", about="p1")
    await house.store.commit(HOME, "gift", 0, [gift])
    await redis.zadd(RICHEST, {"stranger": 9000})
    assert await redis.get(FORMAT_KEY) == "1"
    return await contents(redis)


async def start(url):
    async with open_redis(at(url)):
        pass


async def assert_upgraded(redis, old):
    assert await redis.get(FORMAT_KEY) == "3"
    assert await redis.zrange(RICHEST, 0, -1) == ["p3", "p1", "p2"]
    assert await redis.zrange(SEASON, 0, -1, withscores=True) == [("p1", 65)]
    new, keys = await contents(redis), keys_of(HOME)
    assert new[keys.of_table("table", TableRef(LOBBY))][0].pop("listed") == '["p1", "p2", "p3"]'
    for person in "p1", "p2", "p3":
        tables, _ = new.pop(keys.declared(stored.WHEREABOUTS.of(person)))
        assert tables == [(encode_ref(TableRef(LOBBY)), math.inf)]
    boards = dict.fromkeys([RICHEST, SEASON])
    assert new | boards == old | boards


async def test_a_restore_keeps_format_1_and_adds_no_rule_that_its_release_would_refuse(
    redis, redis_url
):
    await restore(at(redis_url), HERE / "store-1.backup")
    state = json.loads(await redis.hget(keys_of(HOME).of_table("table", TableRef(LOBBY)), "state"))
    assert (await redis.get(FORMAT_KEY), state["round"]) == ("1", None)
    assert {"game", "pace"}.isdisjoint(state["rules"])


@pytest.mark.parametrize("backup", ["store-1.backup", "store-2.backup"])
async def test_a_restore_writes_its_refunds_as_the_backups_format_has_them(
    redis, redis_url, backup
):
    await restore(at(redis_url), HERE / backup)
    lines = [
        json.loads(line) for line in await redis.lrange(keys_of(HOME).of("ledger", "p3"), 0, -1)
    ]
    assert [line["movement"]["reason"] for line in lines] == [
        "bet returned",
        "bet",
        "starting chips",
    ]
    assert (lines[0]["movement"]["person"], lines[0]["wallet"]) == ("p3", 1000)
    assert not await redis.exists(keys_of(HOME).of("news", "p3"))


async def test_the_store_is_backed_up_in_its_own_format_before_it_is_upgraded(
    old, redis, redis_url
):
    await asyncio.gather(start(redis_url), start(redis_url))
    await start(redis_url)
    (saved,) = BackupFolder(at(redis_url)).files()
    assert saved.kind == "before-upgrade"
    await load_exactly(redis_url, saved.path)
    assert (await redis.get(FORMAT_KEY), await contents(redis)) == ("1", old)


async def test_a_store_that_cannot_be_backed_up_is_not_upgraded(
    old, redis, redis_url, tmp_path, monkeypatch
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("UPCARD_BACKUP_DIR", str(tmp_path / "file" / "backups"))
    with pytest.raises(Failure, match=r"(?s)Nothing was changed.*its upgrade.*UPCARD_BACKUP_DIR"):
        await start(redis_url)
    assert (await redis.get(FORMAT_KEY), await contents(redis)) == ("1", old)


async def test_an_upgrade_keeps_all_but_the_ranks_of_strangers(old, redis, redis_url):
    await asyncio.gather(start(redis_url), start(redis_url))
    await assert_upgraded(redis, old)


async def test_one_that_is_killed_at_any_write_is_finished_by_the_next(
    old, redis, redis_url, monkeypatch
):
    class Killed(BaseException): ...

    send, writes_left = Executor._send, 0

    async def mortal(executor, *command):
        nonlocal writes_left
        is_write = command[0] == "ZREM" or upgrade._SWAP_STAMP.sha in command
        if is_write and (writes_left := writes_left - 1) < 0:
            raise Killed
        return await send(executor, *command)

    monkeypatch.setattr(Executor, "_send", mortal)
    for allowed in range(3):
        writes_left = allowed
        with pytest.raises(Killed):
            await upgrade.upgrade(redis, AsyncMock())
        assert (await redis.get(FORMAT_KEY) == "1") == (not allowed), "format 1 must keep out"
    monkeypatch.undo()
    await start(redis_url)
    await assert_upgraded(redis, old)


@asynccontextmanager
async def old_process(redis, mark=""):
    async def renew():
        while await redis.set(OLD_MARK, mark, ex=15):  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    await redis.set(OLD_MARK, mark, ex=15)
    renewal = asyncio.create_task(renew())
    yield
    renewal.cancel()
    await redis.delete(OLD_MARK)


@pytest.mark.parametrize("mark", ["", "2"])
async def test_it_refuses_under_an_older_process(old, redis, redis_url, mark):
    async with old_process(redis, mark):
        with pytest.raises(Failure, match="An earlier Upcard is using this store"):
            await start(redis_url)
    assert (await redis.get(FORMAT_KEY), await contents(redis)) == ("1", old)


async def test_it_waits_out_the_mark_of_one_that_was_killed(old, redis, redis_url):
    await redis.set(OLD_MARK, "", px=300)
    await start(redis_url)
    assert not await redis.exists(OLD_MARK)
    await assert_upgraded(redis, old)


@pytest.mark.parametrize("stamp", ["4", "restoring"])
async def test_it_writes_over_no_stamp_that_came_while_it_waited(redis, monkeypatch, stamp):
    await redis.set(FORMAT_KEY, 1)
    monkeypatch.setattr(upgrade, "_wait_until_unused", lambda _: redis.set(FORMAT_KEY, stamp))
    with pytest.raises(UnknownFormat):
        await upgrade.upgrade(redis, AsyncMock())
    assert await redis.get(FORMAT_KEY) == stamp


async def test_backup_audit_and_doctor_leave_format_1_as_it_is(
    old, redis, redis_url, own_folder, own_logging
):
    async with old_process(redis):
        for line, said in [
            ("backup saved", "Saved"),
            ("audit", "Every chip is accounted for"),
            ("doctor", "format is 1"),
        ]:
            assert said in (await stores.command(line, REDIS_URL=redis_url)).output
    assert (await redis.get(FORMAT_KEY), await contents(redis)) == ("1", old)
    with (own_folder / "saved").open("rb") as file:
        assert read_format(file) == 1


@pytest.mark.parametrize(
    ("person", "line", "expected"),
    [
        ("you", "admin ledger @p7 999", "admin grant: quiz"),
        ("you", "admin ledger @p7 999", "gift from @p6"),
        ("you", "admin log", "managers @p1 → @p1, (forgotten)"),
        ("p6", "stats", "Absences"),
        ("p7", "leaderboard", "not ranked"),
    ],
)
async def test_what_format_2_adds_is_there(house, redis_url, person, line, expected):
    await load_exactly(redis_url, HERE / "store-2.backup")
    async with fake_terminal(house) as terminal:
        assert expected in (await terminal.type(person, line)).text
    assert (await house.store.tables.read(TableRef(Place(HOME, "den"))))[0].state.strikes_away == {
        "p6": 1
    }
    assert await house.store.servers.applications([HOME]) == {HOME: {"live"}}
    assert await house.names.of(HOME, ["p1", "p2"]) == {"p1": "Zoë"}


@pytest.mark.parametrize("where", ["redis_url", "cluster_url"])
async def test_nothing_is_written_once_the_store_is_newer(redis, clock, where, request):
    url = request.getfixturevalue(where)
    await load_exactly(url, HERE / "store-2.backup")
    async with connect(url) as client:
        house, before = House(RedisStore(client), clock), await contents(client)
        await Executor(client).stamp("4")
        for attempt in (
            house.tables.act(Request("move", LOBBY, "p1"), Play("p1", Move.STAND)),
            house.store.commit(HOME, "gift", 0, [Movement("p1", "house", "wallet", 1, "daily")]),
            house.live_tables.begin_render(TableRef(LOBBY).timer, "render"),
            house.tenancy.removed(HOME, "live"),
        ):
            with pytest.raises(UnknownFormat):
                await attempt
        assert await contents(client) == before


@pytest.mark.parametrize(("command", "ready"), [("serve", b"Ready"), ("play", b"You have")])
async def test_a_running_process_upgrades_and_exits_on_a_newer_store(
    old, redis, redis_url, tmp_path, command, ready
):
    async with FakeDiscord() as discord:
        process = await asyncio.create_subprocess_exec(
            *UPCARD,
            command,
            cwd=tmp_path,
            env=os.environ | discord.environment | {"REDIS_URL": redis_url},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        process.stdin.write(b"balance\n")
        await process.stdout.readuntil(ready)
        while command == "serve" and len(await redis.keys("*:applications")) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.01)  # Or it would take its time over the roll call.
        assert await redis.set(FORMAT_KEY, 4, get=True) == "3"
        output = await process.stdout.read()
        assert await process.wait() == 1
    assert output.endswith(b"newer than this Upcard's format 3. Upgrade Upcard.\n")
    assert b"Traceback" not in output
    await redis.set(FORMAT_KEY, 3)
