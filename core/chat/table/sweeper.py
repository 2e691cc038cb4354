"""Fires the tables' timers. A timer is an action like any other, and takes the same way."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from core.chat.platform import Platform
from core.chat.table.painter import Painter
from core.game.actions import RestartClock, Tick
from core.house.house import House
from core.house.log_fields import where
from core.house.place import TableRef
from core.house.refusals import Busy
from core.house.store.protocol import ServerPaused, StoreUnavailable
from core.house.store.transactions import Request
from core.house.tables.timers import OUTAGE_SECONDS
from core.house.tournaments.tournament import TOURNAMENT

log = logging.getLogger(__name__)

SWEEP_SECONDS = 0.5
_BLIP_SECONDS = 3
"""A connection that is back this soon has missed no click."""
_LONGEST_CLOCK_SECONDS = 600
_AT_ONCE = 8


class Sweeper:
    def __init__(
        self,
        house: House,
        platform: Platform,
        painter: Painter,
        wake_tournament: Callable[[TableRef, float], None],
    ) -> None:
        """`wake_tournament` is told since when people have been able to play."""
        self._wake_tournament = wake_tournament
        self._house = house
        self._platform = platform
        self._painter = painter
        self._awake_since = house.clock()
        self._unserved: set[TableRef] = set()
        self._away_since: float | None = None
        self._back_at = 0.0
        self._stalled_at = 0.0

    async def run(self) -> None:
        self._awake_since = self._house.clock()
        while True:
            began_at = self._house.clock()
            await self.sweep()
            await asyncio.sleep(SWEEP_SECONDS)
            if self._house.clock() - began_at > OUTAGE_SECONDS:  # The process has stood still.
                self._stalled_at = self._house.clock()

    async def sweep(self) -> None:
        self._watch_connection()
        try:
            due = await self._house.timers.due(self._platform.name)
        except StoreUnavailable:
            self._awake_since = self._house.clock()
            return
        unserved = {ref for ref in due if not self._platform.serves(ref.server)}
        queue = (ref for ref in due if ref not in unserved)

        async def work() -> None:
            for ref in queue:
                await self._fire(ref)

        if due:
            await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
        self._unserved = unserved

    async def _fire(self, ref: TableRef) -> None:
        house, now = self._house, self._house.clock()
        try:
            due_at = await house.timers.claim(ref, now)
            if due_at is not None and ref.kind == TOURNAMENT:
                back_at = now if ref in self._unserved else self._back_at
                self._wake_tournament(ref, max(self._woke_at, back_at))
            elif due_at is not None and not self._painter.is_late(ref):
                house.meter.fired_timer(now - due_at)
                action = await self._due(ref, now)
                await self._painter.show(await house.tables.act(Request.by_house(ref), action))
        except (Busy, ServerPaused):
            pass  # The claim runs out, and the timer fires again.
        except StoreUnavailable:
            self._awake_since = house.clock()
        except Exception:
            log.exception("A timer failed", extra=where(ref.place))

    @property
    def _woke_at(self) -> float:
        return max(self._awake_since, self._stalled_at)

    def _watch_connection(self) -> None:
        now = self._house.clock()
        if not getattr(self._platform, "is_ready", True):
            self._away_since = self._away_since or now
        elif self._away_since:
            if now - self._away_since > _BLIP_SECONDS:
                self._back_at = now
            self._away_since = None

    async def _due(self, ref: TableRef, now: float) -> Tick | RestartClock:
        """No clock runs down while people cannot see it, or cannot be heard."""
        is_cut_off = ref in self._unserved or self._painter.has_failed(ref)
        usable_since = now if is_cut_off else self._back_at
        if usable_since or now - self._woke_at <= _LONGEST_CLOCK_SECONDS:
            with suppress(Exception):  # If it is too damaged to look at, a tick sets it aside.
                table = await self._house.tables.look(ref)
                if table and table.live_heat:  # There, even a part of a turn is given back.
                    usable_since = max(usable_since, self._woke_at)
                if table and table.waiting_since is not None and table.waiting_since < usable_since:
                    return RestartClock(usable_since)
        return Tick(max(self._awake_since, now - OUTAGE_SECONDS))
