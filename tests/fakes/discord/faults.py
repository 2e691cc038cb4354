"""Faults to inject, and rate limits."""

import time
from collections import Counter
from dataclasses import dataclass

from cachetools import TTLCache

REQUEST_FAULTS = (
    "throttle",  # 429, to be retried after `seconds`
    "throttle_globally",
    "cloudflare_code",  # 403 with the code 40333, and nothing happened
    "cloudflare_page",  # 403 with a web page
    "unknown_403",  # 403 with a code that Discord has not documented
    "error",  # 503, and nothing happened
    "error_after",  # it happened, and then 502
    "timeout",  # nothing happened, and after `seconds` the connection drops
    "delay",  # it happens after `seconds`, so that later requests overtake it
    "slow_answer",  # it happens at once, and is answered after `seconds`
)
DELIVERY_FAULTS = ("duplicate", "late_delivery")
ANSWERS = ("callback", "follow_up", "edit_original", "post", "edit", "delete")


@dataclass
class Fault:
    kind: str
    seconds: float
    routes: tuple[str, ...]
    times: int = 1


class Faults:
    """A route is a handler's name in `Rest`, or "deliver" for an interaction on its way out."""

    def __init__(self):
        self.injected = Counter()
        self.clear()

    def clear(self):
        self._planned = []

    def plan(self, kind, *routes, times=1, seconds=0.05):
        """Hit the next `times` requests on those routes; with none named, on any that fits."""
        assert kind in REQUEST_FAULTS + DELIVERY_FAULTS
        self._planned.append(Fault(kind, seconds, routes or _routes_of(kind), times))

    def draw(self, route):
        fault = self._next_planned(route)
        if fault:
            self.injected[fault.kind] += 1
        return fault

    def _next_planned(self, route):
        for fault in self._planned:
            if route in fault.routes:
                fault.times -= 1
                if not fault.times:
                    self._planned.remove(fault)
                return fault
        return None


def _routes_of(kind):
    return ("deliver",) if kind in DELIVERY_FAULTS else ANSWERS


class RateLimits:
    """Fixed windows of (requests, seconds). Discord publishes only the global one."""

    def __init__(self, enforced):
        self.enforced = enforced
        self.sizes = {
            "global": (50, 1),
            "post": (5, 5),
            "edit": (5, 5),
            "delete": (5, 1),
            "follow_up": (5, 2),
            "follow_ups": (30, 60),  # across all tokens
            "edit_original": (5, 2),
        }
        self._windows = TTLCache(100_000, 60)
        self._limited_until = 0.0
        self._banned_until = {}  # by route, or None for all

    def limit_globally(self, seconds):
        """Refuse whatever is sent with the bot's token."""
        self._limited_until = time.monotonic() + seconds

    def ban(self, seconds, *routes):
        """Refuse those routes as Cloudflare does; with none named, everything."""
        self._banned_until |= dict.fromkeys(routes or [None], time.monotonic() + seconds)

    def use_up_follow_ups(self):
        """Spend the limit that all tokens share, as other people's clicks would."""
        size, seconds = self.sizes["follow_ups"]
        self._windows["follow_ups", ""] = time.monotonic() + seconds, size

    @property
    def limited_for(self):
        return max(0, self._limited_until - time.monotonic())

    def banned_for(self, route):
        until = max(self._banned_until.get(each, 0) for each in (None, route))
        return max(0, until - time.monotonic())

    def spend(self, route, owner):
        """The bucket's size, what is left of it (below 0 if overdrawn) and when it resets."""
        is_counted = self.enforced or (route, owner) in self._windows
        if not is_counted or route not in self.sizes:
            return 1000, 999, 1.0
        size, seconds = self.sizes[route]
        now = time.monotonic()
        ends, used = self._windows.get((route, owner), (0, 0))
        if now >= ends:
            ends, used = now + seconds, 0
        self._windows[route, owner] = ends, used + 1
        return size, size - used - 1, ends - now
