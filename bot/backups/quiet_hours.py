"""Telling when few people play, since a backup pauses each server while it is copied."""

from collections import deque

from core.house.meter import Meter

_PERIOD_SECONDS = 900
_PERIODS_IN_A_DAY = 96


class TrafficMeter(Meter):
    """Counts the commands and clicks that this process has answered."""

    answers = 0

    def answered(self, platform: str, seconds: float) -> None:
        self.answers += 1


class QuietHours:
    def __init__(self, meter: TrafficMeter, now: float) -> None:
        self._meter = meter
        self._period_began_at, self._answers_before = now, meter.answers
        self._periods: deque[int] = deque(maxlen=_PERIODS_IN_A_DAY)

    def sample(self, now: float) -> None:
        if now >= self._period_began_at + _PERIOD_SECONDS:
            self._periods.append(self._meter.answers - self._answers_before)
            self._period_began_at, self._answers_before = now, self._meter.answers

    @property
    def is_quiet(self) -> bool:
        """True if the last quarter of an hour was in the quietest quarter of the last day."""
        periods = self._periods
        return not periods or periods[-1] <= sorted(periods)[len(periods) // 4]
