"""Failures to inject into the bot's requests."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    status: int = 200
    """429 or a 5xx."""
    retry_after: float = 1
    error: str = ""
    """Such as "token_expired", in an answer of `ok: false`."""
    redirect: str = ""
    """For a download, the address to which it is sent on."""
    hang_up: bool = False
    """Close the connection with no answer."""
    takes_effect: bool = False
    """Whether Slack does the work although it answers with one of the failures above."""
    delay_before: float = 0
    """Seconds before the request takes effect, which lets a later one overtake it."""
    delay_after: float = 0
    """Seconds between the effect and the answer. Past the bot's patience, a time-out."""

    @property
    def fails(self):
        return self.status != 200 or bool(self.error) or self.hang_up


NO_FAULT = Fault()


class Faults:
    """A route is an API method's name, "response_url", "upload" or "download"."""

    def __init__(self):
        self.choose = lambda route: None
        """Replace this to decide on every request, say from a seeded generator."""
        self.injected = Counter()
        self._planned = defaultdict(deque)

    def plan(self, route, fault, times=1):
        """Strike the next requests on a route."""
        self._planned[route].extend([fault] * times)

    def take(self, route):
        planned = self._planned[route]
        fault = planned.popleft() if planned else self.choose(route)
        if fault:
            self.injected[route] += 1
        return fault or NO_FAULT
