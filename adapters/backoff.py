"""How long an adapter waits before it tries its platform again."""

import asyncio
import random
from dataclasses import dataclass


@dataclass
class Backoff:
    first_seconds: float
    longest_seconds: float
    failures: int = 0

    async def wait(self) -> None:
        """Twice as long after each failure. The jitter keeps processes from returning together."""
        seconds = min(self.first_seconds * 2 ** min(self.failures, 32), self.longest_seconds)
        self.failures += 1
        await asyncio.sleep(seconds * random.uniform(0.8, 1))
