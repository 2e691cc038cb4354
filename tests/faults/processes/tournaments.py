"""People who hold one tournament after another in a room, and what must hold of each at the end."""

import asyncio
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle
from typing import NamedTuple

from core.house.model.tournament import FINAL_SEATS
from tests.fakes.client import Shown
from tests.faults.processes.ending import CALM_SECONDS
from tests.faults.processes.visitors import called

BUY_IN, PRIZE = 100, 1001
"""The pool does not divide evenly."""
_OPEN = f"admin tournament open hands:3 buy-in:{BUY_IN} prize:{PRIZE}"
_PAUSE_SECONDS = 0.4
_RETRY_SECONDS = 2
"""Whoever has seen no effect for this long asks again."""


class Plan(NamedTuple):
    """How a tournament is meant to go. Kills may make it go otherwise."""

    entrants: int
    absent: int = 0
    """How many of the entrants never come to play."""
    cancel_at: str | None = None
    """The host cancels the tournament once its message matches this."""


PLANS = (
    Plan(FINAL_SEATS + 2),
    Plan(3, cancel_at="The final is on"),
    Plan(3, absent=1),
    Plan(FINAL_SEATS + 2, absent=1, cancel_at="Finished: [1-9]"),
)


@dataclass
class Contest:
    """One tournament, as its room has seen it. Its entrants do nothing else with their chips."""

    id: str
    plan: Plan
    entrants: list[str]
    opened_at: float = field(default_factory=time.monotonic)
    ended_at: float = float("inf")
    result: Shown | None = None
    deeds: dict = field(default_factory=dict)
    """By person and purpose, the last deed and its time."""

    @property
    def players(self):
        return self.entrants[self.plan.absent :]

    def ask(self, person, purpose, act, *arguments):
        """Has the person act, unless they have just done so for the same purpose."""
        _, asked_at = self.deeds.get((person, purpose), (None, 0))
        if time.monotonic() > asked_at + _RETRY_SECONDS:
            self.deeds[person, purpose] = act(person, *arguments), time.monotonic()


class Contestants:
    """A host and the entrants. They know only what they are shown."""

    def __init__(self, room, first_plan):
        self.room, self.rules = room, {}
        self.contests = []
        self._plans = cycle([*PLANS[first_plan:], *PLANS[:first_plan]])
        self._host = f"host{room.channel}"
        self._opens_more, self._asked_to_open_at = True, 0
        self._by_message = {}
        self._read = 0  # how many of the room's draws
        room.client.set_admin(self._host, True)

    @property
    def people(self):
        return [person for contest in self.contests for person in contest.entrants]

    async def keep_playing(self, random):
        while True:
            self._read_channel()
            if self.contests and not self.contests[-1].result:
                self._play(self.contests[-1], random)
            elif self._opens_more and time.monotonic() > self._asked_to_open_at + _RETRY_SECONDS:
                self._asked_to_open_at = time.monotonic()
                self.room.type(self._host, _OPEN)
            await asyncio.sleep(_PAUSE_SECONDS)

    async def finish(self, house):
        """Opens no more, and waits until the store has let go of the last. Gives what is wrong."""
        self._opens_more = False
        await asyncio.sleep(_RETRY_SECONDS)  # For a request to open one that is still on its way.
        for _ in range(CALM_SECONDS):
            if not (left := await house.tournaments.at(self.room.place)):
                self._read_channel()
                return None
            await asyncio.sleep(1)
        return f"A tournament never ended.\n{left}\n{self.room.tables()[-2:]}"

    def _read_channel(self):
        """Notes each tournament that has opened, and each result."""
        for message in self.room.drawn[self._read :]:
            if "Blackjack tournament" not in message.text:
                continue
            if message.buttons:
                self._by_message[message.id] = self._contest(_tournament_of(message))
            else:  # A result may be a new post.
                contest = self._by_message.setdefault(message.id, self.contests[-1])
                contest.result, contest.ended_at = message, min(contest.ended_at, time.monotonic())
        self._read = len(self.room.drawn)

    def _contest(self, name):
        if known := next((each for each in self.contests if each.id == name), None):
            return known
        plan, prefix = next(self._plans), f"{self.room.channel}{len(self.contests)}n"
        self.contests.append(Contest(name, plan, [f"{prefix}{n}" for n in range(plan.entrants)]))
        return self.contests[-1]

    def _play(self, contest, random):
        room, shown = self.room, self.room.tables()
        own = [each for each in shown if _tournament_of(each) == contest.id]
        if not (notices := [each for each in own if "Blackjack tournament" in each.text]):
            return
        notice = notices[-1]
        if contest.plan.cancel_at and re.search(contest.plan.cancel_at, notice.text):
            contest.ask(self._host, "cancel", room.type, "admin tournament cancel")
        if "Join" in notice.buttons:
            self._enter(contest, notice)
        elif "The qualifier is on" in notice.text:
            for person in contest.players:
                self._qualify(contest, person, notice, random)
        elif "once all its players have pressed Play" in notice.text:
            unready = re.findall(r"@(\w+)\b(?![^@]*is ready)", notice.text)
            for person in unready:
                if person in contest.players:
                    contest.ask(person, "get ready", room.click, notice, "Play")
                else:  # Amid kills, the clock of the wait would hardly run.
                    contest.ask(person, "drop out", room.type, "me break 1h")
        elif finals := [each for each in shown if "Tournament final ·" in each.text]:
            table = finals[-1]
            due = called(table) + re.findall(r"@(\w+)[^@]*has not bet yet", table.text)
            for person in set(due).intersection(contest.players):
                contest.ask(person, table.text, room.click, table, _choose(table, random))

    def _enter(self, contest, notice):
        missing = set(contest.entrants).difference(re.findall(r"@(\w+)", notice.text))
        for person in missing:
            contest.ask(person, "join", self.room.click, notice, "Join")
        if not missing:
            contest.ask(self._host, "start", self.room.type, "admin tournament start")

    def _qualify(self, contest, person, notice, random):
        """Presses a button of their private table, or Play if they have none before them."""
        deed, _ = contest.deeds.get((person, "qualify"), (None, 0))
        answers = self.room.answers(deed) if deed else []
        if answers and answers[-1].buttons:
            deed = self.room.click(person, answers[-1], _choose(answers[-1], random))
            contest.deeds[person, "qualify"] = deed, time.monotonic()
        elif not (answers and "You have finished" in answers[-1].text):
            contest.ask(person, "qualify", self.room.click, notice, "Play")


async def check(house, contestants, starting_chips, killed_at, counts):
    """Each tournament must have its result in the channel, and the wallets must agree with it."""
    room = contestants.room
    held = await house.store.books.holdings(room.place.server)
    on_show = {each.id: each for each in room.client.messages(room.channel, room.server)}
    for contest in contestants.contests:
        name = f"tournament {contest.id} in {room.place}"
        counts["tournaments"] += 1
        counts["tournaments that met a kill"] += any(
            contest.opened_at < at < contest.ended_at for at in killed_at
        )
        result = contest.result and on_show.get(contest.result.id)
        if not result or result.buttons:
            yield f"{name} has no result in its channel"
            continue
        ids = {person: room.person_id(person) for person in contest.entrants}
        if staked := [person for person in ids if held.staked.get(ids[person])]:
            yield f"{name} still holds chips of {staked}"
        gains = {
            person: held.wallets.get(ids[person], starting_chips) - starting_chips for person in ids
        }
        if not _is_settled(result.text, gains, counts):
            yield f"{name} changed the wallets by {gains}, and said:\n{result.text}"


def _is_settled(result, gains, counts):
    """Whether every buy-in went back, or else the whole pool was paid as the result says."""
    if not (won := re.search(r"played for a pool of ([\d,]+)", result)):
        counts["tournaments cancelled and refunded"] += 1
        return "cancelled" in result and not any(gains.values())
    pool = _number(won[1])
    players = (pool - PRIZE) // BUY_IN  # Pressing Play commits a buy-in, with no hand played.
    prizes = Counter(
        {who: _number(n) for who, n in re.findall(r"@(\w+)[^@]*wins ([\d,]+) chips", result)}
    )
    paid_in = Counter(prizes[person] - gain for person, gain in gains.items())
    how = "after a qualifier" if len(gains) > FINAL_SEATS else "with no qualifier"
    counts[f"tournaments paid {how}"] += 1
    counts["tournament no-shows refunded"] += len(gains) - players
    return (
        paid_in == Counter({BUY_IN: players, 0: len(gains) - players})
        and sum(prizes[person] for person in gains) == pool == players * BUY_IN + PRIZE
    )


def _tournament_of(message):
    """The id of the tournament whose buttons a message has, if it has any."""
    kind, _, name = next(iter(message.buttons.values())).partition(":")
    return name if kind.startswith("tournament-") else None


def _choose(table, random):
    plain = [label for label in table.buttons if label.startswith(("Bet ", "Decline", "Stand"))]
    return "Hit" if "Hit" in table.buttons and random.random() < 0.2 else random.choice(plain[:3])


def _number(text):
    return int(text.replace(",", ""))
