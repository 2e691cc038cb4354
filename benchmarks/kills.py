"""`kill -9`s of real bots and of Redis, in mid-play. Usage: python -m benchmarks.kills --help"""

import asyncio
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from random import Random

import click

from adapters.redis.client.connection import connect
from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from benchmarks.faults import show
from core.house.house import House
from core.house.place import TableRef
from core.house.store.transactions import Request
from tests.fakes.client import until
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.redis import DURABLE, RedisServer
from tests.fakes.slack import FakeSlack
from tests.faults.processes import checks
from tests.faults.processes.fleet import Supervised, upcard
from tests.faults.processes.visitors import DiscordRoom, SlackRoom

STARTING_CHIPS = 1_000_000
SHARDS = SOCKETS = 2
CALM_SECONDS = 180


@click.command()
@click.option("--kills", default=200)
@click.option("--minutes", default=float("inf"), help="Stop killing after this long.")
@click.option("--seed", default=0, help="For the choices. The timing is real, so no run repeats.")
def main(kills, minutes, seed):
    started, run = time.monotonic(), Run(Random(seed))
    problems = asyncio.run(run.play(kills, started + 60 * minutes))
    show("In all", run.counts)
    print("", *problems, sep="\n")
    print(f"{len(problems)} problems, in {time.monotonic() - started:,.0f} s.")
    sys.exit(bool(problems))


class Run:
    def __init__(self, random):
        self.counts = Counter()
        self._random = random
        self._kills = 0

    async def play(self, kills, ends_at):
        async with AsyncExitStack() as stack:
            await self._open(stack)
            playing = asyncio.create_task(self._keep_playing())
            await asyncio.sleep(3)
            while (left := kills - self._kills) and time.monotonic() < ends_at:
                await self._kill_some(left)
                print(f"{self._kills} kills so far", flush=True)
            playing.cancel()
            problems = [problem async for problem in self._check()]
            problems += ["".join(lines[-40:]) for bot in self._bots for lines in bot.problems]
        return problems

    async def _open(self, stack):
        self._folder = stack.enter_context(tempfile.TemporaryDirectory())
        self._redis = stack.enter_context(RedisServer(**DURABLE))
        self._client = await stack.enter_async_context(connect(self._redis.url))
        self._house = House(RedisStore(self._client), time.time)
        self._discord = discord = await stack.enter_async_context(FakeDiscord())
        self._slack = slack = await stack.enter_async_context(FakeSlack())
        slack.allows_lateness = True
        names = [f"server{number}" for number in range(20)]
        by_shard = {(int(discord.directory.id("server", n)) >> 22) % SHARDS: n for n in names}
        self._rooms = [DiscordRoom(discord, c, s) for s in by_shard.values() for c in "ab"]
        self._rooms += [SlackRoom(slack, channel, "home") for channel in "abc"]
        rooms = {room.place.channel: room for room in self._rooms}

        def keep(channel, posted):
            rooms[channel.id].drawn.append(rooms[channel.id].read(posted))

        discord.on_draw = lambda posted: keep(posted.channel, posted)
        slack.on_post = slack.on_rewrite = keep
        for room in self._rooms:
            request, config = Request(room.place.channel, room.place), self._house.config
            await config.change_rules(request, "server", {"turn_seconds": 8, "bet_seconds": 5})
            await config.change_settings(request.part("2"), {"starting_chips": STARTING_CHIPS})
        sharded = discord.environment | {"DISCORD_SHARD_COUNT": str(SHARDS)}
        settings = [sharded | {"DISCORD_SHARD_IDS": str(shard)} for shard in range(SHARDS)]
        settings += [slack.environment()] * SOCKETS
        store = {"REDIS_URL": self._redis.url}
        self._bots = [Supervised(each | store, self._folder) for each in settings]
        for bot in self._bots:
            stack.push_async_callback(bot.stop)
        await self._all_ready()

    async def _all_ready(self):
        await until(lambda: all(bot.is_ready for bot in self._bots), CALM_SECONDS)

    async def _keep_playing(self):
        while True:
            self._random.choice(self._rooms).visit(self._random)
            await asyncio.sleep(self._random.expovariate(5))

    async def _kill_some(self, most):
        """Redis first, since a bot cannot start without it."""
        random = self._random
        victims = [self._redis] * random.randint(3, 6)
        victims += random.sample(self._bots, random.randint(2, len(self._bots)))
        for victim in victims[-most:]:
            await asyncio.sleep(random.uniform(0.3, 1.5))
            await self._maybe_drop()
            for room in self._rooms:  # A flurry, so that there is work to cut short.
                room.visit(random)
            await asyncio.sleep(random.uniform(0, 0.1))
            victim.kill()
            self._kills += 1
            self.counts["kills of Redis" if victim is self._redis else "kills of bots"] += 1
            if victim is self._redis:
                await asyncio.sleep(random.uniform(0, 1))
                self.counts["commits cut short"] += await asyncio.to_thread(self._redis.repair)
                await asyncio.to_thread(self._redis.start)
        await self._all_ready()

    async def _maybe_drop(self):
        if (roll := self._random.random()) < 0.15:
            self.counts["dropped Socket Mode connections"] += bool(self._slack.sockets)
            self._slack.sockets.drop(1)
        elif roll < 0.3:
            shard, gateway = self._random.randrange(SHARDS), self._discord.gateway
            if (session := gateway.sessions.get(shard)) and session.socket is not None:
                self.counts["dropped gateway connections"] += 1
                await gateway.drop(shard=shard, resumable=roll < 0.27)

    async def _check(self):
        for problem in filter(None, await asyncio.gather(*map(self._comes_to_rest, self._rooms))):
            yield problem
        for server, room in {room.place.server: room for room in self._rooms}.items():
            pattern = keys_of(server).prefix + "round:*"
            names = [key.rpartition(":")[2] async for key in self._client.scan_iter(pattern)]
            records = dict(zip(names, await self._house.books.rounds(server, names), strict=True))
            self.counts["rounds"] += len(records)
            async for problem in checks.winnings(self._house, room, records, STARTING_CHIPS):
                yield problem
            for each in [each for each in self._rooms if each.place.server == server]:
                for problem in [*checks.moves(each, records), *self._read_answers(each)]:
                    yield problem
                async for problem in checks.grants(self._house, each):
                    yield problem
        if self.counts["kills of Redis"] and not self.counts["told that the store is away"]:
            yield "Nobody was told that the store was away."
        audit = await upcard("audit", {"REDIS_URL": self._redis.url}, self._folder)
        print((await audit.communicate())[0].decode())
        if audit.returncode:
            yield "`upcard audit` failed."

    async def _comes_to_rest(self, room):
        """With nobody clicking, timers must end the round and leave its result on show."""
        for _ in range(CALM_SECONDS):
            table = await self._house.tables.look(TableRef(room.place))
            if table is None:
                return f"No table was ever opened in {room.place}."
            if table.view.deadline is None and checks.shows(room, table):
                below = [each for each in room.tables() if each.id > table.posted.message_id]
                self.counts["orphans left below a table"] += len(below)
                return None
            await asyncio.sleep(1)
        return f"A table is stuck or wrongly drawn.\n{table}\n{room.tables()[-1:]}"

    def _read_answers(self, room):
        for deed in room.deeds:
            told = room.told(deed)
            self.counts["actions"] += 1
            self.counts["told that the store is away"] += "can't reach the chips" in told
            self.counts["acknowledged grants"] += "now has" in told
            if "went wrong" in told:
                yield f"{deed.line}: {told}"


if __name__ == "__main__":
    main()
