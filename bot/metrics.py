"""Exposes what the bot's `Meter` counts and times as Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from bot.backups.quiet_hours import TrafficMeter

# Both platforms allow three seconds for an answer.
BUCKETS_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10, 60)


class PrometheusMeter(TrafficMeter):
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._answers = self._seconds("answer", "Time taken to answer.", "platform")
        self._lock_waits = self._seconds("lock_wait", "Time spent waiting for a table.")
        self._timer_lags = self._seconds("timer_lag", "How late timers fire.")
        self._refusals = self._counter("refusals", "Actions refused.", "platform", "reason")
        self._throttles = self._counter("throttled", "Replies of 429.", "platform")
        self.open_tables = Gauge(
            "upcard_open_tables", "Open tables in the store.", ["platform"], registry=self.registry
        )
        self.backup_age = Gauge(
            "upcard_backup_age_seconds", "Age of the newest backup.", registry=self.registry
        )

    def answered(self, platform: str, seconds: float) -> None:
        super().answered(platform, seconds)
        self._answers.labels(platform).observe(seconds)

    def refused(self, platform: str, reason: str) -> None:
        self._refusals.labels(platform, reason).inc()

    def throttled(self, platform: str) -> None:
        self._throttles.labels(platform).inc()

    def waited_for_lock(self, seconds: float) -> None:
        self._lock_waits.observe(seconds)

    def fired_timer(self, lag_seconds: float) -> None:
        self._timer_lags.observe(lag_seconds)

    def _seconds(self, name: str, meaning: str, *labels: str) -> Histogram:
        return Histogram(
            f"upcard_{name}_seconds",
            meaning,
            labels,
            registry=self.registry,
            buckets=BUCKETS_SECONDS,
        )

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"upcard_{name}", meaning, labels, registry=self.registry)
