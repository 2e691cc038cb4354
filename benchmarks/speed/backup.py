"""A backup, a restore and an audit of a large server, while people play on it and on another."""

import asyncio
import os
import tempfile
import time
from itertools import count
from pathlib import Path

import psutil

from adapters.redis.client.connection import connect
from adapters.redis.layout.keys import HOUSE, WALLET, keys_of
from adapters.redis.store import RedisStore
from benchmarks.speed.report import ms, p99, spread
from core.game.actions import Deal, PlaceBet, Play
from core.game.bets import Amounts
from core.game.moves import Move
from core.game.rules import Rules
from core.house.house import House
from core.house.model.place import Place, Server, TableRef
from core.house.store import stored
from core.house.store.errors import ServerPaused
from core.house.store.request import Request
from tests.fakes.redis import DURABLE, RedisServer
from tests.program import UPCARD

LARGE, OTHER = Server("discord", "1"), Server("discord", "2")
CROWDS = {"wallets, each with a round": (100_000, 1), "regulars with full ledgers": (1500, 400)}
"""How many people, and how many rounds each has played."""
MOVES_PER_SECOND = 50
REQUESTS = map(str, count())


async def measure(report, size):
    for name, (people, rounds) in CROWDS.items():
        with RedisServer(**DURABLE) as redis, tempfile.TemporaryDirectory() as folder:
            async with connect(redis.url, timeout_seconds=60) as client:
                house = House(RedisStore(client), time.time)
                await house.solutions.solve(Rules())
                await _populate(house, client, round(people * size), rounds)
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
            await _move(house, Place(server, "lobby"), "player")
            waits.append(time.monotonic() - started)
        except ServerPaused:
            pauses.append(time.monotonic())
        await asyncio.sleep(1 / MOVES_PER_SECOND)


async def _move(house, place, person):
    """Whether it ended a round."""
    table = await house.tables.look(TableRef(place))
    action = PlaceBet(person, Amounts("min"))
    if table and (round_ := table.view.round) and round_.phase != "over":
        action = Play(person, Move.DECLINE if round_.phase == "offers" else Move.STAND)
    elif (await house.context.person(place.server, person)).wallet in range(100):
        await house.wallets.adjust(Request(next(REQUESTS), place, "you"), "grant", person, 999, "")
    played = await house.tables.act(Request(next(REQUESTS), place, person), action)
    if isinstance(action, PlaceBet):  # With no chat, nothing shows the bet and then deals.
        played = await house.tables.act(Request.by_house(place), Deal(played.table.view.decision))
    return played.table.view.round.phase == "over"


async def _populate(house, client, people, rounds):
    """One person really plays, and the others are copies."""
    keys = keys_of(LARGE)
    while rounds:
        rounds -= await _move(house, Place(LARGE, "first"), "model")
    chips = (await house.context.person(LARGE, "model")).wallet
    for first in range(0, people, 500):
        batch = client.pipeline(transaction=False)
        for number in range(first, min(first + 500, people)):
            person = str(10**18 + number)
            batch.copy(*(keys.declared(stored.PROFILE.of(each)) for each in ("model", person)))
            for kind in ("ledger", "stats", "history"):
                batch.copy(keys.of(kind, "model"), keys.of(kind, person))
            batch.hset(keys.balances, WALLET + person, chips).hincrby(keys.balances, HOUSE, -chips)
            batch.zadd(keys.of("board", "richest"), {person: chips})
        await batch.execute()
