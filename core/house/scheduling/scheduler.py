"""Fires the stored timers of one platform. Any process that serves a server may fire its timers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol

from core.house.model.place import Server, Timer, log_fields
from core.house.model.refusals import Busy
from core.house.scheduling.outages import OUTAGE_SECONDS, Outages
from core.house.store.context import Context
from core.house.store.errors import ServerPaused, StoreUnavailable

log = logging.getLogger(__name__)

SWEEP_SECONDS = 0.5
CLAIM_SECONDS = 5
"""The lease on a fired timer. The timer fires again after this, unless its handler sets it."""
_AT_ONCE = 8

TimerHandler = Callable[[Timer], Awaitable[None]]
"""Does what a timer is for. A handler with long work starts a background task and returns."""


class PlatformConnection(Protocol):
    """What the scheduler must know of a chat platform's connection."""

    @property
    def name(self) -> str: ...

    @property
    def is_ready(self) -> bool:
        """True while the connection is up."""

    def serves(self, server: Server) -> bool:
        """True if the server's clicks reach this process now."""


class Scheduler:
    def __init__(
        self,
        context: Context,
        outages: Outages,
        handlers: Mapping[str, TimerHandler],
        platform: PlatformConnection,
    ) -> None:
        self._context = context
        self._outages = outages
        self._handlers = handlers
        self._platform = platform
        self._unserved: set[Timer] = set()
        """The timers that were due at the last sweep, while their servers were out of reach."""
        outages.note_downtime(platform.name)

    async def run(self) -> None:
        """Fire due timers every `SWEEP_SECONDS`, until the task is cancelled."""
        clock = self._context.clock
        self._outages.note_downtime(self._platform.name)
        while True:
            began_at = clock()
            await self.sweep()
            await asyncio.sleep(SWEEP_SECONDS)
            if clock() - began_at > OUTAGE_SECONDS:  # The process was stalled or suspended.
                self._outages.note_downtime(self._platform.name)

    async def sweep(self) -> None:
        """Fire every timer that is due in the servers that this process serves."""
        context, platform = self._context, self._platform
        self._outages.note_connection(platform.name, is_up=platform.is_ready)
        self._outages.follow_overloads()
        try:
            due = await context.store.timers.due(platform.name, context.clock())
        except StoreUnavailable:
            self._outages.note_downtime(platform.name)
            return
        unserved = {timer for timer in due if not platform.serves(timer.server)}
        queue = (timer for timer in due if timer not in unserved)

        async def work() -> None:
            for timer in queue:
                await self._fire(timer)

        if due:
            await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
        self._unserved = unserved

    async def _fire(self, timer: Timer) -> None:
        context, now = self._context, self._context.clock()
        if timer in self._unserved:
            self._outages.note_interruption(timer)
        try:
            due_at = await context.store.timers.claim(timer, now, now + CLAIM_SECONDS)
            if due_at is not None:
                context.meter.fired_timer(now - due_at)
                await self._handlers[timer.kind](timer)
        except (Busy, ServerPaused):
            pass  # The lease runs out, and the timer fires again.
        except StoreUnavailable:
            self._outages.note_downtime(self._platform.name)
        except Exception:
            log.exception("A timer failed", extra=log_fields(timer.place))
