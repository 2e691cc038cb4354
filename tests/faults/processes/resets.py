"""Resets of a large server, each with its bot stopped in the middle, and what must hold of them."""

import asyncio
import secrets
import time
from decimal import Decimal
from itertools import count
from signal import SIGKILL, SIGTERM, Signals
from typing import NamedTuple

from core.chat.chat import DRAIN_SECONDS
from core.house.store import stored
from core.house.store.batches import in_batches
from core.house.store.request import Request
from core.house.tables.admission import RESET_JOB
from tests.fakes.client import until
from tests.faults.processes.ending import CALM_SECONDS

_ADMIN = "you"
_POLL_SECONDS = 0.05
_GIFT_SECONDS = 0.1
_ANSWER_SECONDS = 10
_LANDING_SECONDS = 0.5
"""A gift that is stamped this soon before a reset's end may have reached the store after it."""
_STALL_SECONDS = 0.6 * DRAIN_SECONDS
"""After a SIGTERM a bot goes on with its jobs for half of `DRAIN_SECONDS`, in which it may finish
a reset. One that stands still for longer must leave the rest, as it would of a far larger reset."""


class Trial(NamedTuple):
    """What the admin asks for, and the signal that the bot gets in the middle of it."""

    command: str
    signal: Signals
    stall_seconds: float = 0

    def __str__(self):
        return f"`{self.command}` with a {self.signal.name}"


CHIPS, SEASON = "admin chips reset", "admin season end reset"
TRIALS = (
    Trial(CHIPS, SIGKILL),
    Trial(SEASON, SIGTERM, _STALL_SECONDS),
    Trial(SEASON, SIGKILL),
    Trial(CHIPS, SIGTERM, _STALL_SECONDS),
    Trial(SEASON, SIGTERM),
    Trial(CHIPS, SIGTERM),
)


class Resets:
    """A server where nobody plays. Each reset has other starting chips, so every wallet moves."""

    def __init__(self, house, room, wallets, counts):
        self.room, self.problems = room, []
        self._house, self._counts, self._server = house, counts, room.place.server
        self._names = {room.person_id(f"m{n}"): f"m{n}" for n in range(wallets)}
        self._ids = sorted(self._names)  # A reset goes in this order.
        self._pairs = (number % (wallets // 2) for number in count())
        self._chips = []
        """The starting chips of each reset so far."""
        self._seasons = 0

    @property
    def tried(self):
        return len(self._chips)

    async def import_wallets(self, random):
        """Through the house, as an admin's file would be once it is read."""
        transfers, request = self._house.transfers, self._request()
        amounts = {person: Decimal(random.randrange(10**4, 10**6)) for person in self._ids}
        token = await transfers.hold(request, await transfers.plan(self._server, amounts))
        rows = await transfers.pending(request, token)
        await transfers.result(await transfers.begin(request, token, rows))

    async def try_next(self, bot, random):
        """Asks for a reset, signals the bot, and asks no more. Gives the time of the signal."""
        trial, signalled_at = TRIALS[self.tried % len(TRIALS)], time.monotonic()
        self._chips.append(chips := 1000 + self.tried)
        self._seasons += trial.command == SEASON
        await self._house.config.change_settings(self._request(), {"starting_chips": chips})
        giving = None
        try:
            async with asyncio.timeout(CALM_SECONDS):
                click = await self._ask(trial.command)
                giving = asyncio.create_task(self._keep_giving())
                # A bot that is told to stop works on for some seconds, so it is told early.
                share = random.uniform(0.1, 0.6) if trial.signal == SIGKILL else 0
                marker = self._ids[int(share * len(self._ids))]
                while not await self._is_reset(marker):
                    await self._watch(trial, click)
                signalled_at = time.monotonic()
                ending = asyncio.create_task(bot.end(trial.signal, trial.stall_seconds))
                while not ending.done():
                    await self._watch(trial, click)
                if trial.signal == SIGTERM and ending.result():
                    self.problems.append(f"{trial}: the bot exited with {ending.result()}")
                how = "cut short by" if await self._is_running() else "finished in spite of"
                self._counts[f"resets {how} a {trial.signal.name}"] += 1
                while await self._is_running():
                    await self._watch(trial, click)
                giving.cancel()
                while len(self._season_posts()) < self._seasons:
                    await self._watch(trial, click)
        except TimeoutError:
            self.problems.append(f"{trial} was never begun, finished or announced")
        finally:
            if giving:
                giving.cancel()
        self._counts[f"resets by `{trial.command}`"] += 1
        self.problems += [f"{trial}: {problem}" async for problem in self._check_wallets()]
        return signalled_at

    async def check(self):
        """Every ledger must have each reset once, and each must have been announced once."""
        books, wrong = self._house.store.books, []
        for ids in in_batches(self._ids, 20):
            ledgers = await asyncio.gather(*(books.ledger(self._server, each) for each in ids))
            for person, lines in ledgers:
                resets = [line.wallet for line in lines if line.movement.reason == "reset"]
                if resets[::-1] != self._chips:
                    wrong.append((person.id, resets))
        self._counts["wallets reset exactly once by each reset"] += len(self._ids) - len(wrong)
        if wrong:
            yield f"{len(wrong):,} wallets were not reset once each time, such as {wrong[0]}"
        season = (await self._house.context.config(self._server)).season
        found = len(await self._logged()), len(self._season_posts()), season - 1
        if found != (wanted := (self.tried, self._seasons, self._seasons)):
            yield f"resets logged, seasons announced and seasons ended are {found}, not {wanted}"
        for deed in self.room.deeds:
            self._counts["gifts refused during a reset"] += "being reset" in self.room.told(deed)

    async def _ask(self, command):
        """Until the reset has begun, since a dropped connection may lose a request."""
        room = self.room
        while True:
            asked = room.type(_ADMIN, command)
            try:
                question = await until(
                    lambda asked=asked: next((m for m in room.answers(asked) if m.buttons), None),
                    _ANSWER_SECONDS,
                )
                click = room.click(_ADMIN, question, next(iter(question.buttons)))
                async with asyncio.timeout(_ANSWER_SECONDS):
                    while not await self._has_begun():  # noqa: ASYNC110
                        await asyncio.sleep(_POLL_SECONDS)
            except TimeoutError:
                continue
            return click

    async def _keep_giving(self):
        """From wallets that a reset reaches last to those that it does first, to make chips."""
        for number in self._pairs:
            giver, taker = (self._names[self._ids[at]] for at in (-1 - number, number))
            self.room.type(giver, f"give @{taker} 1")
            self._counts["gifts tried around a reset"] += 1
            await asyncio.sleep(_GIFT_SECONDS)

    async def _watch(self, trial, click):
        """Nothing may say that the reset is done while its last wallet has yet to be reset."""
        told = self.room.told(click)
        claims = {
            "the admin log": len(await self._logged()) >= self.tried,
            "the channel": trial.command == SEASON and len(self._season_posts()) >= self._seasons,
            "the admin's answer": "economy is reset" in told or "season is over" in told,
        }
        if not await self._is_reset(self._ids[-1]):  # Read last, so that no claim is newer.
            self._counts["looks for an early word of a reset"] += 1
            early = {
                f"{trial}: {who} said too early that it was done" for who in claims if claims[who]
            }
            self.problems += early.difference(self.problems)
        await asyncio.sleep(_POLL_SECONDS)

    async def _check_wallets(self):
        """Each must hold the starting chips, but for gifts that came after the reset's end."""
        books, chips = self._house.store.books, self._chips[-1]
        wallets = (await books.holdings(self._server)).wallets
        if surplus := sum(wallets.values()) - chips * len(self._ids):
            yield f"the wallets together are {surplus:+,} chips off"
        done_at = max((act.time for act in await self._logged()), default=0)
        wrong = []
        for person in [each for each in self._ids if wallets[each] != chips]:
            _, (newest, *_) = await books.ledger(self._server, person)
            if not newest.movement.about or newest.time < done_at - _LANDING_SECONDS:
                wrong.append(newest)
        if wrong:
            yield f"{len(wrong):,} wallets were missed or kept a gift, such as {wrong[0]}"

    async def _is_reset(self, person):
        _, lines = await self._house.store.books.ledger(self._server, person)
        return any(
            line.movement.reason == "reset" and line.wallet == self._chips[-1] for line in lines
        )

    async def _has_begun(self):
        return await self._is_running() or await self._is_reset(self._ids[0])

    async def _is_running(self):
        return bool(await self._house.context.read(self._server, stored.JOB.of(RESET_JOB)))

    async def _logged(self):
        log = await self._house.context.read(self._server, stored.ADMIN_LOG.of())
        return [act for act in log if act.act == "chips reset"]

    def _season_posts(self):
        return {each.id for each in self.room.drawn if "every wallet starts over" in each.text}

    def _request(self):
        return Request(secrets.token_hex(8), self.room.place, self.room.person_id(_ADMIN))
