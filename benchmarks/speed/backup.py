"""A backup, a restore and an audit of a large server, while people play on it and on another."""

import asyncio
import os
import tempfile
import time
from pathlib import Path

import psutil

from adapters.redis.client.connection import connect
from adapters.redis.store import RedisStore
from benchmarks.speed.population import move, populate
from benchmarks.speed.report import ms, p99, spread
from core.game.rules import Rules
from core.house.house import House
from core.house.model.place import Place, Server
from core.house.store.errors import ServerPaused
from tests.fakes.redis import DURABLE, RedisServer
from tests.program import UPCARD

LARGE, OTHER = Server("discord", "1"), Server("discord", "2")
CROWDS = {"wallets, each with a round": (100_000, 1), "regulars with full ledgers": (1500, 400)}
"""How many people, and how many rounds each has played."""
MOVES_PER_SECOND = 50


async def measure(report, size):
    for name, (people, rounds) in CROWDS.items():
        with RedisServer(**DURABLE) as redis, tempfile.TemporaryDirectory() as folder:
            async with connect(redis.url, timeout_seconds=60) as client:
                house = House(RedisStore(client), time.time)
                await house.solutions.solve(Rules())
                ids = (str(10**18 + number) for number in range(round(people * size)))
                await populate(house, client, LARGE, ids, rounds)
                report.figure(f"{round(people * size):,} {name}", f"{redis.call('DBSIZE'):,} keys")
                await _measure(report, house, redis, Path(folder, "backup"))


async def _measure(report, house, redis, file):
    waits, pauses = [], []
    async with asyncio.TaskGroup() as group:
        players = [
            group.create_task(_keep_playing(house, OTHER, waits, [])),
            group.create_task(_keep_playing(house, LARGE, [], pauses)),
        ]
        await _time(report, redis, file.parent, "backup", file)
        for player in players:
            player.cancel()
    report.figure("  The file", f"{file.stat().st_size / 1e6:.1f} MB")
    paused = f"{pauses[-1] - pauses[0] + 1:.0f} s" if pauses else "under a second"
    report.figure("  Its own server was paused for", paused)
    report.target("  A move on another server", spread(waits), "p99 100 ms", p99(waits) < 0.1)
    await asyncio.sleep(1)
    await _time(report, redis, file.parent, "restore", file, "--overwrite")
    await _time(report, redis, file.parent, "audit")


async def _time(report, redis, folder, *command):
    redis.call("CONFIG", "SET", "slowlog-log-slower-than", 1000, "slowlog-max-len", 100_000)
    redis.call("SLOWLOG", "RESET")
    started, megabytes = time.monotonic(), 0
    process = await asyncio.create_subprocess_exec(
        *UPCARD,
        *command,
        cwd=folder,
        env={
            "PYTHONPATH": os.fspath(Path(__file__).parents[2]),
            "REDIS_URL": redis.url,
            "UPCARD_DATA_DIR": os.fspath(folder),
        },
        stdout=asyncio.subprocess.DEVNULL,
    )
    watched, ended = psutil.Process(process.pid), asyncio.create_task(process.wait())
    while not ended.done():
        megabytes = max(megabytes, watched.memory_info().rss / 1e6 if watched.is_running() else 0)
        await asyncio.wait([ended], timeout=0.2)
    assert process.returncode == 0, f"{command[0]} failed"
    slowest = max((entry[2] for entry in redis.call("SLOWLOG", "GET", -1)), default=1000) / 1e6
    figures = (
        f"{time.monotonic() - started:.0f} s, {megabytes:.0f} MB; slowest command {ms(slowest)}"
    )
    report.target(f"  {command[0]}", figures, "100 ms", slowest < 0.1)


async def _keep_playing(house, server, waits, pauses):
    while True:
        started = time.monotonic()
        try:
            await move(house, Place(server, "lobby"), "player")
            waits.append(time.monotonic() - started)
        except ServerPaused:
            pauses.append(time.monotonic())
        await asyncio.sleep(1 / MOVES_PER_SECOND)
