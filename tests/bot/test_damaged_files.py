"""The embedded server's files after a crash, a power cut or a slip of the hand."""

import asyncio
import os
import re
import shlex
import shutil
import signal
import time

import pytest

from adapters.redis.client.connection import connect
from adapters.redis.client.rewriting import rewrite_files
from adapters.redis.embedded import server as embedded
from adapters.redis.embedded.data_files import DataFiles
from adapters.redis.embedded.process import ServerProcess
from adapters.redis.embedded.server import embedded_server
from adapters.redis.errors import DamagedStore
from adapters.redis.store import RedisStore
from bot.backups.saving import save_in_folder
from bot.errors import Failure
from bot.settings import Settings
from bot.wiring import open_redis
from core.house.model.ledger import Movement
from core.house.model.place import Server
from tests.bot.stores import command
from tests.fakes.client import until
from tests.program import UPCARD

pytestmark = pytest.mark.usefixtures("own_folder", "own_logging", "short_marks")

HOME = Server("discord", "1")


async def open_wallets(client, numbers):
    for number in numbers:
        daily = Movement(f"p{number}", "house", "wallet", 100, "daily")
        await RedisStore(client).commit(HOME, f"request{number}", time.time(), [daily])


@pytest.fixture
async def data():
    """A store that was stopped with 20 wallets, and has a backup of the first 15."""
    async with open_redis(settings := Settings()) as client:
        await open_wallets(client, range(15))
        await save_in_folder(client, settings, "daily", time.time() - 3 * 3600)
        await open_wallets(client, range(15, 20))
    return settings.upcard_data_dir


def log_of(data):
    return max(data.glob("appendonlydir/*.incr.aof"))


def files_of(data):
    return {path.name: path.read_bytes() for path in data.glob("appendonlydir/*")}


async def wallets():
    said = (await command("audit")).stdout
    assert "Every chip is accounted for" in said or "holds no chips" in said
    return sum(map(int, re.findall(r"in (\d+) wallet", said)))


async def crash(data, work):
    """Kill the server, so that the files hold more than was recorded."""
    async with embedded_server(data) as url, connect(url) as client:
        await work(client)
        os.kill((await client.info())["process_id"], signal.SIGKILL)
        await until(lambda: not ServerProcess(data).is_running())


def overwrite(path, offset, contents):
    with path.open("r+b") as file:
        file.seek(offset, os.SEEK_SET if offset >= 0 else os.SEEK_END)
        file.write(contents)


def cut_at_a_commit(data):
    log = log_of(data).read_bytes()
    os.truncate(log_of(data), log.index(b"EXEC\r\n", len(log) // 2) + 6)


def lose_the_manifest_and_the_record(data):
    (data / "appendonlydir" / "appendonly.aof.manifest").unlink()
    (data / "sizes.json").unlink()


DAMAGES = {
    "cut in half": (lambda data: os.truncate(log_of(data), log_of(data).stat().st_size // 2), 10),
    "cut between two commits": (cut_at_a_commit, 10),
    "zeros over the last commits": (lambda data: overwrite(log_of(data), -900, bytes(900)), 19),
    "no manifest": (lose_the_manifest_and_the_record, 20),
    "half of the record": (lambda data: os.truncate(data / "sizes.json", 20), 20),
    "no log": (lambda data: log_of(data).unlink(), 0),
    "no folder": (lambda data: shutil.rmtree(data / "appendonlydir"), 0),
}


@pytest.mark.parametrize("way", ["restore", "salvage"])
@pytest.mark.parametrize("damage", DAMAGES)
async def test_a_loss_changes_nothing_and_both_ways_in_its_message_work(data, damage, way):
    spoil, wallets_left = DAMAGES[damage]
    spoil(data)
    damaged = files_of(data)

    refused = await command("audit")

    assert (refused.exit_code, refused.stdout, files_of(data)) == (1, "", damaged)
    assert re.search("are damaged: .*(appendonly|sizes)", refused.stderr)
    first_advice = refused.stderr.splitlines()[1]
    assert ("salvage" if wallets_left == 20 else "3 hours ago") in first_advice
    followed = await command(shlex.split(re.search(f"`upcard ({way}.*?)`", refused.stderr)[1]))
    assert followed.exit_code == (way == "salvage" and not wallets_left), followed.output
    assert way == "restore" or "3 hours ago" in followed.output
    assert await wallets() == (15 if way == "restore" else pytest.approx(wallets_left, abs=1))
    (aside,) = data.glob("damaged/*")
    assert files_of(aside) == damaged


async def test_a_garbled_command_blocks_no_restore_and_its_arguments_are_not_quoted(data):
    log_of(data).write_bytes(log_of(data).read_bytes().replace(b"HINCRBY", b"HINCRBX", 1))
    refused = (await command("audit")).stderr
    assert ("HINCRBX" in refused, "balances" in refused) == (True, False)
    assert "cannot be salvaged" in (await command("salvage")).stderr
    await command(shlex.split(re.search("`upcard (restore .*?)`", refused)[1]))
    assert await wallets() == 15


@pytest.mark.parametrize(
    ("way", "step", "expected"),
    [("restore", "begin_restore", 15), ("salvage", "call_off_rounds", 10)],
)
async def test_nothing_plays_after_a_recovery_that_was_killed(
    data, monkeypatch, way, step, expected
):
    class Killed(BaseException): ...

    async def die(*_):
        raise Killed

    DAMAGES["cut in half"][0](data)
    line = shlex.split(re.search(f"`upcard ({way}.*?)`", (await command("audit")).stderr)[1])
    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(f"bot.commands.{way}.{step}", die)
        await command(line)
    with pytest.raises(Failure, match="has not finished") as failure:
        await open_redis(Settings()).__aenter__()
    finished = await command(shlex.split(re.search("`upcard (.*)`", failure.value.message)[1]))
    assert "nothing was changed" not in finished.stdout
    assert await wallets() == pytest.approx(expected, abs=1)


def test_the_one_file_of_redis_6_is_not_taken_for_rewritten_when_it_was_copied(tmp_path):
    files, log = DataFiles(tmp_path), tmp_path / "appendonly.aof"

    def replace_by_half():
        (tmp_path / "new").write_bytes(log.read_bytes()[::2])
        (tmp_path / "new").replace(log)

    log.write_bytes(bytes(1000))
    files.record(files.check())
    replace_by_half()
    files.record_stop()
    replace_by_half()
    with pytest.raises(DamagedStore, match="had 500 bytes, and now has 250"):
        files.check()


async def test_sound_files_are_not_salvaged(data):
    assert "nothing was changed" in (await command("salvage")).stdout
    assert not (data / "damaged").exists()


async def test_zeros_at_the_end_are_cut_off_and_the_damaged_file_is_kept(data):
    with log_of(data).open("ab") as log:
        log.write(bytes(4096))
    damaged = log_of(data).read_bytes()

    result = await command("audit")

    assert "in 20 wallets" in result.stdout
    (kept,) = data.glob("damaged/*/*/*")
    assert kept.read_bytes() == damaged
    assert re.search(f"Repaired the end.*{kept}.*dropped_bytes=4096", result.stderr)


@pytest.mark.parametrize("missing_bytes", [1, len("*1\r\n$4\r\nEXEC\r\n"), 50, 300])
async def test_a_commit_that_a_crash_cut_short_never_comes_back_in_part(data, missing_bytes):
    await crash(data, lambda client: open_wallets(client, [20, 21]))
    os.truncate(log_of(data), log_of(data).stat().st_size - missing_bytes)
    async with open_redis(Settings()) as client:
        await open_wallets(client, [22])
    assert (await wallets(), len([*data.glob("damaged/*")])) == (22, 1)


async def test_damage_that_whole_commits_follow_is_no_tail(data):
    recorded = log_of(data).stat().st_size
    await crash(data, lambda client: open_wallets(client, range(20, 30)))
    overwrite(log_of(data), recorded + 2000, bytes(512))
    damaged = files_of(data)
    assert "can be read up to byte" in (await command("audit")).stderr
    assert files_of(data) == damaged


async def test_a_rewrite_before_a_crash_is_no_loss(data):
    await crash(data, rewrite_files)
    assert await wallets() == 20


async def test_a_running_bot_keeps_the_record_up_to_date(data, monkeypatch):
    async def play_for_a_while(client):
        await open_wallets(client, range(20, 30))
        await until(lambda: str(log_of(data).stat().st_size) in (data / "sizes.json").read_text())
        monkeypatch.setattr(embedded._Server, "_restart", lambda *_, **__: asyncio.sleep(60))

    monkeypatch.setattr(embedded, "WATCH_SECONDS", 0.01)
    monkeypatch.setattr(embedded, "UPKEEP_SECONDS", 0)
    await crash(data, play_for_a_while)
    os.truncate(log_of(data), log_of(data).stat().st_size - 3000)
    assert "are damaged" in (await command("audit")).stderr


@pytest.mark.parametrize("damage", ["no folder", "cut in half"])
async def test_files_that_are_lost_under_a_running_server_are_written_anew(data, damage):
    async with open_redis(Settings()) as client:
        await open_wallets(client, range(20, 60))
        DAMAGES[damage][0](data)
    assert await wallets() == 60


@pytest.mark.parametrize("is_noticed_in_play", [True, False])
async def test_so_is_the_whole_data_folder(data, monkeypatch, is_noticed_in_play):
    monkeypatch.setattr(embedded, "WATCH_SECONDS", 0.01 if is_noticed_in_play else 60)
    async with open_redis(Settings()) as client:
        await open_wallets(client, [20])
        shutil.rmtree(data)
        if is_noticed_in_play:
            await until((data / "guests.lock").exists)
        await open_wallets(client, [21])
    assert not (data / "server.pid").exists()
    assert await wallets() == 22


async def test_copies_of_the_data_are_not_kept_for_ever(data):
    old, recent = DataFiles(data).copy_aside(), DataFiles(data).copy_aside()
    os.utime(old, (0, time.time() - 31 * 86400))
    os.utime(recent, (0, time.time() - 29 * 86400))
    (data / "temp-rewriteaof-bg-1.aof").write_text("half a rewrite")
    await wallets()
    assert [*data.glob("damaged/*"), *data.glob("temp-*")] == [recent]


async def test_a_disk_that_takes_no_more_is_named_by_doctor_and_no_server_is_started(data):
    """A limit on the size of files stands in for a full disk, which only root can make."""
    pipe, log = asyncio.subprocess.PIPE, (data / "server.log").read_text()
    doctor = await asyncio.create_subprocess_exec(
        *("sh", "-c", 'ulimit -f 400; exec "$@"', "sh", *UPCARD, "doctor"),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would cache half a module.
        stdout=pipe,
        stderr=pipe,
    )
    said = (await doctor.communicate())[0].decode()
    assert re.search(r"fault +The disk that holds .* is full: File too large.*last wrote: “", said)
    assert "takes writes" not in said
    assert (data / "server.log").read_text() == log
