import asyncio
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from adapters import backoff
from adapters.redis.client.connection import CLIENT_ERRORS, connect
from adapters.redis.embedded import program
from adapters.redis.embedded import server as embedded
from adapters.redis.embedded.server import embedded_server
from adapters.redis.errors import StoreUnusable
from tests.bot.stores import command
from tests.fakes.client import until
from tests.fakes.redis import server_program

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


async def test_a_folder_that_cannot_be_made_names_the_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreUnusable, match="UPCARD_DATA_DIR"):
        await embedded_server(tmp_path / "file" / "data").__aenter__()


async def test_windows_is_told_what_to_do_instead(tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(StoreUnusable, match="Set REDIS_URL"):
        await embedded_server(tmp_path).__aenter__()


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    """Puts a `redis-server` on PATH, which runs some lines of shell. Valkey counts as fetched."""
    real, programs, fetched = server_program(), tmp_path / "bin", tmp_path / "valkey"
    (fetched / "bin").mkdir(parents=True)
    (fetched / "bin" / "valkey-server").symlink_to(real)
    (fetched / "fetched").touch()
    programs.mkdir()
    (programs / "redis-check-aof").symlink_to(program.checker_of(real))
    monkeypatch.setattr(program, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setenv("PATH", str(programs))

    def put(lines):
        (programs / "redis-server").write_text(f'#!/bin/sh\n{lines}\nexec "{real}" "$@"\n')
        (programs / "redis-server").chmod(0o700)

    return put


def of_version(version):
    return f'[ "$1" = --version ] && echo "Redis server v={version} sha=0:0" && exit'


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        (of_version("6.2.0"), "redis-server"),
        (of_version("10.0.1"), "redis-server"),
        (of_version("6.0.16"), "valkey-server"),
        ("exit 127", "valkey-server"),
    ],
)
async def test_a_server_on_the_path_comes_first_unless_it_is_too_old(on_path, lines, name):
    on_path(lines)
    assert (await program.find_server()).name == name


@pytest.mark.parametrize("version", ["5.0.7", "6.2.6"])
async def test_one_that_could_not_read_the_files_is_passed_over(tmp_path, on_path, version):
    """Redis 6.2 knows no manifest, and would start empty."""
    on_path("")
    async with embedded_server(tmp_path / "data") as url, connect(url) as client:
        await client.set("upcard:chips", 1150)
    on_path(of_version(version) + "\nexit 1")
    async with embedded_server(tmp_path / "data") as url, connect(url) as client:
        assert await client.get("upcard:chips") == "1150"


async def test_a_server_that_dies_on_an_empty_folder_is_quoted_and_no_data_is_blamed(
    tmp_path, on_path
):
    on_path('[ "$1" = --version ] || set -- "$@" --no-such-option 1')
    with pytest.raises(StoreUnusable, match=r"last wrote: “.*Bad directive") as failure:
        await embedded_server(tmp_path / "data").__aenter__()
    assert not re.search("damage|restore", str(failure.value).replace(str(tmp_path), ""))


FILES_OF_10_KB = "trap '' XFSZ; ulimit -f 20"


async def test_a_server_that_cannot_write_is_quoted_and_restarted_ever_more_slowly(
    tmp_path, on_path, monkeypatch, caplog
):
    waits = []
    caplog.set_level("INFO", embedded.__name__)

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(embedded, "WATCH_SECONDS", 0.01)
    monkeypatch.setattr(backoff, "asyncio", SimpleNamespace(sleep=sleep))
    on_path(FILES_OF_10_KB)
    async with embedded_server(tmp_path / "data") as url, connect(url) as client:
        for restarts in range(1, 4):
            with pytest.raises(CLIENT_ERRORS):
                await client.set("upcard:large", "x" * 30_000)
            await until(lambda: len(caplog.records) == 2 * restarts)  # noqa: B023
    assert all("write error" in record.last_line for record in caplog.records[::2])
    assert caplog.messages[1::2] == ["The embedded server is running again"] * 3
    assert waits[2] > 3 * waits[0]


async def test_the_servers_log_is_bounded_while_it_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "WATCH_SECONDS", 0.01)
    monkeypatch.setattr(embedded, "UPKEEP_SECONDS", 0)
    log = tmp_path / "server.log"
    async with embedded_server(tmp_path):
        log.write_text("an old line\n" * 200_000 + "the newest line\n")
        await until(lambda: log.stat().st_size < 2**20)
        assert log.read_text().startswith("an old line\n")
        assert "the newest line" in log.read_text()


async def test_a_failed_fetch_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(program, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(program, "CHANNEL", (tmp_path / "empty").as_uri())
    with pytest.raises(StoreUnusable, match="install valkey-server or redis-server"):
        await program.find_server()


async def test_doctor_quotes_a_server_that_dies_at_its_write(
    tmp_path, on_path, own_folder, own_logging
):
    on_path(FILES_OF_10_KB)
    async with embedded_server(data := tmp_path / "data") as url, connect(url) as client:
        await client.set("upcard:large", "x" * (10_240 - 100))
    said = (await command("doctor", UPCARD_DATA_DIR=str(data))).stdout
    assert re.search("fault +Upcard's own store takes no write.*“.*AOF write error", said)
