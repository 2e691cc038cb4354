"""Sits out an outage, however long it lasts."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

import structlog

from adapters.slack.checkup import Unreachable

FIRST_SECONDS = 1.0
LONGEST_SECONDS = 60

T = TypeVar("T")

log = structlog.get_logger()


async def patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try until Slack can be reached, with one warning for each thing to check."""
    remedies: set[str] = set()
    waits = pauses()
    while True:
        try:
            result = await attempt()
        except Unreachable as outage:
            text, remedy = outage.finding
            if remedy not in remedies:
                remedies.add(remedy)
                log.warning(f"{text} Upcard keeps trying.", remedy=remedy)
            await asyncio.sleep(next(waits))
        else:
            if remedies:
                log.info("Slack answers again")
            return result


def pauses() -> Iterator[float]:
    seconds = FIRST_SECONDS
    while True:
        yield seconds
        seconds = min(2 * seconds, LONGEST_SECONDS)
