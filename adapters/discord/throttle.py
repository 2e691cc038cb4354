"""Holds back requests for as long as Discord has rate limited or banned the bot.

discord.py waits out a 429 within one request, and forgets it when that request gives up. But 10,000
refusals in ten minutes get an address banned, and each request during a ban prolongs it.
"""

import asyncio
import logging
import time

import aiohttp
from cachetools import LRUCache

from adapters.discord.internals import api_url
from core.chat.platform import MessageGone, Throttled, Undelivered
from core.house.model.meter import Meter

log = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 6.0
"""The longest rate limit that a request waits out rather than fail. A channel's lasts 5 s."""
BAN_SECONDS = 600.0
"""How long a ban is assumed to last if its response has no usable Retry-After header."""

_OLD_MESSAGE_LIMIT = 30046


class TryAgain(Exception):
    """The bot's global rate limit was reached. The request had no effect, and can be retried."""


class Throttle:
    """Records Discord's rate limits and bans, and delays or fails requests while they last.

    It sees every request through the aiohttp hooks in `trace`, discord.py's own retries too.
    """

    def __init__(self, platform: str, meter: Meter) -> None:
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._hold_back)
        self.trace.on_request_end.append(self._inspect)
        self.token_refused = asyncio.Event()
        self._platform = platform
        self._meter = meter
        self._banned_until = self._limited_until = self._silent_until = 0.0
        self._routes_limited_until: LRUCache[tuple[str, str], float] = LRUCache(500)

    @property
    def is_banned(self) -> bool:
        """True while Discord bans this IP address, when not even a click may be answered."""
        return time.monotonic() < self._banned_until

    @property
    def is_silenced(self) -> bool:
        """True during a ban or a long global rate limit, when the bot may not post or edit.

        Unless it is banned, the bot may still answer interactions.
        """
        return self.is_banned or time.monotonic() < self._silent_until

    async def _hold_back(
        self, _: object, __: object, request: aiohttp.TraceRequestStartParams
    ) -> None:
        if self.is_banned:
            raise Throttled("Discord has banned this address for a while")
        if self._routes_limited_until.get((request.method, request.url.path), 0) > time.monotonic():
            raise Throttled("Discord has asked for a pause on this route")
        while "Authorization" in request.headers:
            if self.token_refused.is_set():
                raise Undelivered("Discord has refused the bot's token")
            if self.is_silenced:
                raise Throttled("Discord has asked the bot for a pause")
            if (seconds := self._limited_until - time.monotonic()) <= 0:
                return
            await asyncio.sleep(seconds)

    async def _inspect(self, _: object, __: object, request: aiohttp.TraceRequestEndParams) -> None:
        response, is_as_bot = request.response, "Authorization" in request.headers
        if response.status == 401 and is_as_bot and not request.url.path.endswith("/@me"):
            self.token_refused.set()  # A login reports its own refusal.
        if response.status != 429 or not str(request.url).startswith(api_url()):
            return
        self._meter.throttled(self._platform)
        await response.read()
        # A 429 from Cloudflare is a ban. Discord's own are JSON, and have a Via header.
        if "Via" not in response.headers or response.content_type != "application/json":
            asked = response.headers.get("Retry-After", "")
            raise self._ban(int(asked) if asked.isdecimal() else BAN_SECONDS)
        body = await response.json()
        if body.get("code") == _OLD_MESSAGE_LIMIT:
            raise MessageGone("Discord limits the edits of a message over an hour old")
        seconds = float(body["retry_after"])
        if body.get("global") and is_as_bot:
            self._limit_bot(seconds)
            raise TryAgain("Discord limits the whole bot")
        if seconds > LONGEST_WAIT_SECONDS:
            until = time.monotonic() + seconds
            self._routes_limited_until[request.method, request.url.path] = until
            log.warning("Discord limits one route", extra={"seconds": round(seconds)})
            raise Throttled("Discord has asked for a pause on this route")

    def _ban(self, seconds: float) -> Throttled:
        if not self.is_banned:
            log.error(
                "Discord has banned this address. Nothing is sent meanwhile, and no clock runs",
                extra={"seconds": round(seconds)},
            )
        self._banned_until = max(self._banned_until, time.monotonic() + seconds)
        return Throttled("Discord has banned this address for a while")

    def _limit_bot(self, seconds: float) -> None:
        self._limited_until = max(self._limited_until, time.monotonic() + seconds)
        if seconds <= LONGEST_WAIT_SECONDS:
            return
        if not self.is_silenced:
            log.warning(
                "Discord limits the whole bot. Only clicks are answered meanwhile, "
                "and no clock runs",
                extra={"seconds": round(seconds)},
            )
        self._silent_until = self._limited_until
