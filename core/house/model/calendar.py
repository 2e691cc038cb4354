"""When a server's days, weeks and months begin and end. This is a stored format."""

from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict

HOUR_SECONDS = 3600
DAY_SECONDS = 86_400
_ERAS_KEPT = 8
_FIRST_MONDAY = date(1969, 12, 29)

DailyResets = Literal["hours", "midnight"]
Period = Literal["weekly", "monthly"]


def local_time(moment: float, zone: str) -> datetime:
    """Return what the clocks in a time zone show at a Unix time."""
    return datetime.fromtimestamp(moment, ZoneInfo(zone)).replace(tzinfo=None, fold=0)


def moment_of(local: datetime, zone: str) -> float:
    """Return the Unix time at which the clocks in a time zone show that local time.

    A time that the clocks show twice means the first. One that they skip is late by the skip.
    """
    return local.replace(tzinfo=ZoneInfo(zone)).timestamp()


class Era(BaseModel):
    """A run of days with one time zone and reset rule. It starts at the last era's midnight."""

    model_config = ConfigDict(frozen=True)

    timezone: str = "UTC"
    daily_resets: DailyResets = "hours"
    since: float = 0
    first_day: int = 0
    """The number of the era's first day. Numbers run on, even if a new zone repeats a date."""

    def date_at(self, now: float) -> date:
        return datetime.fromtimestamp(now, ZoneInfo(self.timezone)).date()

    def midnight_after(self, now: float) -> float:
        tomorrow = self.date_at(now) + timedelta(days=1)
        return datetime.combine(tomorrow, time(), ZoneInfo(self.timezone)).timestamp()


class Calendar(BaseModel):
    """Numbers a server's days and weeks, across changes of its time zone."""

    model_config = ConfigDict(frozen=True)

    eras: tuple[Era, ...] = (Era(),)
    """The most recent eras, oldest first. The last era may not have begun yet."""

    def era(self, now: float) -> Era:
        return next((era for era in reversed(self.eras) if era.since <= now), self.eras[0])

    def date_at(self, now: float) -> date:
        return self.era(now).date_at(now)

    def day(self, now: float) -> int:
        era = self.era(now)
        return era.first_day + (era.date_at(now) - era.date_at(era.since)).days

    def end_of_day(self, now: float) -> float:
        return self.era(now).midnight_after(now)

    def week(self, now: float) -> int:
        """Return the number of the week at that time. A week begins on Monday."""
        return (self.date_at(now) - _FIRST_MONDAY).days // 7

    def month(self, now: float) -> int:
        today = self.date_at(now)
        return today.year * 12 + today.month

    def end_of(self, period: Period, now: float) -> float:
        """Return the midnight at which the week or the month of that time gives way to the next."""
        number_at = self.week if period == "weekly" else self.month
        end = self.end_of_day(now)
        while number_at(end) <= number_at(now):  # Day by day, since a new era may begin on any.
            end = self.end_of_day(end)
        return end

    def is_unbroken(self, earlier: float, later: float) -> bool:
        """True if no day was skipped between the claims at those two times.

        The first day of an era may be skipped.
        """
        start = self.end_of_day(earlier)
        while (end := self.end_of_day(start)) <= later:
            if start != self.era(start).since:  # The first day after a change may last minutes.
                return False
            start = end
        return True

    def changed(self, timezone: str, daily_resets: DailyResets, now: float) -> "Calendar":
        """Return a calendar in which these settings apply from the end of the current day."""
        eras, current = [era for era in self.eras if era.since <= now], self.era(now)
        if (current.timezone, current.daily_resets) != (timezone, daily_resets):
            since, day = self.end_of_day(now), self.day(now) + 1
            eras.append(
                Era(timezone=timezone, daily_resets=daily_resets, since=since, first_day=day)
            )
        return Calendar(eras=tuple(eras[-_ERAS_KEPT:]))
