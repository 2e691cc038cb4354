"""Keeps one shard connected through any outage. discord.py handles the protocol and heartbeats.

The library's own reconnect loops give up on some failures, and retry others with no pause.
"""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord
import yarl

from adapters.backoff import Backoff
from adapters.discord.internals import Reconnect, Socket
from core.chat.platform import CannotConnect

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
_LONGEST_RETRY_SECONDS = 60.0
_STEADY_SECONDS = 5.0
"""How long a connection must stay live for the reconnect backoff to be reset."""
_SPARE_LOGINS_AN_HOUR = 30
"""How many logins an hour are allowed on top of one for each shard.

Discord resets a token that logs in over 1,000 times in a day.
"""
_OPEN_SECONDS = 30.0
_RESUME_TRIES = 4
"""How many attempts are made to resume a session before a new session is started.

By then the session's own gateway host may be gone, so the new session uses the usual host.
"""

_CHECK_SHARDS = "Check the shard settings: a shard holds at most 2,500 servers."
_UPGRADE = "Discord has changed, so upgrade Upcard."
_REMEDIES = {4004: "Check DISCORD_TOKEN.", 4010: _CHECK_SHARDS, 4011: _CHECK_SHARDS}
_REMEDIES |= dict.fromkeys((4012, 4013, 4014), _UPGRADE)
_CHECK_NETWORK = "Check the network, and DISCORD_GATEWAY_URL if it is set."
_OUTAGES = (Reconnect, discord.ConnectionClosed, aiohttp.ClientError, OSError)


class LoginLimiter:
    """Lets shards start new gateway sessions one at a time, and only so many in an hour."""

    def __init__(self, shards: int) -> None:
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
            yield not self._logins
            self._logins.append(time.monotonic())


class Shard:
    """One shard's connection to the gateway, which is resumed or reopened whenever it drops."""

    def __init__(
        self, client: discord.Client, number: int, limiter: LoginLimiter, live: set[int]
    ) -> None:
        """`live` holds the numbers of the connected shards, and is shared with `Gateway`.

        `Gateway` adds this shard once Discord accepts its session; the shard removes itself.
        """
        self._client = client
        self._number = number
        self._limiter = limiter
        self._live = live
        self._backoff = Backoff(RETRY_SECONDS, _LONGEST_RETRY_SECONDS)
        self._socket: Socket | None = None
        self._tries = 0
        """The number of connection attempts since the shard was last live."""

    async def run(self, gateway_url: str | None) -> None:
        """Connect, handle events, and reconnect after every failure, until cancelled.

        Raise `CannotConnect` if Discord refuses the token or the settings.
        """
        gateway = yarl.URL(gateway_url or Socket.DEFAULT_URL)
        while True:
            self._tries += 1
            try:
                self._socket = await self._open(gateway)
                await self._listen(self._socket)
            except _OUTAGES as error:
                if isinstance(error, discord.ConnectionClosed) and error.code in _REMEDIES:
                    closed = f"Discord closed the connection with code {error.code}."
                    raise CannotConnect(f"{closed} {_REMEDIES[error.code]}") from None
                if self._tries == 1:
                    log.warning(
                        "Discord's gateway did not answer, and is tried again",
                        extra={"address": str(gateway), "remedy": _CHECK_NETWORK},
                    )
            except Exception:
                log.exception("Discord's gateway sent something unexpected")
            await self._backoff.wait()

    async def _open(self, gateway: yarl.URL) -> Socket:
        if self._socket and self._socket.can_resume and self._tries <= _RESUME_TRIES:
            async with asyncio.timeout(_OPEN_SECONDS):
                return await self._socket.resume()
        async with self._limiter.turn() as is_first, asyncio.timeout(_OPEN_SECONDS):
            return await Socket.identify(self._client, self._number, gateway, is_first=is_first)

    async def _listen(self, socket: Socket) -> None:
        code, steady_at = 4000, math.inf  # This code leaves the session open, to be resumed.
        try:
            while self._number not in self._live:
                await socket.take_event()
            if self._tries > 1:
                log.info("Discord's gateway answers again")
            self._tries, steady_at = 0, time.monotonic() + _STEADY_SECONDS
            while True:
                await socket.take_event()
        except asyncio.CancelledError:
            code = 1000
            raise
        finally:
            self._live.discard(self._number)
            if time.monotonic() > steady_at:
                self._backoff.failures = 0
            await socket.close(code)
