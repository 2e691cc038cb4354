"""When the tournaments of a series are held. This is a stored format."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, Self

from core.house.model.calendar import HOUR_SECONDS, moment_of

Repeat = Literal["daily", "weekly"]
PauseReason = Literal["cancellations", "play not allowed"]

CANCELLED_BEFORE_PAUSE = 3
SHORTEST_ENTRIES_SECONDS = 600
"""The least time for which a series' next tournament takes entries."""
_PERIODS: dict[Repeat, timedelta] = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}


@dataclass(frozen=True, slots=True)
class Series:
    """A series' schedule, as of one of its tournaments."""

    repeat: Repeat
    local_start: datetime
    """That tournament's start on the server's clocks, with no zone, so no clock change moves it."""
    cancelled_in_a_row: int = 0
    """How many tournaments were cancelled right before that one."""
    is_first: bool = True
    """True if that tournament is the one that an admin opened."""

    @property
    def longest_seconds(self) -> float:
        """How long a tournament may last, even on the day that loses an hour."""
        return _PERIODS[self.repeat].total_seconds() - HOUR_SECONDS - SHORTEST_ENTRIES_SECONDS

    def one_later(self) -> Self:
        return replace(self, local_start=self.local_start + _PERIODS[self.repeat])

    def still_ahead(self, zone: str, now: float) -> Self:
        """Return the schedule at its first start, from this one on, that leaves time to enter."""
        series = self
        while moment_of(series.local_start, zone) < now + SHORTEST_ENTRIES_SECONDS:
            series = series.one_later()
        return series
