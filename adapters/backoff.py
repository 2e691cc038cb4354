"""Exponential backoff, for an adapter that retries its platform."""

import asyncio
import random
from dataclasses import dataclass


@dataclass
class Backoff:
    """Counts consecutive failures, and sleeps longer after each. Set `failures` to 0 to reset."""

    first_seconds: float
    longest_seconds: float
    failures: int = 0

    async def wait(self) -> None:
        """Count a failure and sleep, twice as long as the last time, up to `longest_seconds`.

        The jitter keeps processes from retrying at the same moment.
        """
        seconds = min(self.first_seconds * 2 ** min(self.failures, 32), self.longest_seconds)
        self.failures += 1
        await asyncio.sleep(seconds * random.uniform(0.8, 1))
