"""The leaderboard and stats on a server with 10,000 wallets and on one with 100,000."""

from collections import Counter
from random import Random

from adapters.redis.layout.keys import HOUSE, WALLET, Keys
from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables
from benchmarks.speed.errands import ask
from benchmarks.speed.report import ms
from benchmarks.speed.stage import staged
from core.house.model.place import Server

WALLETS = {"small": 10_000, "large": 100_000}
PLAYERS = 40
TURNS = 4
ASKS_A_TURN = {"leaderboard": 400, "stats": 10}


async def measure(report, size):
    chat = Discord()
    chat.server_of = lambda number: list(WALLETS)[number % 2]
    async with staged(chat) as stage:
        tables = await open_tables(chat, 2 * PLAYERS)
        for table in tables:
            await table.play_round()
        for server, count in WALLETS.items():
            _add_wallets(stage, server, count - PLAYERS)
        await ask(chat, tables[0].people[0], "stats", *tables[0].where)
        for command, asks in ASKS_A_TURN.items():
            small, large = await _costs(stage, tables, command, max(1, round(asks * size)))
            figures = f"{ms(small)} and {ms(large)}, {large / small - 1:+.1%}"
            name = f"CPU of the bot and Redis for {command}"
            report.target(name, figures, "within 10%", large <= 1.1 * small)


async def _costs(stage, tables, command, asks):
    seconds = Counter()
    for _ in range(TURNS):
        for server in WALLETS:
            own = [table for table in tables if table.where[1] == server]
            started = stage.cpu_seconds() + stage.redis_cpu_seconds()
            for number in range(asks):
                table = own[number % PLAYERS]
                reply = await ask(stage.chat, table.people[0], command, *table.where)
                assert reply.body["embeds"], reply.body  # A refusal is plain content.
            seconds[server] += stage.cpu_seconds() + stage.redis_cpu_seconds() - started
    return [seconds[server] / (TURNS * asks) for server in WALLETS]


def _add_wallets(stage, server, count):
    """Straight into the two keys that these commands share with everyone on the server."""
    keys = Keys(Server("discord", stage.chat.fake.directory.id("server", server)))
    random = Random(0)
    chips = {str(10**18 + number): random.randrange(5000) for number in range(count)}
    accounts = [part for person in chips for part in (WALLET + person, chips[person])]
    ranks = [part for person in chips for part in (chips[person], person)]
    stage.redis.call("HSET", keys.balances, *accounts)
    stage.redis.call("HINCRBY", keys.balances, HOUSE, -sum(chips.values()))
    stage.redis.call("ZADD", keys.of("board", "richest"), *ranks)
