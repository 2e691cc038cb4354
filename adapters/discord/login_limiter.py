"""Rations new gateway sessions, since Discord resets a token that starts over 1,000 in a day.

A process that is restarted again and again remembers none of its logins, so Discord's own count is
read before each. If it cannot be read, a login comes only after a long wait.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from adapters.discord.api import Json
from core.chat.platform import Undelivered

log = logging.getLogger(__name__)

_SPARE_LOGINS_AN_HOUR = 30
"""How many logins an hour a process may make on top of one for each shard."""
_FEW_LOGINS = 100
"""With no more logins left than this, they are spread over the time until Discord renews them."""
_RESERVE = 20
"""How many logins are never spent, since other processes may have read the same count."""
_SHORTEST_WAIT_SECONDS = 5.0
_UNCOUNTED_LOGIN_SECONDS = 300
"""The time between the whole bot's logins while their count cannot be read: 288 in a day."""
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.25, 30.0


class LoginLimiter:
    """Lets shards start new gateway sessions one at a time, and only while logins can be spared."""

    def __init__(
        self, shards: int, shard_count: int, read_limit: Callable[[], Awaitable[Json]]
    ) -> None:
        """`shards` of the bot's `shard_count` are this process's.

        `read_limit` returns Discord's `session_start_limit`.
        """
        self._read_limit = read_limit
        self._uncounted_wait_seconds = _UNCOUNTED_LOGIN_SECONDS * shard_count / shards
        self._lock = asyncio.Lock()
        self._logins: deque[float] = deque(maxlen=shards + _SPARE_LOGINS_AN_HOUR)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[bool]:
        """Wait until a shard may log in, and hold off the other shards until the block ends.

        Yield True for the first login. Before any other, discord.py must wait the 5 seconds that
        Discord asks.
        """
        async with self._lock:
            if len(self._logins) == self._logins.maxlen:
                await asyncio.sleep(self._logins[0] + 3600 - time.monotonic())
            await self._wait_while_few_are_left()
            yield not self._logins
            self._logins.append(time.monotonic())

    async def _wait_while_few_are_left(self) -> None:
        enough = _FEW_LOGINS
        while (limit := await self._keep_reading_limit()) and limit["remaining"] <= enough:
            shares = max(limit["remaining"] - _RESERVE, 0) + 1
            seconds = max(limit["reset_after"] / 1000 / shares, _SHORTEST_WAIT_SECONDS)
            log.warning(
                "Few of Discord's daily logins are left, so this one waits. "
                "Look for what keeps restarting Upcard",
                extra={"remaining": limit["remaining"], "seconds": round(seconds)},
            )
            await asyncio.sleep(seconds)
            enough = _RESERVE

    async def _keep_reading_limit(self) -> Json | None:
        """Return Discord's count, or None after waiting long enough to log in without it."""
        waited = 0.0
        while waited < self._uncounted_wait_seconds:
            try:
                return await self._read_limit()
            except Undelivered as error:
                if not waited:
                    log.warning(
                        "Discord did not say how many logins are left. "
                        "This one waits until it does, or for these seconds",
                        extra={"error": str(error), "seconds": round(self._uncounted_wait_seconds)},
                    )
            pause = min(waited + _FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS)
            await asyncio.sleep(pause)
            waited += pause
        return None
