"""Sits out an outage, however long it lasts."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from adapters.backoff import Backoff
from adapters.slack.checkup import Unreachable

FIRST_SECONDS = 1.0
LONGEST_SECONDS = 60

T = TypeVar("T")

log = logging.getLogger(__name__)


async def patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try until Slack can be reached, with one warning for each thing to check."""
    remedies: set[str] = set()
    backoff = Backoff(FIRST_SECONDS, LONGEST_SECONDS)
    while True:
        try:
            result = await attempt()
        except Unreachable as outage:
            text, remedy = outage.finding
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
