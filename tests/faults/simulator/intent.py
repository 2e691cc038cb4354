"""Checks that chips move only when their owner meant it. The limits are spelled out again."""

import asyncio
import math
from dataclasses import dataclass

from core.game.actions import PlaceBet
from core.house.model.ledger import Movement
from core.house.model.tournament import Tournament
from core.house.store import stored
from core.house.store.changes import CloseAccount, Delete, Put, SaveTable
from core.house.store.declarations import Key
from tests.faults.simulator.channels import says
from tests.faults.simulator.platform import SERVING

_RECENTLY_ENDED_SECONDS = 120
_CLOCKS_APART_SECONDS = 20
"""Two bots' clocks may differ, and an ending may be applied well after it was decided."""
_REFUSALS = {
    "too late, so nothing was done": "late interactions refused",
    "To bet from your wallet": "entrants' typed bets refused",
    "has just ended": "entrants' typed bets refused after the end",
}


@dataclass
class Contest:
    """A tournament that has begun."""

    entrants: set
    began_at: float
    ended_at: float = math.inf


def _delivery_of(request):
    """None for the house's own steps, though they may run in a delivery's task."""
    delivery = SERVING.get()
    return delivery if delivery and request.partition("/")[0] == delivery.request_id else None


class Intent:
    def __init__(self, counts):
        self._counts = counts
        self._contests = {}  # by place and id

    def sending(self, request):
        """Yields what is wrong with sending this commit now."""
        if (delivery := _delivery_of(request)) and not delivery.has_committed:
            self._counts["first commits checked against the deadline"] += 1
            if delivery.has_failed:
                yield f"{request} was committed after it had failed"

    def confirmed(self, request):
        if delivery := _delivery_of(request):
            delivery.has_committed = True

    def answered(self, delivery):
        self._counts.update(
            name for words, name in _REFUSALS.items() if says(delivery.refusal, words)
        )

    def judge(self, server, request, changes, action, states):
        """Yields what is wrong with a commit. `states` are the tables as they were before it."""
        now, delivery = asyncio.get_running_loop().time(), _delivery_of(request)
        is_typed_bet = (
            delivery and delivery.line.startswith("bet ") and isinstance(action, PlaceBet)
        )
        is_paid = any(isinstance(each, Movement) and each.source == "wallet" for each in changes)
        if is_typed_bet and is_paid and self._is_entrant(server, delivery, now):
            (save,) = [each for each in changes if isinstance(each, SaveTable)]
            if (before := states.get(save.ref)) and before.seat_of(delivery.person):
                self._counts["entrants' typed bets from a seat"] += 1
            else:
                yield f"the typed bet of an entrant, {delivery.person}, came out of their wallet"
        for change in changes:
            self._follow(server, change, now)

    def _is_entrant(self, server, delivery, now):
        since = now - _RECENTLY_ENDED_SECONDS + _CLOCKS_APART_SECONDS
        return any(
            place.server == server
            and delivery.person in contest.entrants
            and contest.began_at < delivery.arrived_at
            and contest.ended_at > since
            for (place, _), contest in self._contests.items()
        )

    def _follow(self, server, change, now):
        match change:
            case Put(value=Tournament() as new) if new.phase not in ("entries", "over"):
                self._contests.setdefault((new.place, new.id), Contest({*new.entrants}, now))
            case Put(value=Tournament() as new) if contest := self._contests.get(
                (new.place, new.id)
            ):
                contest.ended_at = min(contest.ended_at, now)
            case Delete(key=Key(stored.TOURNAMENT, dropped)):
                # One that had not ended was damaged, and names nobody.
                for (place, _), contest in self._contests.items():
                    if place == dropped and contest.ended_at == math.inf:
                        contest.entrants.clear()
            case CloseAccount(person=person):
                for (place, _), contest in self._contests.items():
                    if place.server == server:
                        contest.entrants.discard(person)
