"""Estimates a platform's time, so that an interaction's age is right even if the host's is wrong.

No timestamp can arrive before it was made, so the newest one, plus the time since it arrived, is a
lower bound on the platform's time. Interactions carry timestamps, and so does every HTTP response,
in its `Date` header. A response also gives an upper bound, which corrects a wrong estimate.
"""

import math
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from types import SimpleNamespace

import aiohttp

_SLOWEST_RATE = 0.9995
"""The slowest that the platform's clock is assumed to run, as a fraction of the host's rate.

NTP allows a clock to be 500 ppm fast.
"""
_DATE_RESOLUTION_SECONDS = 1


class PlatformClock:
    """A lower bound on the platform's current Unix time, kept from the timestamps it sends."""

    def __init__(self, monotonic: Callable[[], float]) -> None:
        self._monotonic = monotonic
        self._timestamp, self._seen_at = -math.inf, 0.0

    def watch(self, trace: aiohttp.TraceConfig) -> None:
        """Correct the clock from the `Date` header of each response to a session using `trace`."""
        trace.on_request_start.append(self._note_request)
        trace.on_request_end.append(self._read_date)

    def age_of(self, timestamp: float) -> float:
        """Return the age in seconds of a platform timestamp that has just arrived.

        The result may be too low. A timestamp that is ahead of the estimate advances the clock.
        """
        if (age := self._now() - timestamp) > 0:
            return age
        self._set(timestamp)
        return 0

    def _now(self) -> float:
        return self._timestamp + (self._monotonic() - self._seen_at) * _SLOWEST_RATE

    def _set(self, timestamp: float) -> None:
        self._timestamp, self._seen_at = timestamp, self._monotonic()

    async def _note_request(self, _: object, context: SimpleNamespace, __: object) -> None:
        context.sent_at = self._monotonic()

    async def _read_date(
        self, _: object, context: SimpleNamespace, request: aiohttp.TraceRequestEndParams
    ) -> None:
        if date := _unix_time(request.response.headers.get("Date", "")):
            round_trip = self._monotonic() - context.sent_at
            if not date <= self._now() <= date + _DATE_RESOLUTION_SECONDS + round_trip:
                self._set(date)


@lru_cache(maxsize=1)  # All the responses of one second have the same date.
def _unix_time(date: str) -> int | None:
    parsed = parsedate_tz(date)
    return mktime_tz(parsed) if parsed else None
