"""Keeps one shard connected through any outage. discord.py handles the protocol and heartbeats.

The library's own reconnect loops give up on some failures, and retry others with no pause.
"""

import asyncio
import logging
import math
import time

import aiohttp
import discord
import yarl

from adapters.backoff import Backoff
from adapters.discord.internals import Reconnect, Socket
from adapters.discord.login_limiter import LoginLimiter
from core.chat.platform import CannotConnect

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
_LONGEST_RETRY_SECONDS = 60.0
_STEADY_SECONDS = 5.0
"""How long a connection must stay live for the reconnect backoff to be reset."""
_OPEN_SECONDS = 30.0
_RESUME_TRIES = 9
"""How many attempts, in about two minutes, are made to resume before a new session is started."""
_TRIES_AT_OWN_HOST = 3
"""How many of those go to the session's own host. That may be gone, so the rest use the usual."""

_CHECK_SHARDS = "Check the shard settings: a shard holds at most 2,500 servers."
_UPGRADE = "Discord has changed, so upgrade Upcard."
_REMEDIES = {4004: "Check DISCORD_TOKEN.", 4010: _CHECK_SHARDS, 4011: _CHECK_SHARDS}
_REMEDIES |= dict.fromkeys((4012, 4013, 4014), _UPGRADE)
_CHECK_NETWORK = "Check the network, and DISCORD_GATEWAY_URL if it is set."
_OUTAGES = (Reconnect, discord.ConnectionClosed, aiohttp.ClientError, OSError)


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
            host = None if self._tries <= _TRIES_AT_OWN_HOST else gateway
            async with asyncio.timeout(_OPEN_SECONDS):
                return await self._socket.resume(host)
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
