import asyncio
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from adapters.redis.client.connection import CLIENT_ERRORS, connect
from adapters.redis.embedded import program
from adapters.redis.embedded import server as embedded
from adapters.redis.embedded.server import embedded_server
from adapters.redis.errors import StoreUnusable

GUEST = """
import asyncio, pathlib, signal, sys
from adapters.redis.embedded.server import embedded_server

async def main():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    async with embedded_server(pathlib.Path(sys.argv[1])) as url:
        print(url, flush=True)
        sys.stdin.read()

asyncio.run(main())
"""


@pytest.fixture
def guest(tmp_path):
    """Starts another process that uses the server until its input ends."""
    with ExitStack() as processes:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-c", GUEST, tmp_path]
        yield lambda: processes.enter_context(
            subprocess.Popen(command, text=True, start_new_session=True, **pipes)
        )


async def process_id(url):
    async with connect(url) as client:
        return (await client.info())["process_id"]


async def is_stopped(url):
    try:
        await process_id(url)
    except StoreUnusable:
        return True
    return False


async def test_it_is_private_durable_and_never_evicts(tmp_path):
    async with embedded_server(tmp_path / "data") as url, connect(url) as client:
        config = await client.config_get("*")
        assert (config["appendonly"], config["appendfsync"]) == ("yes", "always")
        assert (config["port"], config["maxmemory-policy"]) == ("0", "noeviction")
        for path in (tmp_path / "data", *tmp_path.rglob("*.sock"), *tmp_path.rglob("*.aof")):
            assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("name", ["plain", "a b?#%é", "long" * 40])
async def test_data_outlives_the_server_in_any_folder(tmp_path, name):
    async with embedded_server(tmp_path / name) as url, connect(url) as client:
        await client.set("upcard:chips", 1150)
    assert await is_stopped(url)
    async with embedded_server(tmp_path / name) as url, connect(url) as client:
        assert await client.get("upcard:chips") == "1150"


async def test_a_commit_that_a_crash_cut_short_never_comes_back_in_part(tmp_path):
    script = "redis.call('INCR', KEYS[1]) redis.call('SET', KEYS[2], string.rep('x', 100))"
    async with embedded_server(tmp_path) as url, connect(url) as client:
        await client.eval(script, 2, "paid", "table")
    log = max(tmp_path.rglob("*.aof"), key=lambda path: path.stat().st_size)
    os.truncate(log, log.stat().st_size - 50)
    (tmp_path / "server.pid").touch()  # A crash leaves it behind.
    async with embedded_server(tmp_path) as url, connect(url) as client:
        await client.eval(script, 2, "later", "other")
    async with embedded_server(tmp_path) as url, connect(url) as client:
        assert sorted(await client.keys()) == ["later", "other"]


async def test_processes_share_one_server_and_the_last_to_leave_stops_it(tmp_path, guest):
    first, second = guest(), guest()
    async with embedded_server(tmp_path) as url:
        server = await process_id(url)
        assert first.stdout.readline() == second.stdout.readline() == url + "\n"
    first.communicate(timeout=30)
    assert await process_id(url) == server
    second.communicate(timeout=30)
    assert await is_stopped(url)


async def test_the_server_outlives_ctrl_c_and_a_crash_and_is_joined_again(tmp_path, guest):
    crashing = guest()
    server = await process_id(crashing.stdout.readline().strip())
    os.killpg(crashing.pid, signal.SIGINT)
    crashing.kill()
    crashing.communicate(timeout=30)  # This would hang if the server held the pipes.
    async with embedded_server(tmp_path) as url:
        assert await process_id(url) == server
    assert await is_stopped(url)


@pytest.mark.parametrize("name", ["plain", "long" * 40])
async def test_a_killed_server_comes_back_with_every_write(tmp_path, monkeypatch, name):
    monkeypatch.setattr(embedded, "WATCH_SECONDS", 0.02)
    async with embedded_server(tmp_path / name) as url, connect(url) as client:
        await client.set("upcard:chips", 1150)
        killed = await process_id(url)
        os.kill(killed, signal.SIGKILL)
        while await is_stopped(url) or not await is_loaded(client):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        assert await process_id(url) != killed
        assert await client.get("upcard:chips") == "1150"


async def is_loaded(client):
    try:
        return await client.dbsize() > 0
    except CLIENT_ERRORS:
        return False


async def test_damaged_data_is_left_alone_and_the_log_is_named(tmp_path):
    async with embedded_server(tmp_path) as url, connect(url) as client:
        await client.set("upcard:chips", 1150)
    journal = max(tmp_path.rglob("*.aof"))
    journal.write_text("not commands")
    with pytest.raises(StoreUnusable, match=r"server\.log.*upcard restore"):
        await embedded_server(tmp_path).__aenter__()
    assert journal.read_text() == "not commands"


async def test_a_folder_that_cannot_be_made_names_the_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreUnusable, match="UPCARD_DATA_DIR"):
        await embedded_server(tmp_path / "file" / "data").__aenter__()


async def test_windows_is_told_what_to_do_instead(tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(StoreUnusable, match="Set REDIS_URL"):
        await embedded_server(tmp_path).__aenter__()


async def test_a_server_on_the_path_comes_first(tmp_path, monkeypatch):
    (tmp_path / "redis-server").touch(mode=0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert await program.find_server() == tmp_path / "redis-server"


async def test_a_failed_fetch_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(program, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(program, "CHANNEL", (tmp_path / "empty").as_uri())
    with pytest.raises(StoreUnusable, match="install valkey-server or redis-server"):
        await program.find_server()
