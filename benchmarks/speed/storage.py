"""Redis's memory for each thing that it keeps, after real play, beside the last release's."""

import asyncio
from collections import Counter

from redis import Redis

from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables
from benchmarks.speed.errands import ask, solo_round
from benchmarks.speed.release import TODAY, released_source
from benchmarks.speed.stage import staged

TABLES = 20
ROUNDS = 15
ROUND, LINES = "A stored round", "A round's lines in a player's ledger and history"
SOLO_ROUND, SOLO_LINES = "A stored solo round, with its shoe's record", "A solo round's lines"
WALLET = "A wallet, with its profile, statistics and ranks"
TARGETS = {ROUND: 700, LINES: 260}
OTHER_RULES = {
    "five changed rules": (
        *("decks 8", "blackjack_pays 6:5", "surrender none", "max_bet 25000", "turn_seconds 45"),
    ),
    "Spanish 21": ("game spanish-21",),
    "Double Exposure": ("game double-exposure",),
    "Pontoon": ("game pontoon",),
}
KEPT_ROUNDS, WALLETS, ROUNDS_A_WALLET = 37e6, 2e6, 50
"""What docs/performance.md supposes of 100,000 servers."""


async def measure(report, size):
    rounds = round(ROUNDS * size)
    with released_source() as release:
        before = await _sizes(release, rounds)
    sizes = await _sizes(TODAY, rounds)
    for name, count in sizes.items():
        figures = f"{count:,.0f} bytes against {before[name]:,.0f}: {count / before[name]:.2f}×"
        if most := TARGETS.get(name):
            report.target(name, figures, f"{most} bytes", count <= most)
        else:
            report.figure(name, figures)
    for name, parts in ("at tables", (ROUND, LINES)), ("solo", (SOLO_ROUND, SOLO_LINES)):
        figures = f"{_gigabytes(sizes, *parts):.0f} GB against {_gigabytes(before, *parts):.0f}"
        report.figure(f"100,000 servers, if all play {name}", figures)


def _gigabytes(sizes, round_, lines):
    wallet = sizes[WALLET] + ROUNDS_A_WALLET * sizes[lines]
    return (KEPT_ROUNDS * sizes[round_] + WALLETS * wallet) / 1e9


async def _sizes(source, rounds):
    """Play on the bot of that source, and return the bytes of each thing by its name."""
    chat = Discord(id_digits=19)
    chat.server_of = lambda number: "home"
    async with staged(chat, source=source) as stage:
        tables = await open_tables(chat, TABLES)
        for table in tables * rounds:
            await table.play_round()
            await solo_round(chat, table.people[0], "lobby", "away")
        for number, (name, changes) in enumerate(OTHER_RULES.items()):
            chat.fake.admins.add(admin := f"admin{number}")
            for change in changes:
                await ask(chat, admin, f"admin set {change}", "lobby", name)
            for table in tables:
                await solo_round(chat, table.people[0], "lobby", name)
        await asyncio.sleep(1)
        sizes = _of_channels(*_usage(stage, "home")) | _of_solo(*_usage(stage, "away"))
        for name in OTHER_RULES:
            used, keys = _usage(stage, name)
            sizes[f"A stored round with {name}"] = used["round"] / keys["round"]
        return sizes


def _of_channels(used, keys):
    person = sum(used[kind] for kind in ("balances", "profile", "stats", "board"))
    return {
        WALLET: person / TABLES,
        "An open table": (used["table"] + used["tables"] + used["whereabouts"]) / TABLES,
        ROUND: used["round"] / keys["round"],
        LINES: (used["ledger"] + used["history"]) / keys["round"],
        "A request's id": used["request"] / keys["request"],
    }


def _of_solo(used, keys):
    return {
        "An open solo table": (used["table"] + used["tables"] + used["shoes"]) / TABLES,
        SOLO_ROUND: (used["round"] + used["shoe"]) / keys["round"],
        "A shoe's record": used["shoe"] / keys["shoe"],
        SOLO_LINES: (used["ledger"] + used["history"]) / keys["round"],
    }


def _usage(stage, server):
    """One server's bytes and keys, by kind."""
    used, keys = Counter(), Counter()
    server_id = stage.chat.fake.directory.id("server", server)
    with Redis.from_url(stage.redis.url, decode_responses=True) as redis:
        for key in set(redis.scan_iter(f"*:server:discord:{server_id}:*", count=1000)):
            kind = key.split(":")[5]
            used[kind] += redis.memory_usage(key, samples=0)
            keys[kind] += 1
    return used, keys
