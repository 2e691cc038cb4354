"""The people of a tournament on Discord, in real time. They know only what they are shown."""

import asyncio
import re
import time
from collections import Counter, defaultdict
from random import Random

from tests.fakes.discord.screen import show

SERVER = "home"
_RUSH_SHARE, _RUSH_SECONDS, _TRICKLE_SECONDS = 0.8, 1, 10
_ABSENT_SHARE, _QUITTING_SHARE = 0.1, 0.05
_ARRIVAL_SECONDS = 45
_THINKING, _THINKING_IN_FINAL = (1, 4), (0.3, 1)
_HIT_CHANCE = 0.3
_WAITED_FOR = re.compile(r"p\d+(?= to act)|(?<=Waiting for @)p\d+")


class Lobby:
    """The channel, and all that was drawn in it."""

    def __init__(self, chat):
        self.posts = {}  # by id, each as it was last drawn
        self.pings = defaultdict(list)  # by person
        self.rewrites = Counter()  # by id, however they were sent
        self._drawn = asyncio.Event()
        chat.watchers["lobby"] = self._on_draw

    def newest(self, words):
        return next((each for each in reversed(self.posts.values()) if words in each.text), None)

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not (found := condition()):
                self._drawn.clear()
                await self._drawn.wait()
        return found

    async def shows(self, words):
        return await self.until(lambda: self.newest(words))

    def _on_draw(self, shown):
        if shown.id in self.posts:
            self.rewrites[shown.id] += 1
        else:
            for person in shown.pinged:
                self.pings[person].append(shown)
        self.posts[shown.id] = shown
        self._drawn.set()


class Entrants:
    def __init__(self, chat, size, seed):
        self.people = [f"p{number}" for number in range(size)]
        self.lobby = Lobby(chat)
        self.clicks = []
        self.waits = []
        """From each private click to its message, past any "thinking"."""
        self.counts = Counter()
        self._chat = chat
        self._randoms = {each: Random(f"{seed} {each}") for each in self.people}

    async def enter(self):
        notice = await self.lobby.shows("Entries are open")

        async def enter(person, random):
            is_rushing = random.random() < _RUSH_SHARE
            await asyncio.sleep(
                random.uniform(0, _RUSH_SECONDS if is_rushing else _TRICKLE_SECONDS)
            )
            answer = await self._ask(person, notice, "Join")
            assert "You are in" in answer.text, answer.text

        await self._all(enter, self.people)

    async def hear_reminder(self):
        await self.lobby.until(lambda: all(self.lobby.pings[each] for each in self.people))

    async def qualify(self):
        """Until the last of those who play has stopped."""
        await self._all(self._qualify, self.people)

    async def play_final(self):
        lobby = self.lobby
        finalists = sorted((await lobby.shows("You are in the final")).pinged)
        await self._all(self._get_ready, finalists)
        await lobby.shows("Tournament final")
        await self._all(self._play_final, finalists)
        return finalists

    async def _qualify(self, person, random):
        pings = self.lobby.pings[person]
        (ping, *_) = await self.lobby.until(lambda: [it for it in pings if "Play" in it.buttons])
        if random.random() < _ABSENT_SHARE:
            self.counts["never came"] += 1
            return
        patience = random.randint(1, 15) if random.random() < _QUITTING_SHARE else None
        await asyncio.sleep(random.uniform(0, _ARRIVAL_SECONDS))
        table = await self._ask(person, ping, "Play")
        while table.buttons and patience != 0:
            await asyncio.sleep(random.uniform(*_THINKING))
            table = await self._ask(person, table, _choose(table, random))
            patience = patience and patience - 1
        assert table.buttons or "You have finished" in table.text, table.text
        self.counts["walked away" if table.buttons else "finished"] += 1

    async def _get_ready(self, person, random):
        await asyncio.sleep(random.uniform(*_THINKING))
        await self._ask(person, self.lobby.pings[person][-1], "Play")

    async def _play_final(self, person, random):
        def table():
            return self.lobby.newest("Tournament final")

        def is_over():
            return "Leave" not in table().buttons

        while await self.lobby.until(lambda: is_over() or _awaits(table(), person)):
            await asyncio.sleep(random.uniform(*_THINKING_IN_FINAL))
            if is_over():
                return
            if _awaits(shown := table(), person):
                await self._click(person, shown, _choose(shown, random))

    async def _all(self, play, people):
        async with asyncio.TaskGroup() as group:
            for person in people:
                group.create_task(play(person, self._randoms[person]))

    async def _click(self, person, shown, label):
        self.clicks.append(click := self._chat.click(person, shown, label))
        await self._chat.fake.answered(click)
        return click

    async def _ask(self, person, shown, label):
        """The private answer. Whoever gets none, or is told to try again, does."""
        while True:
            click = await self._click(person, shown, label)
            while click.response and (click.is_thinking or not click.shown):
                assert time.monotonic() < click.sent_at + 30, f"{label} was only acknowledged"
                await asyncio.sleep(0.05)
            if click.shown:
                self.waits.append(time.monotonic() - click.sent_at)
                answer = show(click.shown[-1], self._chat.fake.directory.names)
                if "try again" not in answer.text:
                    return answer
                self.counts["told to try again"] += 1
            await asyncio.sleep(1)


def _awaits(table, person):
    if "Bet 10" in table.buttons:
        return re.search(rf"\b{person}\b.*has not bet yet", table.text)
    return person in _WAITED_FOR.findall(table.text)


def _choose(table, random):
    if bets := [label for label in table.buttons if label.startswith("Bet ")]:
        return random.choice(bets[:3])
    if "Decline" in table.buttons:
        return "Decline"
    return "Hit" if "Hit" in table.buttons and random.random() < _HIT_CHANCE else "Stand"
