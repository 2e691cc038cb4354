"""`kill -9`s of real bots and of Redis, in mid-play. Usage: python -m benchmarks.kills --help"""

import asyncio
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from functools import partial
from random import Random

import click

from adapters.redis.client.connection import connect
from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from benchmarks.faults import show
from core.house.house import House
from core.house.store import stored
from core.house.store.request import Request
from tests.fakes.client import until
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.redis import DURABLE, RedisServer
from tests.fakes.slack import FakeSlack
from tests.faults.processes import checks, noise, tournaments
from tests.faults.processes.ending import CALM_SECONDS, Ending
from tests.faults.processes.fleet import Supervised, upcard
from tests.faults.processes.resets import TRIALS, Resets
from tests.faults.processes.rooms import DiscordRoom, SlackRoom
from tests.faults.processes.tournaments import Contestants
from tests.faults.processes.visitors import Guests, Regulars, Soloists

STARTING_CHIPS = 1_000_000
SHARDS = SOCKETS = 2
VISITS_A_SECOND = 9
MUST_OCCUR = (
    *("turns rounds", "together rounds", "solo rounds", "double clicks"),
    *("turns shoes replayed", "together shoes replayed", "solo shoes replayed"),
    *("places on a waiting list", "turned away by a full list", "waiters pinged", "reposts"),
    *("tournaments paid after a qualifier", "tournaments paid with no qualifier"),
    *("tournaments cancelled and refunded", "tournaments that met a kill"),
    *("resets cut short by a SIGKILL", "resets cut short by a SIGTERM"),
    "gifts refused during a reset",
)


@click.command()
@click.option("--kills", default=200, help="At random moments. Those in resets come on top.")
@click.option("--resets", default=len(TRIALS), help="At least 2, with a SIGKILL or SIGTERM each.")
@click.option("--wallets", default=20_000, help="On the server that is reset.")
@click.option("--minutes", default=float("inf"), help="Stop killing after this long.")
@click.option("--seed", default=0, help="For the choices. The timing is real, so no run repeats.")
def main(kills, resets, wallets, minutes, seed):
    started, run = time.monotonic(), Run(Random(seed), wallets)
    problems = asyncio.run(run.play(kills, resets, started + 60 * minutes))
    show("In all", run.counts)
    print("", *problems, sep="\n")
    print(f"{len(problems)} problems, in {time.monotonic() - started:,.0f} s.")
    sys.exit(bool(problems))


class Run:
    def __init__(self, random, wallets):
        self.counts = Counter()
        self._random = random
        self._wallets = wallets
        self._killed_at = []

    async def play(self, kills, resets, ends_at):
        async with AsyncExitStack() as stack:
            await self._open(stack)
            playing = asyncio.create_task(self._keep_playing())
            contests = [
                asyncio.create_task(each.keep_playing(self._random)) for each in self._hosts
            ]
            await asyncio.sleep(3)
            await self._kill_and_reset(kills, resets, ends_at)
            await self._play_on()
            _stop(playing)
            ends = await asyncio.gather(*(each.finish(self._house) for each in self._hosts))
            _stop(*contests)
            problems = [*filter(None, ends), *await self._check()]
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
        by_shard = {_shard_of(discord.directory.id("server", n)): n for n in names}
        self._visitors, self._hosts = [Regulars(SlackRoom(slack, "e", "home"), "turns")], []
        for room in (
            *(partial(DiscordRoom, discord, server=server) for server in by_shard.values()),
            partial(SlackRoom, slack, server="home"),
        ):
            self._visitors += [Regulars(room("a"), "turns"), Regulars(room("b"), "together")]
            self._visitors += [Soloists(room("c")), Guests(room("d"))]
            self._hosts.append(Contestants(room("t"), first_plan=len(self._hosts)))
        large = DiscordRoom(discord, "r", "large")
        self._resets = Resets(self._house, large, self._wallets, self.counts)
        self._rooms = [each.room for each in self._visitors]
        hosted = [each.room for each in self._hosts]
        rooms = {room.place.channel: room for room in (*self._rooms, *hosted, large)}

        def keep(channel, posted):
            rooms[channel.id].keep(posted)

        discord.on_draw = lambda posted: keep(posted.channel, posted)
        slack.on_post = slack.on_rewrite = keep
        await self._resets.import_wallets(self._random)
        for visitors in (*self._visitors, *self._hosts):
            room = visitors.room
            request, config = Request(room.place.channel, room.place), self._house.config
            rules = {"turn_seconds": 8, "bet_seconds": 5} | visitors.rules
            await config.change_rules(request, "channel", rules)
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
            self._random.choice(self._visitors).visit(self._random)
            await asyncio.sleep(self._random.expovariate(VISITS_A_SECOND))

    async def _kill_and_reset(self, kills, resets, ends_at):
        """The resets are spread evenly among the kills. All take place, however few those are."""
        done = 0
        while done < kills and time.monotonic() < ends_at:
            done += await self._kill_some(kills - done)
            print(f"{done} kills so far", flush=True)
            await self._reset_until(resets * done // kills)
        await self._reset_until(resets)

    async def _reset_until(self, total):
        resets = self._resets
        bot = self._bots[_shard_of(resets.room.place.server.id)]
        while resets.tried < total:
            self._killed_at.append(await resets.try_next(bot, self._random))
            await self._all_ready()
            print(f"{resets.tried} resets so far", flush=True)

    async def _kill_some(self, most):
        """Redis first, since a bot cannot start without it. Gives the number of kills."""
        random = self._random
        victims = [self._redis] * random.randint(3, 6)
        victims += random.sample(self._bots, random.randint(2, len(self._bots)))
        for victim in victims[-most:]:
            await asyncio.sleep(random.uniform(0.3, 1.5))
            await self._maybe_drop()
            for visitors in self._visitors:  # A flurry, so that there is work to cut short.
                visitors.visit(random)
            await asyncio.sleep(random.uniform(0, 0.1))
            victim.kill()
            self._killed_at.append(time.monotonic())
            self.counts["kills of Redis" if victim is self._redis else "kills of bots"] += 1
            if victim is self._redis:
                await asyncio.sleep(random.uniform(0, 1))
                self.counts["commits cut short"] += await asyncio.to_thread(self._redis.repair)
                await asyncio.to_thread(self._redis.start)
        await self._all_ready()
        return len(victims[-most:])

    async def _maybe_drop(self):
        if (roll := self._random.random()) < 0.15:
            self.counts["dropped Socket Mode connections"] += bool(self._slack.sockets)
            self._slack.sockets.drop(1)
        elif roll < 0.3:
            shard, gateway = self._random.randrange(SHARDS), self._discord.gateway
            if (session := gateway.sessions.get(shard)) and session.socket is not None:
                self.counts["dropped gateway connections"] += 1
                await gateway.drop(shard=shard, resumable=roll < 0.27)

    async def _play_on(self):
        """A short run must still last until its tables may be posted anew."""
        for _ in range(CALM_SECONDS):
            if len({room.place.server.platform for room in self._rooms if noise.reposts(room)}) > 1:
                return
            await asyncio.sleep(1)

    async def _check(self):
        rooms, ending = self._rooms, Ending(self._house, self.counts)
        soloists = [each for each in self._visitors if isinstance(each, Soloists)]
        shared = [each.room for each in self._visitors if each not in soloists]
        problems = await asyncio.gather(*map(ending.come_to_rest, shared))
        failures = [line for bot in self._bots for line in bot.failed_redraws]
        for room in shared:
            problems += noise.early_reposts(room, failures, self.counts)
        problems += await asyncio.gather(*map(ending.close, shared))
        problems += await asyncio.gather(*map(ending.play_out, soloists))
        for room in shared:
            problems += noise.leftovers(room, self._killed_at, self.counts)
        for server in {room.place.server for room in rooms}:
            problems += await self._check_server(server)
        problems += [*self._resets.problems, *[each async for each in self._resets.check()]]
        problems += self._read_answers(self._resets.room)
        problems += [f"There were no {name}." for name in MUST_OCCUR if not self.counts[name]]
        if self.counts["kills of Redis"] and not self.counts["told that the store is away"]:
            problems.append("Nobody was told that the store was away.")
        audit = await upcard("audit", {"REDIS_URL": self._redis.url}, self._folder)
        print((await audit.communicate())[0].decode())
        if audit.returncode:
            problems.append("`upcard audit` failed.")
        return [problem for problem in problems if problem]

    async def _check_server(self, server):
        house, counts = self._house, self.counts
        pattern = keys_of(server).prefix + "round:*"
        names = [key.rpartition(":")[2] async for key in self._client.scan_iter(pattern)]
        found = await house.store.read(server, [stored.ROUND.of(name) for name in names])
        records = dict(zip(names, found, strict=True))
        counts["rounds"] += len(records)
        counts.update(f"{checks.kind_of(record)} rounds" for record in records.values())
        # A tournament's rounds move no wallet, and one that is cancelled may reveal no shoe.
        records = {name: it for name, it in records.items() if checks.kind_of(it) != "tournament"}
        (hosts,) = (each for each in self._hosts if each.room.place.server == server)
        problems = list(self._read_answers(hosts.room))
        readings = [
            checks.shoes(house, server, records, counts),
            checks.winnings(house, hosts.room, records, STARTING_CHIPS, hosts.people),
            tournaments.check(house, hosts, STARTING_CHIPS, self._killed_at, counts),
        ]
        for visitors in [each for each in self._visitors if each.room.place.server == server]:
            room = visitors.room
            problems += [*checks.cards(room.drawn, records), *self._read_answers(room)]
            if isinstance(visitors, Regulars):
                problems += checks.moves(room, records)
                problems += checks.double_clicks(room, records, counts)
                readings.append(checks.grants(house, room))
            elif isinstance(visitors, Soloists):
                problems += [*checks.cards(visitors.seen, records), *noise.silence(room)]
            else:
                problems += noise.pings(room, counts)
                readings.append(checks.waiters(house, room, counts))
        for reading in readings:
            problems += [problem async for problem in reading]
        return problems

    def _read_answers(self, room):
        for deed in room.deeds:
            told = room.told(deed)
            self.counts["actions"] += 1
            self.counts["told that the store is away"] += "can't reach the chips" in told
            self.counts["acknowledged grants"] += "now has" in told
            if "went wrong" in told:
                yield f"{deed.line}: {told}"


def _shard_of(server_id):
    return (int(server_id) >> 22) % SHARDS


def _stop(*tasks):
    """Cancels tasks that never end by themselves, and raises the error of one that has."""
    for task in tasks:
        if not task.cancel():
            task.result()


if __name__ == "__main__":
    main()
