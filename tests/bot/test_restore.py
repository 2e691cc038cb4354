"""A restore that cannot finish, and a store that cannot be backed up first."""

import asyncio
import os
import re
import shlex
import signal

import pytest

from adapters.redis.backup import restore as writing
from adapters.redis.client.formats import FORMAT_KEY, RESTORING
from adapters.redis.layout.keys import LEASE, PRESENCE, keys_of
from adapters.redis.store import RedisStore
from bot.backups import loading
from bot.backups.folder import BackupFolder
from bot.commands import restore as restoring
from bot.commands.backup import back_up
from bot.commands.restore import restore
from bot.errors import Failure
from bot.settings import Settings
from bot.wiring import open_redis, reach_redis
from core.house.model.place import Server
from core.house.store.errors import StoreUnavailable
from tests.bot.stores import at, command, contents, load_exactly
from tests.bot.test_backup import KEYS, written
from tests.fakes.redis import RedisServer
from tests.formats.test_second_release import BACKUP, FAIR
from tests.program import UPCARD

pytestmark = pytest.mark.usefixtures("own_folder", "own_logging")


@pytest.fixture
async def before(redis, redis_url, monkeypatch):
    """A store with every kind of round in progress."""
    monkeypatch.setenv("REDIS_URL", redis_url)
    await load_exactly(redis_url, BACKUP)
    async with open_redis(Settings()):
        return await contents(redis)


@pytest.fixture
def large(tmp_path):
    entries = [{"key": f"upcard:{n}", "type": "string", "value": "x" * 500} for n in range(20_000)]
    (tmp_path / "a large file").write_bytes(written(*entries))
    return tmp_path / "a large file"


async def interrupt(redis, file, number):
    """Once the old data is gone, and some of the new is there."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *UPCARD, "restore", file, "--overwrite", env=os.environ, stdout=pipe, stderr=pipe
    )
    while not await redis.exists("upcard:0"):
        assert process.returncode is None, await process.stderr.read()
        await asyncio.sleep(0.001)
    process.send_signal(number)
    _, errors = await process.communicate()
    for mark in await redis.keys(f"{PRESENCE}*") + await redis.keys(f"{LEASE}*"):
        await redis.pexpire(mark, 300)  # A killed process's, which would last for 15 s.
    return process.returncode, errors.decode()


def command_in(message):
    return shlex.split(re.search("`upcard (restore .*?)`", message)[1])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_an_interrupted_restore_brings_the_old_data_back(before, redis, large, number):
    code, said = await interrupt(redis, large, number)
    assert (code, said.splitlines()[-1]) == (1, "The store is as it was before.")
    assert (await redis.get(FORMAT_KEY), await contents(redis)) == ("3", before)


async def test_after_a_kill_the_next_start_does(before, redis, large, caplog):
    await interrupt(redis, large, signal.SIGKILL)
    assert await redis.get(FORMAT_KEY) == RESTORING
    async with open_redis(Settings()):
        assert await contents(redis) == before
    assert "former data is back" in caplog.text


async def test_or_the_command_that_every_other_names(before, redis, large):
    await interrupt(redis, large, signal.SIGKILL)
    named = {tuple(command_in((await command(line)).output)) for line in ("audit", "backup x")}
    assert named == {tuple(command_in((await command("doctor")).output))}
    assert "as it was before" in (await command(list(named.pop()))).output
    assert (await redis.get(FORMAT_KEY), await contents(redis)) == ("3", before)


async def test_a_kill_before_the_rounds_are_called_off_leaves_none_to_play(
    before, redis, monkeypatch
):
    class Killed(BaseException): ...

    async def die(*_):
        raise Killed

    await redis.flushall()
    monkeypatch.setattr(restoring, "call_off_rounds", die)
    with pytest.raises(Killed):
        await restore(Settings(), BACKUP)
    with pytest.raises(Failure, match="has not finished") as failure:
        await open_redis(Settings()).__aenter__()
    assert command_in(failure.value.message) == ["restore", str(BACKUP), "--overwrite"]


@pytest.mark.parametrize("has_data", [True, False])
async def test_a_full_redis_gets_back_what_it_held(large, has_data):
    with RedisServer() as server:
        async with reach_redis(at(server.url)) as client:
            if has_data:
                await load_exactly(server.url, BACKUP)
            before = await contents(client)
            await client.config_set("maxmemory", (await client.info())["used_memory"] + 3_000_000)
            with pytest.raises(Failure, match=r"stopped: [^x]*maxm.*\n.*as it was before"):
                await restore(at(server.url), large, overwrite=True)
            assert await contents(client) == before
            assert await client.get(FORMAT_KEY) == ("2" if has_data else "3")


async def test_a_rollback_that_fails_names_its_command(before, redis, large, monkeypatch):
    def fail(_):
        raise StoreUnavailable("gone")

    with monkeypatch.context() as patch:
        patch.setattr(loading, "RETRY_SECONDS", (0,))
        patch.setattr(writing, "_command_batches", fail)
        with pytest.raises(Failure, match="Nothing plays on the store") as failure:
            await restore(Settings(), large, overwrite=True)
    assert await contents(redis) == {}
    assert (await command(command_in(failure.value.message))).exit_code == 0
    assert await contents(redis) == before


async def test_a_bot_that_starts_during_a_restore_waits_for_its_end(before, redis, monkeypatch):
    async def start():
        async with open_redis(Settings()) as client:
            return await contents(client)

    async def save_slowly(*arguments):
        starts.append(asyncio.create_task(start()))
        await asyncio.sleep(0.3)
        return await save_before(*arguments)

    await back_up(Settings(), path := Settings().upcard_data_dir / "saved")
    await redis.set(KEYS.config, "newer")
    starts, save_before = [], restoring.save_before
    monkeypatch.setattr(restoring, "save_before", save_slowly)
    await restore(Settings(), path, overwrite=True)
    assert KEYS.config not in await starts[0]


@pytest.mark.parametrize(
    "line", [["restore", str(BACKUP), "--overwrite"], "delete-server terminal:fair --yes"]
)
async def test_nothing_changes_unless_the_store_is_backed_up_first(before, redis, tmp_path, line):
    (tmp_path / "file").touch()
    refused = await command(line, UPCARD_BACKUP_DIR=str(tmp_path / "file"))
    assert (refused.exit_code, "Nothing was changed" in refused.stderr) == (1, True)
    assert await contents(redis) == before

    done = await command(line, UPCARD_BACKUP_DIR="off")
    saved = BackupFolder(Settings()).files()[0].path
    assert str(saved) in done.stdout
    assert await contents(redis) != before
    await load_exactly(os.environ["REDIS_URL"], saved)
    assert await contents(redis) == before


@pytest.mark.parametrize(
    "damage",
    [
        ("SET", FORMAT_KEY, RESTORING),
        ("SET", FORMAT_KEY, "\0\0"),
        ("XADD", KEYS.balances, "*", "a", "b"),
        ("MSET", KEYS.servers, "no sorted set", KEYS.config, "{}"),
    ],
)
async def test_a_damaged_or_half_restored_store_blocks_no_restore(damage):
    async with reach_redis(settings := Settings()) as client:
        await client.set("upcard:vault:token", "sealed")
        await client.execute_command(*damage)
    assert "Restored" in (await command(["restore", str(BACKUP), "--overwrite"])).stdout
    assert "Every chip is accounted for" in (await command("audit")).stdout
    aside = b"".join(path.read_bytes() for path in settings.upcard_data_dir.glob("damaged/*/*/*"))
    assert (b"sealed" in aside) == (damage[-1] != RESTORING)


async def test_with_no_file_it_lists_the_backups_and_their_command(before, redis, tmp_path):
    assert "no backups in" in (await command("restore", UPCARD_BACKUP_DIR=str(tmp_path))).stdout
    folder = BackupFolder(Settings())
    (folder.path / "2099-01-01T000000Z_daily_redis-staging-6379.backup").touch()
    _, other, own, _, example, undoes = (await command("restore")).stdout.splitlines()
    assert other.endswith("(of another store)")
    assert own.endswith(folder.own_files()[0].path.name)
    assert "later bans, breaks and erasures" in undoes
    assert (await command(shlex.split(example)[1:])).exit_code == 0
    assert await redis.get(FORMAT_KEY) == "2"


async def test_a_restore_that_was_suspended_and_undone_writes_no_more(
    before, redis, large, monkeypatch
):
    async def send_after_a_takeover(executor, commands):
        if not is_taken_over and commands[0][0] == "SET":
            is_taken_over.append(True)
            await redis.delete(f"{LEASE}maintenance")
            async with open_redis(Settings()):
                pass
        await send(executor, commands)

    send, is_taken_over = writing._send_whole, []
    monkeypatch.setattr(writing, "_send_whole", send_after_a_takeover)
    with pytest.raises(Failure, match="another took the store over"):
        await restore(Settings(), large, overwrite=True)
    assert (await redis.get(FORMAT_KEY), await contents(redis)) == ("3", before)


async def test_a_redis_that_is_full_already_is_named_before_anything_is_done():
    with RedisServer() as server:
        server.call("SET", KEYS.config, "{}")
        server.call("CONFIG", "SET", "maxmemory", 1)
        with pytest.raises(Failure, match="Raise maxmemory"):
            await restore(at(server.url), BACKUP, overwrite=True)
    assert not Settings().backup_folder.exists()


@pytest.mark.parametrize(
    "flaw",
    [
        ("ZADD", keys_of(FAIR).servers, "-inf", FAIR.id),
        ("HSET", keys_of(FAIR).balances, "wallet:p1", "1x0"),
        ("SADD", keys_of(FAIR).open_tables, "[garbled"),
        ("SET", keys_of(FAIR).of("table", "odd"), "no hash"),
    ],
)
async def test_one_servers_flaw_keeps_no_other_from_being_restored(before, redis, flaw):
    await redis.execute_command(*flaw)
    await command("backup saved")
    assert (await command("restore saved --overwrite")).exit_code == 0
    assert not (await RedisStore(redis).books.holdings(Server("terminal", "home"))).stakes
