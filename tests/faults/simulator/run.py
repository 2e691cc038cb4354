"""One run: storms of play and faults, each followed by a calm in which all must come right."""

import asyncio
import logging
import secrets
from collections import Counter
from contextlib import ExitStack, closing
from typing import NamedTuple
from unittest.mock import patch

from redis import RedisCluster

from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from core.chat.table import sweeper
from core.game.state import IDLE_SECONDS
from core.house.house import House
from core.house.place import Place, Server, TableRef
from core.house.store import queues
from core.house.store.protocol import UnreadableTable
from tests.faults.simulator import checks
from tests.faults.simulator.bots import Bot
from tests.faults.simulator.chaos import Chaos, Process
from tests.faults.simulator.crowd import Crowd
from tests.faults.simulator.loop import VirtualLoop
from tests.faults.simulator.platform import ADMIN, Channel, Voice
from tests.faults.simulator.wire import RealRedis, Wire
from tests.faults.simulator.witness import Witness

CALM_SECONDS = 40
"""For the last request to land and be drawn over, on clocks that disagree."""
_LONGEST_ROUND_SECONDS = 1800
_LAST_FAULT_SECONDS = 10
_QUIET_SWEEP_SECONDS = 2
_BUCKETS = 4
"""Enough to reach each of three nodes. Sweeping all 64 would be most of the work."""
_DAMAGE = (("state", '{"rules": {'), ("state", b"\xff\xfe"), ("version", "?"), ("posted", "7"))


class Report(NamedTuple):
    counts: Counter
    faults: Counter
    crashes: Counter
    history: str
    """A hash of every commit, in order."""


class Broken(AssertionError): ...


def simulate(url, seed, storms, actions_per_storm=500, cut=""):
    """Empties the Redis at `url`. Raises `Broken`, which names the seed."""
    chaos, witness = Chaos(seed), Witness()
    with ExitStack() as stack:
        redis = stack.enter_context(closing(RealRedis(url, witness, cut)))
        if isinstance(redis.client, RedisCluster):
            stack.enter_context(patch("adapters.redis.client.caller.RedisCluster", Wire))
        run = Run(redis, chaos, witness)
        stack.enter_context(patch.object(secrets, "token_hex", lambda n: chaos.randbytes(n).hex()))
        for module in ("layout.keys", "layout.tables", "layout.servers", "store"):
            stack.enter_context(patch(f"adapters.redis.{module}.BUCKETS", _BUCKETS))
        stack.enter_context(patch.object(queues, "random", chaos))
        stack.enter_context(patch.object(logging.getLogger("core"), "handlers", [run.log]))
        stack.enter_context(patch.object(logging.getLogger("core"), "propagate", False))
        try:
            with asyncio.Runner(loop_factory=VirtualLoop) as runner:
                runner.run(run.play(storms, actions_per_storm))
        except Exception as error:
            raise Broken(f"seed {seed}, {storms} storms: {error}") from error
    run.counts.update(commits=len(witness.requests), rounds=len(witness.dealt))
    run.counts["tables set aside"] = len(witness.set_aside)
    return Report(run.counts, chaos.injected, chaos.crashes, witness.history.hexdigest())


class Log(logging.Handler):
    def __init__(self, witness):
        super().__init__()
        self.set_aside = 0
        self._witness = witness

    def emit(self, record):
        self.set_aside += "set aside" in record.msg
        if record.exc_info:
            self._witness.problems.append(self.format(record))


class Run:
    def __init__(self, redis, chaos, witness):
        self.counts = Counter()
        self.log = Log(witness)
        self._redis, self._chaos, self._witness = redis, chaos, witness
        self._servers = [Server(Voice.name, f"s{number}") for number in range(chaos.randint(2, 3))]
        keys_count = chaos.random() < 0.5
        places = [Place(server, f"c{number}") for server in self._servers for number in range(3)]
        self._channels = {place: Channel(place, keys_count) for place in places}
        self._crowd = Crowd(chaos, list(self._channels.values()))
        self._deliveries = set()
        witness.was_shown = lambda place, number: self._channels[place].has_shown(number)
        calm = Chaos(0)
        self._inspector = House(RedisStore(Wire(redis, calm, Process(calm, None))), lambda: 0)

    async def play(self, storms, actions_per_storm):
        chaos, servers = self._chaos, self._servers
        self._loop = asyncio.get_running_loop()
        self._loop.set_exception_handler(lambda _, what: self._witness.problems.append(str(what)))
        shares = chaos.choice(([servers] * 2, [servers] * 3, [servers[::2], servers[1::2]]))
        parts = self._channels, self._redis, chaos, self._witness
        self._bots = [Bot(share, *parts) for share in shares]
        for channel in list(self._channels.values())[::3]:
            await self._deliver(self._crowd.deed(channel, ADMIN, "admin set bet_seconds 5"), 0)
        for _ in range(storms):
            await self._storm(actions_per_storm)
            await self._calm()
            await self._check_messages()
            await self._check(checks.books(self._inspector, self._witness, self._servers))
        await self._leave_to_timers()
        await self._check_messages()
        unhurt = [task for task in self._witness.set_aside if task and task not in chaos.hurt]
        self._witness.expect(self.log.set_aside >= len(unhurt), "a table was set aside unlogged")
        await self._check(checks.audit(self._inspector))
        await self._check(checks.rounds(self._inspector, self._witness))

    async def _storm(self, actions):
        chaos, gap = self._chaos, self._chaos.choice((0.03, 0.06, 0.15))
        enough = self.counts["actions"] + actions
        chaos.storm()
        while self.counts["actions"] < enough:
            await chaos.travel(gap)
            assert not self._witness.problems, self._witness.problems[0]
            self._upset_store()
            self._upset_chat(chaos.choice(list(self._channels.values())))
            for deed in self._crowd.next_deeds():
                self._send(deed)
        chaos.calm()

    async def _calm(self):
        await asyncio.sleep(_LAST_FAULT_SECONDS)
        for channel in self._channels.values():
            try:
                await self._inspector.tables.look(TableRef(channel.place))
            except UnreadableTable:  # An idle one is found by its next visitor.
                self._send(self._crowd.deed(channel, ADMIN, "admin kick @p1"))
        with patch.object(sweeper, "SWEEP_SECONDS", _QUIET_SWEEP_SECONDS):
            await asyncio.sleep(CALM_SECONDS - _LAST_FAULT_SECONDS)

    def _send(self, deed):
        chaos = self._chaos
        delays = [chaos.uniform(0, 3) if chaos.strikes("delayed interaction") else 0]
        if chaos.strikes("duplicated interaction"):
            delays.append(chaos.choice((0, 0.01, 1, 5)))
        self.counts["actions"] += 1
        for seconds in delays:
            self._deliveries.add(task := asyncio.create_task(self._deliver(deed, seconds)))
            task.add_done_callback(self._deliveries.discard)

    async def _deliver(self, deed, seconds):
        if seconds:
            await asyncio.sleep(seconds)
        server = deed.channel.place.server
        while not (bots := [bot for bot in self._bots if bot.is_up and server in bot.servers]):
            await self._chaos.travel(1)
        delivery = await self._chaos.choice(bots).serve(deed)
        self._witness.expect(delivery.was_finished, f"{deed.id} was not answered")
        if deed.must_commit and not delivery.refusal:
            is_kept = (server, deed.id) in self._witness.requests
            self._witness.expect(is_kept, f"{deed.line or deed.control} was accepted, but not kept")
        if follow_up := self._crowd.follow_up(deed, delivery.shown):
            self._send(follow_up)

    def _upset_store(self):
        chaos, redis, later = self._chaos, self._redis, self._loop.call_later
        if chaos.strikes("flushed script cache"):
            redis.client.script_flush()
        if chaos.strikes("Redis out of memory"):
            redis.set_full(True)
            later(chaos.uniform(0, 2), redis.set_full, False)
        if chaos.strikes("Redis away"):
            redis.is_away = True
            later(chaos.uniform(0, 2), setattr, redis, "is_away", False)
        places = [place for place, state in self._witness.states.items() if not state.is_closed]
        if places and not redis.is_full and chaos.strikes("damaged table"):
            place = chaos.choice(places)
            key = keys_of(place.server).of("table", place.channel)
            redis.client.hset(key, *chaos.choice(_DAMAGE))
        if chaos.strikes("clock jump"):
            chaos.choice(self._bots).set_clock()

    def _upset_chat(self, channel):
        chaos = self._chaos
        if (post := next(channel.tables(), None)) and chaos.strikes("deleted message"):
            post.deleted_by = "moderator"
        if channel.is_barred:
            return
        if chaos.strikes("lost permissions"):
            channel.is_barred = True
            self._loop.call_later(chaos.uniform(1, 10), setattr, channel, "is_barred", False)
        elif channel.place.channel != "c0" and chaos.strikes("deleted channel"):
            channel.is_barred = True
            self._replace(channel)

    def _replace(self, deleted):
        """People move on to a new channel, and leave their hands behind."""
        place = deleted.place._replace(channel=f"c{len(self._channels)}")
        self._channels[place] = Channel(place, deleted.keys_count)
        self._crowd.move(deleted, self._channels[place])

    async def _leave_to_timers(self):
        """With nobody left to click, every round must end, and then every table close."""
        states = self._witness.states
        with patch.object(sweeper, "SWEEP_SECONDS", _QUIET_SWEEP_SECONDS):
            for _ in range(0, _LONGEST_ROUND_SECONDS, 10):
                if all(state.deadline is None for state in states.values()):
                    break
                await asyncio.sleep(10)
            self._loop.skip(IDLE_SECONDS)
            await asyncio.sleep(CALM_SECONDS)
        for place, state in states.items():
            self._witness.expect(state.is_closed, f"the table in {place} is stuck")
        timers = await self._inspector.store.count_open_tables(Voice.name)
        self._witness.expect(not timers, f"{timers} timers are left")
        self._witness.expect(not self._deliveries, "an interaction never ended")

    async def _check_messages(self):
        for place, channel in list(self._channels.items()):
            # A timer may have fired this instant, so a fault counts only if it lasts.
            if (problem := await self._message_problem(channel)) is not None:
                await asyncio.sleep(2)
                is_passing = problem != await self._message_problem(channel)
                self._witness.expect(is_passing, f"the table in {place} {problem}")

    async def _message_problem(self, channel):
        table = await self._inspector.tables.look(TableRef(channel.place))
        problem = table and checks.message_problem(channel, table, self._chaos.hurt)
        return f"{problem} at version {table.version}" if problem else None

    async def _check(self, problems):
        found = self._witness.problems + [problem async for problem in problems]
        assert not found, "\n".join(found[:5])
