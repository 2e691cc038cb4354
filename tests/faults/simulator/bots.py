"""The bot's instances. One that dies is started again."""

import asyncio
from contextvars import Context

from adapters.redis.store import RedisStore
from core.chat.chat import Chat
from core.game.shuffle import FairCards
from core.house.house import House
from tests.faults.simulator.chaos import Process
from tests.faults.simulator.platform import SERVING, Delivery, Voice
from tests.faults.simulator.wire import Wire

EPOCH = 1_800_000_000
MOST_SKEW_SECONDS = 3
CHEAP_EDIT_SECONDS = 200
"""Far less than Discord's, so that messages grow old within a run."""


class Bot:
    def __init__(self, servers, channels, guilds, redis, chaos, witness, onlooker):
        self.servers = servers
        self._guilds = guilds
        self._channels = channels
        self._redis = redis
        self._chaos = chaos
        self._witness = witness
        self._onlooker = onlooker
        self._loop = asyncio.get_running_loop()
        self.set_clock()
        self._start()

    def set_clock(self):
        self._skew = self._chaos.uniform(-MOST_SKEW_SECONDS, MOST_SKEW_SECONDS)

    def clock(self):
        return EPOCH + self._loop.time() + self._skew

    @property
    def is_up(self):
        return not self._process.is_dead

    async def serve(self, deed, age):
        is_expired = self._chaos.strikes("expired token")
        delivery = Delivery(deed, self._voice, is_expired, self._onlooker.replied, age)
        SERVING.set(delivery)
        if deed.line:
            line = deed.line.removeprefix("admin ")
            await self._chat.on_text(delivery, line, admin=line != deed.line)
        else:
            await self._chat.on_control(delivery, deed.control, deed.values)
        return delivery

    def _start(self):
        chaos = self._chaos
        self._process = Process(chaos, self._die)
        store = RedisStore(Wire(self._redis, chaos, self._process))
        house = House(store, self.clock, FairCards(chaos.randbytes))
        house.worker.run = self._work
        self._witness.watch(house)
        self._voice = Voice(self._channels, self.servers, chaos, self._process, self._guilds)
        if next(iter(self._channels.values())).keys_count:
            self._voice.cheap_edit_seconds = CHEAP_EDIT_SECONDS
        else:
            self._voice.posts_no_names = True
        self._chat = Chat(house, self._voice)
        self._onlooker.watch(house, self._voice, self._chat.live.tables)
        self._onlooker.watch_tournaments(house.live_tournaments)
        self._sweeping = self._loop.create_task(self._chat.run())

    def _die(self):
        self._sweeping.cancel()
        self._loop.call_later(self._chaos.uniform(0.1, 3), self._start, context=Context())

    def _work(self, work, person):
        """In place of a thread, which would keep real time."""
        job = self._loop.create_future()
        self._loop.call_later(self._chaos.uniform(0, 1), job.set_result, work())
        return job
