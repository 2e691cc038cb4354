"""Tracks the times at which people could not play, so that no countdown runs during them."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cachetools import LRUCache

from core.house.model.place import Server, Timer
from core.house.model.posted import REFRESH_SECONDS
from core.house.model.timers import TOURNAMENT_KIND, TOURNAMENT_MESSAGE
from core.house.store.context import Clock

OUTAGE_SECONDS = 10
"""How overdue a deadline must be to count as missed by the bot, and not by the player."""
BARRED_SECONDS = 60
"""How long the bot must have been barred from a channel before play under way there is ended."""
_BLIP_SECONDS = 3
"""The longest disconnection that is no outage, since no click is missed in that time."""
_PAUSE_SECONDS_PER_FAILURE = 1
"""What each failed render adds to the pause. Timers are slower, so the first few cause none."""
_LONGEST_PAUSE_SECONDS = 60
_REMEMBERED = 10_000


class _Failures(NamedTuple):
    """A run of failed renders of one live message."""

    renders: int = 0
    last_at: float = 0


class _Bar(NamedTuple):
    """A run of refusals of one live message by its channel, with no success between them."""

    first_at: float
    last_at: float
    version: int
    """The version of the message that was last refused."""


class Outages:
    """What this process knows of outages. Tables and tournaments are named by their timers."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._running_since: dict[str, float] = {}
        self._disconnected_at: dict[str, float] = {}
        self._reconnected_at: dict[str, float] = {}
        self._interrupted_at: LRUCache[Timer | Server, float] = LRUCache(_REMEMBERED)
        self._failures: LRUCache[Timer, _Failures] = LRUCache(_REMEMBERED)
        self._bars: LRUCache[Timer, _Bar] = LRUCache(_REMEMBERED)
        self._overloads: dict[Server, Callable[[], bool]] = {}
        self._render_waits: dict[Timer, float] = {}

    def playable_since(self, timer: Timer, deadline: float | None, *, in_tournament: bool) -> float:
        """Return the end of the last outage that must not count against this deadline.

        This process's own downtime counts only if the deadline fell in it, since another process
        may have served meanwhile. In a tournament, that downtime always counts.
        """
        now, platform = self._clock(), timer.server.platform
        deadline = math.inf if deadline is None else deadline
        running_since = self._running_since.get(platform, 0)
        message = Timer(timer.place, TOURNAMENT_MESSAGE) if timer.kind == TOURNAMENT_KIND else timer
        if self.failed_renders(message) or deadline < max(running_since, now - OUTAGE_SECONDS):
            return now
        interrupted_at = max(self._interrupted_at.get(each, 0) for each in (timer, timer.server))
        since = max(interrupted_at, self._reconnected_at.get(platform, 0))
        return max(since, running_since) if in_tournament else since

    def note_downtime(self, platform: str) -> None:
        """Note that until now this process was not running, was stalled or had no store."""
        self._running_since[platform] = self._clock()

    def note_connection(self, platform: str, *, is_up: bool) -> None:
        """Note the present state of the connection to a platform."""
        now = self._clock()
        if not is_up:
            self._disconnected_at.setdefault(platform, now)
        elif now - self._disconnected_at.pop(platform, now) > _BLIP_SECONDS:
            self._reconnected_at[platform] = now

    def note_interruption(self, where: Timer | Server) -> None:
        """Note that a table, a tournament or a whole server could not be played until now."""
        self._interrupted_at[where] = self._clock()

    def note_visibility(self, timer: Timer, *, is_visible: bool) -> None:
        """Note whether the last render of a live message reached its channel."""
        if is_visible:
            self.forget_failures(timer)
            self._bars.pop(timer, None)
        else:
            self._failures[timer] = _Failures(self.failed_renders(timer) + 1, self._clock())

    def forget_failures(self, timer: Timer) -> None:
        """Stop taking a live message's failed renders for an outage that holds its clock."""
        self._failures.pop(timer, None)

    def failed_renders(self, timer: Timer) -> int:
        """Return how many of a live message's renders have failed in a row."""
        return self._failures.get(timer, _Failures()).renders

    def is_backing_off(self, timer: Timer) -> bool:
        """True during the pause after a failed render, which grows with each failure in a row.

        A bar gets no pause, since it is tried for only a minute and must be timed closely.
        """
        if (failures := self._failures.get(timer)) is None or self.is_barred(timer):
            return False
        pause = min(failures.renders * _PAUSE_SECONDS_PER_FAILURE, _LONGEST_PAUSE_SECONDS)
        return self._clock() < failures.last_at + pause

    def note_bar(self, timer: Timer, version: int) -> None:
        """Note that the channel has refused a live message, being gone or closed to the bot."""
        now, bar = self._clock(), self._bars.get(timer)
        # A version that was given up stays so, or processes would take turns to wait for ever.
        was_given_up = bar and bar.version == version and self.has_bar_lasted(timer)
        goes_on = self.is_barred(timer) or was_given_up
        self._bars[timer] = _Bar(bar.first_at if bar and goes_on else now, now, version)

    def is_barred(self, timer: Timer) -> bool:
        """True if the channel has refused the live message lately, and has taken no render since.

        An older refusal is forgotten, since another process may have shown the message meanwhile.
        """
        bar = self._bars.get(timer)
        return bar is not None and self._clock() <= bar.last_at + BARRED_SECONDS

    def has_bar_lasted(self, timer: Timer) -> bool:
        """True if the channel has been refusing the live message for `BARRED_SECONDS`."""
        bar = self._bars.get(timer)
        return bar is not None and bar.first_at + BARRED_SECONDS <= bar.last_at

    def note_render(self, timer: Timer, *, is_under_way: bool) -> None:
        """Note that a background render of a live message has begun, or has ended."""
        if is_under_way:
            self._render_waits[timer] = self._clock()
        else:
            self._render_waits.pop(timer, None)

    def is_rendering(self, timer: Timer) -> bool:
        """True while a background render of a live message is under way."""
        return timer in self._render_waits

    def is_render_late(self, timer: Timer) -> bool:
        """True if a render has been under way for `REFRESH_SECONDS`, as behind a rate limit."""
        return self._render_waits.get(timer, math.inf) + REFRESH_SECONDS <= self._clock()

    def note_overload(self, server: Server, is_lasting: Callable[[], bool]) -> None:
        """Note that a server's play was refused for overload. The outage ends with `is_lasting`."""
        self._overloads[server] = is_lasting
        self.note_interruption(server)

    def follow_overloads(self) -> None:
        """Extend each server's outage to now if its overload lasts, whether or not anyone tries."""
        for server, is_lasting in list(self._overloads.items()):
            if is_lasting():
                self.note_interruption(server)
            else:
                del self._overloads[server]
