"""The recap of a day's puzzle, and the server's streak that it shows. This is a stored format."""

from dataclasses import dataclass, replace
from datetime import date

from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS, Calendar
from core.house.model.place import Place
from core.house.model.revised import Revised

RECAP_SECONDS = 2 * (DAY_SECONDS + HOUR_SECONDS)
"""The TTL of a day's scores and recap: that day and the next, even if the clocks go back."""


@dataclass(frozen=True, slots=True)
class ServerStreak(Revised):
    """The days in a row on which somebody in a server finished the puzzle."""

    days: int = 0
    extended_at: float = 0
    """When the puzzle was first finished on the streak's last day."""

    def includes(self, calendar: Calendar, now: float) -> bool:
        """True if the day of that time has been counted already."""
        return self.days > 0 and now < calendar.end_of_day(self.extended_at)

    def extended(self, calendar: Calendar, now: float) -> "ServerStreak":
        """Return the streak with a new day counted. After a missed day, the streak starts over."""
        days = self.days if calendar.is_unbroken(self.extended_at, now) else 0
        return replace(self, days=days + 1, extended_at=now)


@dataclass(frozen=True, slots=True)
class Recap:
    """A day's recap, stored until it is posted. The day's scores are in `PUZZLE_FINISHERS`."""

    place: Place
    day: int
    date: date
    streak: int
    """The length of the server's streak on that day."""
    language: str
