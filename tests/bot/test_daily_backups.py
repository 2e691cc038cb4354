"""The backups that `serve` makes by itself."""

import asyncio
import logging
import math
import os
import re
import shutil
import socket
import time
from datetime import UTC, datetime

import aiohttp
import pytest

from adapters.redis.backup.archive import check_entries, read_archive
from adapters.redis.client.connection import connect
from bot.backups import daily, room
from bot.backups.daily import DailyBackups
from bot.backups.folder import BackupFolder
from bot.backups.quiet_hours import TrafficMeter
from bot.backups.saving import save_in_folder
from bot.commands.serve import Service
from bot.errors import Failure
from bot.logs import LogHold, start_logging
from bot.settings import Settings
from bot.wiring import redis_to_copy
from tests.bot.stores import command
from tests.bot.test_backup import KEYS, fill
from tests.fakes.client import until
from tests.fakes.discord.client import DiscordClient
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.redis import HOST, RedisServer, free_port

pytestmark = pytest.mark.usefixtures("own_folder", "own_logging")

HOUR, DAY = 3600, 86400


@pytest.fixture
async def store(redis, redis_url, monkeypatch, clock):
    clock.now = datetime(2027, 3, 1, 20, tzinfo=UTC).timestamp()
    monkeypatch.setenv("REDIS_URL", redis_url)
    await redis.mset({"upcard:format": 3, KEYS.config: "{}"})
    return redis


@pytest.fixture
def in_this_process(monkeypatch):
    """For the tests that make many backups, since a child takes most of a second to start."""

    async def back_up(settings, now):
        async with redis_to_copy(settings) as client:
            return await save_in_folder(client, settings, "daily", now)

    monkeypatch.setattr(daily, "back_up_in_child", back_up)


def backups_of(client, clock, meter=None, **settings):
    return DailyBackups(Settings(**settings), client, meter or TrafficMeter(), clock)


def made(pattern="%m-%d", **settings):
    return [f"{file.made_at:{pattern}}" for file in BackupFolder(Settings(**settings)).own_files()]


async def test_serve_backs_up_its_first_chips_and_doctor_and_the_metric_give_the_age(monkeypatch):
    async def age():
        async with aiohttp.request("GET", f"http://{HOST}:{port}/metrics") as response:
            return float(re.search("\nupcard_backup_age_seconds (.*)", await response.text())[1])

    monkeypatch.setattr(daily, "POLL_SECONDS", 0.02)
    monkeypatch.setattr("bot.commands.serve.gc.freeze", lambda: None)
    monkeypatch.setattr("bot.commands.serve.sys.setswitchinterval", lambda _: None)
    async with FakeDiscord() as discord:
        given = {name.lower(): value for name, value in discord.environment.items()}
        start_logging(settings := Settings(**given, upcard_health_port=(port := free_port())))
        with LogHold() as hold:
            serving = asyncio.create_task(Service(settings, hold).run())
            await until(lambda: discord.is_connected, seconds=30)
            assert await age() == math.inf
            await DiscordClient(discord).type("p1", "daily")
            await until(made, seconds=30)
            assert await age() < 60
            serving.cancel()
            await serving
    (file,) = (settings.upcard_data_dir / "backups").glob("*.backup")
    with file.open("rb") as opened:
        assert check_entries(read_archive(opened)) > 3
    assert [path.stat().st_mode & 0o077 for path in (file, file.parent)] == [0, 0]
    assert f"0 minutes ago: {file}" in (await command("doctor")).stdout


@pytest.mark.usefixtures("in_this_process")
async def test_seven_daily_and_four_weekly_are_kept_and_no_other_file_is_touched(store, clock):
    folder = BackupFolder(Settings())
    folder.new_path("before-upgrade", clock.now - 1).touch()
    strangers = ["2020-01-01T000000Z_daily_redis-staging-6379.backup", "mine.backup"]
    for name in strangers:
        (folder.path / name).touch()
    backups = backups_of(store, clock)
    for day in range(45):
        for _ in range(2):
            await backups.back_up_if_due()
            clock.advance(DAY / 2 + 1)
        assert any(file.kind == "before-upgrade" for file in folder.files()) == (day < 30)
    sundays = ["04-04", "03-28", "03-21", "03-14"]
    assert made() == [f"04-{day:02}" for day in range(14, 7, -1)] + sundays
    assert all((folder.path / name).exists() for name in strangers)


@pytest.mark.usefixtures("in_this_process")
async def test_they_move_to_the_hours_when_few_play(store, clock):
    backups = backups_of(store, clock, meter := TrafficMeter())
    for _ in range(4 * 96):
        await backups.back_up_if_due()
        hour = datetime.fromtimestamp(clock.now, UTC).hour
        for _ in range(1 if 2 <= hour < 9 else 30 + hour):
            meter.answered("discord", 0)
        clock.advance(900)
    assert made("%d at %H") == ["05 at 02", "04 at 02", "03 at 02", "01 at 20"]


async def test_of_several_processes_one_does_it_also_across_machines(
    store, clock, tmp_path, monkeypatch
):
    clocks = [lambda skew=skew: clock.now - skew for skew in (0, 2, 4)]
    await asyncio.gather(*(backups_of(store, each).back_up_if_due() for each in clocks))
    assert len(made()) == 1
    shutil.rmtree(Settings().backup_folder)
    monkeypatch.setattr(socket, "gethostname", lambda: "another machine")
    clock.advance(DAY + HOUR / 2)
    await backups_of(store, clock).back_up_if_due()
    assert made() == []
    assert await backups_of(store, clock).age_seconds() == pytest.approx(DAY + HOUR / 2, abs=4)


@pytest.mark.usefixtures("in_this_process")
async def test_a_backup_that_was_deleted_or_comes_from_the_future_does_not_count(store, clock):
    BackupFolder(Settings()).new_path("daily", clock.now + 400 * DAY).touch()
    for _ in range(2):
        await backups_of(store, clock).back_up_if_due()
        _, today = BackupFolder(Settings()).files()
        today.path.unlink()


async def test_off_stops_the_daily_ones_and_the_others_still_expire(store, clock):
    for days in (29, 31):
        BackupFolder(Settings()).new_path("before-restore", clock.now - days * DAY).touch()
    await backups_of(store, clock, upcard_backup_dir="OFF").back_up_if_due()
    assert made() == ["01-31"]


async def test_a_failing_backup_is_an_error_in_the_log_and_deletes_nothing(
    store, clock, monkeypatch, caplog
):
    for days in range(2, 60):
        BackupFolder(Settings()).new_path("daily", clock.now - days * DAY).touch()
    await store.xadd(KEYS.balances, {"of": "a kind that Upcard never writes"})
    monkeypatch.setattr(daily, "POLL_SECONDS", 0)
    logging.root.addHandler(caplog.handler)
    running = asyncio.create_task(backups_of(store, clock).run())
    await until(lambda: caplog.records, seconds=30)
    running.cancel()
    (record,) = caplog.records
    assert (record.levelname, "cannot back up a stream" in record.error) == ("ERROR", True)
    assert len(list(Settings().backup_folder.iterdir())) == 58


async def test_a_backup_stops_before_it_fills_the_disk(store, monkeypatch):
    def disk_usage(path):
        used = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        least_free.append(size - used)
        return shutil._ntuple_diskusage(size, used, size - used)

    folder, size, least_free = Settings().backup_folder, 1_000_000, []
    monkeypatch.setattr(room, "RESERVED_SHARE", 0.5)
    monkeypatch.setattr(shutil, "disk_usage", disk_usage)
    await store.mset({f"upcard:vault:{n}": os.urandom(20_000).hex() for n in range(100)})
    with pytest.raises(Failure, match="too full for a backup"):
        await save_in_folder(store, Settings(), "daily", time.time())
    assert min(least_free) > 400_000
    assert not list(folder.iterdir())


async def test_a_stop_ends_the_child_and_leaves_no_draft_or_lease(store, clock):
    await fill(store)
    await store.mset({f"upcard:vault:{n}": n for n in range(20_000)})
    looking = asyncio.create_task(backups_of(store, clock).back_up_if_due())
    await until(lambda: list(Settings().backup_folder.glob(".upcard-*")), seconds=30)
    looking.cancel()
    await asyncio.gather(looking, return_exceptions=True)
    assert list(Settings().backup_folder.iterdir()) == []
    assert await store.keys("upcard:upkeep:*") + await store.keys("upcard:present:*") == []


async def test_doctor_warns_of_an_old_backup_and_counts_one_made_by_hand(store):
    BackupFolder(Settings()).new_path("daily", time.time() - 3 * DAY).touch()
    assert re.search("warning +The newest backup .* 3 days ago", (await command("doctor")).stdout)
    await command("backup by-hand")
    assert re.search("ok +The newest backup .*by-hand", (await command("doctor")).stdout)


async def test_a_store_that_has_come_up_empty_is_logged(store, clock, caplog):
    await store.flushall()
    clock.now = time.time()
    BackupFolder(Settings()).new_path("daily", clock.now).touch()
    assert "warning  The store is empty, though" in (await command("doctor")).stdout
    logging.root.addHandler(caplog.handler)
    running = asyncio.create_task(backups_of(store, clock).run())
    await until(lambda: "The store is empty, though it has backups" in caplog.messages)
    running.cancel()


async def test_a_store_that_plays_but_cannot_be_scanned_is_an_error_too(clock, monkeypatch, caplog):
    monkeypatch.setattr(daily, "POLL_SECONDS", 0)
    logging.root.addHandler(caplog.handler)
    with RedisServer() as server:
        server.call("ACL", "SETUSER", "default", "-scan")
        async with connect(server.url) as client:
            running = asyncio.create_task(backups_of(client, clock).run())
            await until(lambda: "The daily backup failed" in caplog.messages)
            running.cancel()


def test_each_store_has_a_name_of_its_own_that_holds_no_password():
    same = ["redis://h", "redis://:hunter2@h:6379/0", "valkey://u:hunter2@H?db=0"]
    others = ["redis://h/1", "redis://h?db=2", "redis://h:1", "unix:///s?db=1", "unix:///s?db=2"]
    others += ["redis://:hunter2/hunter2@g", f"redis://{'h.' * 60}a", f"redis://{'h.' * 60}b"]
    names = [BackupFolder(Settings(redis_url=url)).store for url in same + others]
    assert (len(set(names[:3])), len(set(names))) == (1, 1 + len(others))
    assert "hunter2" not in "".join(names)
