"""Solo clicks at twice and at four times what one process can play.

The loop is open: 1,500 people on 100 servers take turns to press a button of the message that they
see, whether or not their last click was answered. The fake refuses a first answer after 3 s.
"""

import asyncio
import itertools
import time
from collections import deque
from random import Random
from typing import NamedTuple

import aiohttp
from redis import Redis

from adapters.redis.layout.keys import keys_of
from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import eight_at_a_time, no_collector
from benchmarks.speed.errands import ask
from benchmarks.speed.report import ms, spread
from benchmarks.speed.stage import staged
from core.house.model.place import Server
from tests.fakes.discord.client import CLICK
from tests.fakes.discord.posted import controls_in
from tests.fakes.discord.rest import DEADLINE_SECONDS
from tests.fakes.redis import free_port

PEOPLE, SERVERS = 1500, 100
SECONDS = 30
TARGETS = {2: 0.6, 4: 0.25}
"""For each multiple of the capacity that is offered, the share of it that must be played."""
_CAPACITY_SECONDS = 10
_CAPACITY_CLICKERS = 32
"""Enough people waiting at once to keep the bot busy, and too few for it to refuse any."""
_CALM_SECONDS = 6
_NORMAL_SECONDS = 0.25
"""The longest wait for an answer that counts as normal service."""
_STEP_SECONDS = 0.005
_REWRITE = 7
_TITLE_NEWS = "You have earned the title"
"""The one private reply to these clicks that is no refusal."""


class Person:
    def __init__(self, chat, number, server=""):
        self._chat, self._random = chat, Random(number)
        self.name, self.server = f"p{number}", server or f"s{number % SERVERS}"

    async def sit_down(self):
        self.message = await ask(self._chat, self.name, "solo", "lobby", self.server)

    def click(self):
        """Press the first bet, or else Hit, Stand or Decline."""
        message, fake = self.message, self._chat.fake
        fake.private[message.id] = message
        buttons = {each.get("label"): each["custom_id"] for each in controls_in(message.body)}
        move = "Hit" if self._random.random() < 0.35 else "Stand"
        control = buttons.get("Bet 10") or buttons.get("Decline") or buttons[move]
        data = {"component_type": 2, "custom_id": control}
        exchange = fake.interact(CLICK, data, self.name, message.channel, message)
        exchange.is_excused = True
        return exchange


class Click(NamedTuple):
    """What became of a click, once its deadline has passed."""

    id: str
    server: str
    sent_at: float
    response: int | None
    seconds: float | None
    was_refused: bool
    earned_a_title: bool

    @classmethod
    def of(cls, exchange):
        replies = [each.markdown for each in exchange.shown if each is not exchange.clicked]
        is_news = [_TITLE_NEWS in reply for reply in replies]
        answer = exchange.response, exchange.seconds_to_answer, not all(is_news), any(is_news)
        return cls(exchange.id, exchange.channel.server, exchange.sent_at, *answer)

    @property
    def has_failed(self):
        """True if the person saw no answer, or a refusal."""
        return self.response is None or self.was_refused


async def measure(report, size):
    chat = Discord(remember=30_000)
    chat.fake.received = deque(maxlen=1)
    port = free_port()
    async with staged(chat, settings={"UPCARD_HEALTH_PORT": str(port)}) as stage, no_collector():
        people = [Person(chat, number) for number in range(PEOPLE)]
        await eight_at_a_time(person.sit_down for person in people)
        await _capacity(people, 3)  # It warms the bot up, and solves the rules.
        cpu, started = stage.cpu_seconds(), time.monotonic()
        capacity = await _capacity(people, _CAPACITY_SECONDS * size)
        busy = (stage.cpu_seconds() - cpu) / (time.monotonic() - started)
        report.target(
            "Capacity",
            f"{capacity:.0f} clicks a second, on {busy:.0%} of a core",
            "the bot is the limit",
            busy > 0.9,
        )
        before = stage.megabytes()
        for times, share in TARGETS.items():
            storm = asyncio.create_task(
                _storm(people, times * capacity, SECONDS * size, capacity / 4)
            )
            health, memory = await _watch(stage, port, storm)
            clicks, calm = await storm
            name = f"At {times}×"
            _report_play(report, name, stage, clicks, capacity, SECONDS * size, share)
            answered = sum(click.response is not None for click in clicks) / len(clicks)
            if times == 2:
                report.target(f"{name}, answered", f"{answered:.2%}", "99%", answered >= 0.99)
            else:
                report.figure(f"{name}, answered", f"{answered:.2%}")
            growth, slowest, recovery = max(memory) - before, max(health), _recovery(calm)
            report.target(f"{name}, memory", f"{growth:+.0f} MB", "under 60 MB", growth < 60)
            report.target(f"{name}, slowest /healthz", ms(slowest), "1 s", slowest < 1)
            report.target(f"{name}, back to normal in", f"{recovery:.1f} s", "3 s", recovery < 3)
        await _flood(report, stage, people, capacity, SECONDS * size)
    lines = stage.log.splitlines()
    is_met = len(lines) == 1 and "overloaded" in stage.log
    report.target("The log", "\n".join(lines[:5]), "one line, overloaded", is_met)


async def _flood(report, stage, people, capacity, seconds):
    """One server offers twice the capacity, and all the others together a quarter of it."""
    loud = [Person(stage.chat, number, "loud") for number in range(PEOPLE)]
    await eight_at_a_time(person.sit_down for person in loud)
    turns = itertools.cycle(loud)
    mixed = [each for person in people for each in (person, *itertools.islice(turns, 8))]
    clicks, _ = await _storm(mixed, 2.25 * capacity, seconds, capacity / 4)
    others = [click for click in clicks if click.server != "loud"]
    waits = [click.seconds for click in others if not click.has_failed]
    share = len(waits) / len(others)
    figures = f"{share:.2%} played, {spread(waits)}"
    report.target("Beside one server's flood", figures, "99% played", share >= 0.99)


def _report_play(report, name, stage, clicks, capacity, seconds, share):
    applied = _applied(stage, clicks)
    played = [each.seconds for each in clicks if each.id in applied and each.response == _REWRITE]
    offered = len(clicks) / seconds
    report.figure(f"{name}, offered", f"{offered:.0f} a second, {offered / capacity:.2f}×")
    rate, median = len(played) / seconds, sorted(played)[len(played) // 2]
    figures = f"{rate:.0f} a second, {rate / capacity:.0%} of capacity, median {ms(median)}"
    report.target(f"{name}, played and shown", figures, f"{share:.0%}", rate >= share * capacity)
    report.figure(f"{name}, earned a title", str(sum(click.earned_a_title for click in clicks)))
    wrong = sum(click.has_failed and click.id in applied for click in clicks)
    report.target(f"{name}, applied though failed", wrong, "none", not wrong)


def _applied(stage, clicks):
    """The ids of the clicks that made a commit."""
    directory = stage.chat.fake.directory
    with Redis.from_url(stage.redis.url) as redis, redis.pipeline(transaction=False) as pipeline:
        for click in clicks:
            server = Server("discord", directory.id("server", click.server))
            pipeline.exists(keys_of(server).of("request", click.id))
        return {click.id for click, found in zip(clicks, pipeline.execute(), strict=True) if found}


async def _capacity(people, seconds):
    """Clicks a second in a closed loop, where each click waits for its answer."""
    ready, started, played = deque(people), time.monotonic(), 0

    async def keep_clicking():
        nonlocal played
        while time.monotonic() < started + seconds:
            exchange = (person := ready.popleft()).click()
            await exchange.answered.wait()
            assert exchange.response == _REWRITE, exchange.shown
            played += 1
            ready.append(person)

    await asyncio.gather(*(keep_clicking() for _ in range(_CAPACITY_CLICKERS)))
    return played / (time.monotonic() - started)


async def _storm(people, per_second, seconds, calm_per_second):
    """Give the clicks of the storm, and those of the calm after it."""
    turns, random, waiting, clicks = itertools.cycle(people), Random(0), deque(), []

    async def offer(rate, duration):
        due = time.monotonic()
        ends = due + duration
        while (now := time.monotonic()) < ends:
            while due < now:
                waiting.append(next(turns).click())
                due += random.expovariate(rate)
            while waiting and waiting[0].sent_at < now - DEADLINE_SECONDS:
                clicks.append(Click.of(waiting.popleft()))
            await asyncio.sleep(_STEP_SECONDS)
        return len(clicks) + len(waiting)

    in_storm = await offer(per_second, seconds)
    await offer(calm_per_second, _CALM_SECONDS)
    await asyncio.sleep(DEADLINE_SECONDS)
    clicks += map(Click.of, waiting)
    return clicks[:in_storm], clicks[in_storm:]


def _recovery(calm):
    """Seconds from the storm's end until the last click that failed or was slow."""
    bad = [each for each in calm if each.has_failed or each.seconds > _NORMAL_SECONDS]
    return bad[-1].sent_at - calm[0].sent_at if bad else 0


async def _watch(stage, port, storm):
    """Give the waits for /healthz and the bot's memory, until the storm is over."""
    health, memory = [], []
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True)) as session:
        while not storm.done():
            started = time.monotonic()
            async with session.get(f"http://127.0.0.1:{port}/healthz", raise_for_status=True):
                health.append(time.monotonic() - started)
            memory.append(stage.megabytes())
            await asyncio.sleep(0.25)
    return health, memory
