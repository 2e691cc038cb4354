"""A bot in this process, whose clock moves only when it is told to."""

from collections import Counter
from contextlib import asynccontextmanager
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from adapters.redis.client.connection import connect
from adapters.redis.store import RedisStore
from core.chat.chat import Chat
from core.chat.commands import COMMANDS
from core.game.rules import Rules
from core.game.shuffle import FairCards
from core.house.house import House
from core.house.model.place import Place, Server
from core.house.scheduling.scheduler import SWEEP_SECONDS
from tests.fakes.chance import ManualClock
from tests.fakes.discord.client import DiscordClient
from tests.fakes.discord.posted import controls_in
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.redis import RedisServer
from tests.fakes.slack import FakeSlack, Names, SlackClient
from tests.fakes.slack.screen import show


class SeededCards(FairCards):
    """The bets' ids differ from run to run, so they are kept out of the shuffle."""

    def shuffle(self, cards, seed, contribution, refill):
        return super().shuffle(cards, seed, "", refill)


class Post(NamedTuple):
    at: float
    is_ping: bool


class VirtualChat:
    """What both platforms share. `posts` and the requests are what the fake has seen."""

    answers = frozenset()
    """The routes that serve an interaction, and need no right to a channel."""

    def __init__(self, fake, client, house):
        self.fake, self.client, self.house, self.clock = fake, client, house, house.clock
        self.posts = []
        self.bot = None
        fake.clock = self.clock

    async def start(self):
        connection = self.connection()
        self.bot = Chat(self.house, connection)
        self.client.settled = self.bot.settled
        await connection.start(self.bot)

    def channel_requests(self):
        return Counter({r: n for r, n in self.fake.requests.items() if r not in self.answers})

    async def wait(self, seconds):
        """Let time pass, with a running bot's sweeps, but for those that would find nothing."""
        ends = self.clock.now + seconds
        await self._sweep(int(self.clock.now // SWEEP_SECONDS) + 1, int(ends // SWEEP_SECONDS))
        self.clock.now = ends

    async def _sweep(self, first, last):
        timers = self.house.store.timers
        if first > last or not await timers.due(self.name.lower(), last * SWEEP_SECONDS):
            return
        if first < last:
            await self._sweep(first, middle := (first + last) // 2)
            await self._sweep(middle + 1, last)
        else:
            self.clock.now = first * SWEEP_SECONDS
            await self.bot.scheduler.sweep()
            await self.bot.settled()


class VirtualDiscord(VirtualChat):
    name, Fake, Client = "Discord", FakeDiscord, DiscordClient
    answers = frozenset({"callback", "follow_up", "edit_original"})

    def connection(self):
        self.fake.on_draw = self._on_draw
        return self.fake.connection(COMMANDS)

    def place(self, channel):
        server = Server("discord", self.fake.directory.id("server", "home"))
        return Place(server, self.fake.channel(channel).id)

    def id_of(self, person):
        return self.fake.directory.id("person", person)

    def talk(self, channel):
        self.client.talk(channel)

    def _on_draw(self, posted):
        if len(self.posts) < self.fake.requests["post"]:  # Otherwise it is an edit.
            self.posts.append(Post(self.clock.now, is_ping=not controls_in(posted.body)))


class VirtualSlack(VirtualChat):
    name, Fake, Client = "Slack", FakeSlack, SlackClient
    answers = frozenset({"response_url", "users.info"})

    def connection(self):
        self.fake.on_post = self._on_post
        return self.fake.connection()

    def place(self, channel):
        return Place(Server("slack", self.fake.workspace().id), self.fake.channel(channel).id)

    def id_of(self, person):
        return Names.id("U", person)

    def talk(self, channel):
        """Slack tells the bot nothing of it."""

    def _on_post(self, channel, posted):
        self.posts.append(Post(self.clock.now, is_ping=not show(posted.payload).buttons))


@asynccontextmanager
async def in_virtual_time(platform):
    """Each has a Redis to itself, and the same shoes. Leaving fails if a chip has gone astray."""
    # A person's rate limit runs in real time, which these people far outpace.
    with RedisServer() as server, patch("core.chat.dispatch.rate_limit.BURST", 10**9):
        async with connect(server.url) as redis, platform.Fake() as fake:
            house = House(RedisStore(redis), ManualClock(), SeededCards(Random(0).randbytes))
            await house.solutions.solve(Rules())
            chat = platform(fake, platform.Client(fake), house)
            await chat.start()
            await chat.client.type("you", "help")  # By its answer, the bot's start is over.
            fake.requests.clear()
            yield chat
            await house.settled()
            assert not [found for each in await house.audit.run() for found in each.discrepancies]
