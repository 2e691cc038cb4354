"""Retries with backoff while Slack is unreachable, however long the outage lasts."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from adapters.backoff import Backoff
from adapters.slack.checkup import Unreachable

FIRST_SECONDS = 1.0
LONGEST_SECONDS = 60

T = TypeVar("T")

log = logging.getLogger(__name__)


async def retry_until_reachable(attempt: Callable[[], Awaitable[T]]) -> T:
    """Retry `attempt` for as long as it raises `Unreachable`, and return its result.

    Log one warning for each distinct remedy, not one for each failure.
    """
    remedies: set[str] = set()
    backoff = Backoff(FIRST_SECONDS, LONGEST_SECONDS)
    while True:
        try:
            result = await attempt()
        except Unreachable as outage:
            text, remedy = outage.finding.text, outage.finding.remedy
            if remedy not in remedies:
                remedies.add(remedy)
                log.warning(
                    "Slack is out of reach, and is tried again",
                    extra={"error": text, "remedy": remedy},
                )
            await backoff.wait()
        else:
            if remedies:
                log.info("Slack answers again")
            return result
