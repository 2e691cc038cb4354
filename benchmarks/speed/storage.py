"""Redis's memory for each thing that it keeps, after real play."""

import asyncio
from collections import Counter

from redis import Redis

from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables
from benchmarks.speed.stage import staged

TABLES = 20
ROUNDS = 15


async def measure(report, size):
    chat, rounds = Discord(), round(ROUNDS * size)
    chat.server_of = lambda number: "home"
    async with staged(chat) as stage:
        tables = await open_tables(chat, TABLES)
        for table in tables * rounds:
            await table.play_round()
        await asyncio.sleep(1)
        used, keys = _usage(stage.redis.url)
    person = sum(used[kind] for kind in ("balances", "profile", "stats", "board"))
    report.figure("A wallet, with its profile, statistics and ranks", _bytes(person / TABLES))
    report.figure("An open table", _bytes((used["table"] + used["tables"]) / TABLES))
    report.figure("A stored round", _bytes(used["round"] / keys["round"]))
    lines = (used["ledger"] + used["history"]) / keys["round"]
    report.figure("A round's lines in a player's ledger and history", _bytes(lines))
    report.figure("A request's id", _bytes(used["request"] / keys["request"]))
    report.figure("Commits a round", f"{(keys['request'] - TABLES) / keys['round']:.2f}")


def _usage(url):
    """Bytes and keys, by kind."""
    used, keys = Counter(), Counter()
    with Redis.from_url(url, decode_responses=True) as redis:
        for key in set(redis.scan_iter("*:server:*", count=1000)):
            kind = key.split(":")[5]
            used[kind] += redis.memory_usage(key, samples=0)
            keys[kind] += 1
    return used, keys


def _bytes(count):
    return f"{count:,.0f} bytes"
