"""What a move within a round, and a lone player's clicked bet, ask of Redis and of Discord.

Each has one table, and it is never kept waiting. Any other would be pinged by its timer meanwhile,
and those requests would pass for the click's.
"""

import asyncio
import time
from typing import NamedTuple

from redis.asyncio import Redis

from adapters.redis.client.executor import Script
from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables
from benchmarks.speed.errands import ask
from benchmarks.speed.stage import staged

CLICKS = 100
_QUIET_SECONDS = 0.1
_COMMIT = Script("commit").sha


class Cost(NamedTuple):
    calls_before_answer: int
    calls: int
    """Round trips to Redis, of which some are commits."""
    commits: int
    requests: int


async def measure(report, size):
    move = await _most(CLICKS * size, seats=2, are_bets=False)
    before = move.calls_before_answer
    report.target("A move, most Redis round trips before the answer", before, "2", before <= 2)
    report.figure("  Most Redis round trips in all", move.calls)
    report.target("  Most Discord requests", move.requests, "1", move.requests == 1)
    bet = await _most(CLICKS * size, seats=1, are_bets=True)
    report.target("A lone player's clicked bet, most commits", bet.commits, "1", bet.commits == 1)
    report.target("  Most Discord requests", bet.requests, "1", bet.requests == 1)
    report.target("  Most Redis round trips in all", bet.calls, "at most 3", bet.calls <= 3)


async def _most(clicks, seats, are_bets):
    """The highest of each cost, over that many bets or moves that do not end their round."""
    costs = []
    async with staged(Discord()) as stage, Redis.from_url(stage.redis.url) as redis:
        (table,) = await open_tables(stage.chat, 1, seats)
        await ask(stage.chat, "you", "rules", *table.where)  # Solves them, so no grading is late.
        async with redis.monitor() as monitor:
            while len(costs) < clicks:
                is_bet = table.is_betting
                cost = await _count(stage, monitor, table)
                if is_bet == are_bets and not table.is_betting:
                    costs.append(cost)
    return Cost(*map(max, zip(*costs, strict=True)))


async def _count(stage, monitor, table):
    """A click and all that follows it, so that nothing is left over for the next."""
    fake = stage.chat.fake
    server_id = fake.directory.id("server", table.where[1])
    requests, clicked_at = fake.requests.total(), time.time()
    await table.click()
    answered_at = time.time() - (time.monotonic() - fake.last_heard)
    await _until_quiet(fake)
    stage.redis.call("ECHO", "over")
    times, commits = [], 0
    while (heard := await monitor.next_command())["command"] != "ECHO over":
        is_its_own = heard["client_type"] != "lua" and server_id in heard["command"]
        if is_its_own and heard["time"] > clicked_at:
            times.append(heard["time"])
            commits += _COMMIT in heard["command"]
    before = sum(at < answered_at for at in times)
    return Cost(before, len(times), commits, fake.requests.total() - requests)


async def _until_quiet(fake):
    heard = None
    while heard != fake.requests.total():
        heard = fake.requests.total()
        await asyncio.sleep(_QUIET_SECONDS)
