"""Fires the tables' timers. A timer is an action like any other, and takes the same way."""

import asyncio
import logging
import secrets
from contextlib import suppress

from core.chat.painter import Painter
from core.chat.platform import Platform
from core.game.actions import RestartClock, Tick
from core.house.desk import Request
from core.house.house import House
from core.house.place import Place
from core.house.refusals import Busy
from core.house.store import ServerPaused, StoreUnavailable, UnreadableTable

log = logging.getLogger(__name__)

SWEEP_SECONDS = 0.5
CLAIM_SECONDS = 5
OUTAGE_SECONDS = 10
"""A deadline found this late was missed by the bot, so it is not held against the player."""
_AT_ONCE = 8


class Sweeper:
    def __init__(self, house: House, platform: Platform, painter: Painter) -> None:
        self._house = house
        self._platform = platform
        self._painter = painter
        self._awake_since = house.clock()
        self._unserved: set[Place] = set()

    async def run(self) -> None:
        self._awake_since = self._house.clock()
        while True:
            await self.sweep()
            await asyncio.sleep(SWEEP_SECONDS)

    async def sweep(self) -> None:
        try:
            due = await self._house.store.tables.due(self._platform.name, self._house.clock())
        except StoreUnavailable:
            self._awake_since = self._house.clock()
            return
        unserved = {place for place in due if not self._platform.serves(place.server)}
        queue = (place for place in due if place not in unserved)

        async def work() -> None:
            for place in queue:
                await self._fire(place)

        if due:
            await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
        self._unserved = unserved

    async def _fire(self, place: Place) -> None:
        house, now = self._house, self._house.clock()
        try:
            due_at = await house.store.tables.claim(place, now, now + CLAIM_SECONDS)
            if due_at is not None:
                house.meter.fired_timer(now - due_at)
                request, action = Request(secrets.token_hex(8), place), await self._due(place, now)
                await self._painter.show(await house.tables.act(request, action))
        except (Busy, ServerPaused):
            pass  # The claim runs out, and the timer fires again.
        except StoreUnavailable:
            self._awake_since = house.clock()
        except Exception:
            where = {"server": str(place.server), "channel": place.channel}
            log.exception("A timer failed", extra=where)

    async def _due(self, place: Place, now: float) -> Tick | RestartClock:
        """No clock runs down while people cannot see it, or cannot be heard."""
        if place in self._unserved or self._painter.is_behind(place):
            with suppress(UnreadableTable):  # A tick sets it aside.
                table = await self._house.tables.look(place)
                if table and table.view.deadline is not None:
                    return RestartClock(now)
        return Tick(max(self._awake_since, now - OUTAGE_SECONDS))
