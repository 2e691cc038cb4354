"""Detects when few people are playing, since a backup pauses each chat server that it copies."""

from collections import deque

from core.house.model.meter import Meter

_PERIOD_SECONDS = 900
_PERIODS_IN_A_DAY = 96


class TrafficMeter(Meter):
    """Counts the commands and clicks that this process has answered."""

    answers = 0

    def answered(self, platform: str, seconds: float) -> None:
        self.answers += 1


class QuietHours:
    """Tracks this process's traffic over the last day, in periods of 15 minutes."""

    def __init__(self, meter: TrafficMeter, now: float) -> None:
        self._meter = meter
        self._period_began_at, self._answers_before = now, meter.answers
        self._periods: deque[int] = deque(maxlen=_PERIODS_IN_A_DAY)

    def sample(self, now: float) -> None:
        """Record the current period's traffic and start a new period, if 15 minutes have passed."""
        if now >= self._period_began_at + _PERIOD_SECONDS:
            self._periods.append(self._meter.answers - self._answers_before)
            self._period_began_at, self._answers_before = now, self._meter.answers

    @property
    def is_quiet(self) -> bool:
        """True if the latest period is in the day's quietest 25%, or no period has ended yet."""
        periods = self._periods
        return not periods or periods[-1] <= sorted(periods)[len(periods) // 4]
