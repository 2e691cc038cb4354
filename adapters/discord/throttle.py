"""Holds back requests for as long as Discord, or Cloudflare in front of it, refuses them.

discord.py waits out a 429 within one request, and forgets it when that request gives up. But 10,000
refusals in ten minutes get an address banned, and each request during a ban prolongs it.

Cloudflare's 429 does not say whether it blocks one route or the whole address. So it pauses one
kind of route, and a ban of the address is found out by one refusal on each kind.
"""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import aiohttp
import yarl
from cachetools import LRUCache

from adapters.discord.failures import FAILURES
from adapters.discord.internals import api_url
from core.chat.platform import MessageGone, Throttled, Undelivered
from core.house.model.meter import Meter

log = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 6.0
"""The longest rate limit that a request waits out rather than fail. A channel's lasts 5 s."""
BAN_SECONDS = 600.0
"""How long Cloudflare's block is assumed to last if it has no usable Retry-After header."""

_FORBIDDEN_SECONDS = 30.0
"""The pause after unexplained 403s, which name no time to wait."""
_MOST_FORBIDDEN = 20
"""How many routes of one kind must get an unexplained 403 in a row to pause the whole kind."""
_REMEMBERED = 500
_OLD_MESSAGE_LIMIT = 30046
_CALLBACKS, _TOKENS, _CHANNELS = "interactions", "webhooks", "channels"


class TryAgain(Exception):
    """The bot's global rate limit was reached. The request had no effect, and can be retried."""


class _Route(NamedTuple):
    """Requests with the same method and address."""

    method: str
    kind: str
    """The first part of the path, such as "channels"."""
    rest: str


_FOLLOW_UPS = _Route("POST", _TOKENS, "")
"""Stands for all follow-ups, which share one rate limit whatever their tokens."""


class Throttle:
    """Records Discord's rate limits and blocks, and delays or fails requests while they last.

    It sees every request through the aiohttp hooks in `trace`, discord.py's own retries too.
    """

    def __init__(self, platform: str, meter: Meter) -> None:
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._hold_back)
        self.trace.on_request_end.append(self._inspect)
        self.token_refused = asyncio.Event()
        self._platform = platform
        self._meter = meter
        self._global_limit_until = 0.0
        """When Discord's limit on the whole bot ends. Requests wait for that, unless it is long."""
        self._long_global_limit_until = 0.0
        self._kinds_paused_until: dict[str, float] = {}
        self._routes_paused_until: LRUCache[_Route, float] = LRUCache(_REMEMBERED)
        self._last_forbidden: LRUCache[_Route, bool] = LRUCache(_REMEMBERED)
        """The routes whose last answer was an unexplained 403."""
        self._forbidden_in_a_row: defaultdict[str, set[_Route]] = defaultdict(set)
        """For each kind, the routes that got such a 403 since the kind's last other answer."""

    @property
    def can_answer(self) -> bool:
        """True unless first responses are blocked, when not even a click can be answered."""
        return not self._is_kind_paused(_CALLBACKS)

    @property
    def can_post(self) -> bool:
        """True unless posts and edits in channels are blocked, or the bot is limited for long."""
        return not (self._is_kind_paused(_CHANNELS) or self._has_long_global_limit)

    @property
    def _has_long_global_limit(self) -> bool:
        return time.monotonic() < self._long_global_limit_until

    def _is_kind_paused(self, kind: str) -> bool:
        return time.monotonic() < self._kinds_paused_until.get(kind, 0)

    async def _hold_back(
        self, _: object, __: object, request: aiohttp.TraceRequestStartParams
    ) -> None:
        if (route := _route_of(request)) is None:
            return
        while "Authorization" in request.headers:
            if self.token_refused.is_set():
                raise Undelivered("Discord has refused the bot's token")
            if self._has_long_global_limit:
                raise Throttled("Discord has asked the bot for a pause")
            if (seconds := self._global_limit_until - time.monotonic()) <= 0:
                break
            await asyncio.sleep(seconds)
        if self._is_kind_paused(route.kind):
            raise Throttled("Discord blocks this kind of route for a while")
        paused_until = max(
            self._routes_paused_until.get(it, 0) for it in (route, _bucket_of(route))
        )
        if paused_until > time.monotonic():
            raise Throttled("Discord has asked for a pause on this route")

    async def _inspect(self, _: object, __: object, request: aiohttp.TraceRequestEndParams) -> None:
        if (route := _route_of(request)) is None:
            return
        response, is_as_bot = request.response, "Authorization" in request.headers
        if response.status == 401 and is_as_bot and not request.url.path.endswith("/@me"):
            self.token_refused.set()  # A login reports its own refusal.
        if response.status == 429:
            await self._note_limit(route, response, is_as_bot=is_as_bot)
        elif response.status == 403 and await _code_of(response) not in FAILURES:
            self._note_forbidden(route)
        else:
            self._last_forbidden.pop(route, None)
            self._forbidden_in_a_row.pop(route.kind, None)

    async def _note_limit(
        self, route: _Route, response: aiohttp.ClientResponse, *, is_as_bot: bool
    ) -> None:
        """Record a 429. Raise an error, unless discord.py should wait for the limit and retry."""
        self._meter.throttled(self._platform)
        await response.read()
        # Discord's own are JSON, and have a Via header. Any other is Cloudflare's.
        if "Via" not in response.headers or response.content_type != "application/json":
            asked = response.headers.get("Retry-After", "")
            self._pause_kind(route.kind, int(asked) if asked.isdecimal() else BAN_SECONDS, 429)
            raise Throttled("Discord blocks this kind of route for a while")
        body = await response.json()
        if body.get("code") == _OLD_MESSAGE_LIMIT:
            raise MessageGone("Discord limits the edits of a message over an hour old")
        seconds = float(body["retry_after"])
        if body.get("global") and is_as_bot:
            self._note_global_limit(seconds)
            raise TryAgain("Discord limits the whole bot")
        if seconds > LONGEST_WAIT_SECONDS:
            self._routes_paused_until[_bucket_of(route)] = time.monotonic() + seconds
            log.warning("Discord limits one route", extra={"seconds": round(seconds)})
            raise Throttled("Discord has asked for a pause on this route")

    def _note_forbidden(self, route: _Route) -> None:
        """Pause a route at its second unexplained 403 in a row, and its kind if many get one.

        The cause may lie in one message or one server, which must not hold up the others.
        """
        if route in self._last_forbidden:
            self._routes_paused_until[route] = time.monotonic() + _FORBIDDEN_SECONDS
        self._last_forbidden[route] = True
        (in_a_row := self._forbidden_in_a_row[route.kind]).add(route)
        if len(in_a_row) >= _MOST_FORBIDDEN:
            in_a_row.clear()
            self._pause_kind(route.kind, _FORBIDDEN_SECONDS, 403)

    def _pause_kind(self, kind: str, seconds: float, status: int) -> None:
        if not self._is_kind_paused(kind):
            log.error(
                "Discord blocks one kind of route for this address. None of that kind is sent "
                "meanwhile, and no clock runs if play depends on it",
                extra={"routes": f"/{kind}", "status": status, "seconds": round(seconds)},
            )
        until = time.monotonic() + seconds
        self._kinds_paused_until[kind] = max(self._kinds_paused_until.get(kind, 0), until)

    def _note_global_limit(self, seconds: float) -> None:
        self._global_limit_until = max(self._global_limit_until, time.monotonic() + seconds)
        if seconds <= LONGEST_WAIT_SECONDS:
            return
        if not self._has_long_global_limit:
            log.warning(
                "Discord limits the whole bot. Only clicks are answered meanwhile, "
                "and no clock runs",
                extra={"seconds": round(seconds)},
            )
        self._long_global_limit_until = self._global_limit_until


def _route_of(
    request: aiohttp.TraceRequestStartParams | aiohttp.TraceRequestEndParams,
) -> _Route | None:
    """Return a request's route, or None if the request is for the gateway or for a file."""
    url, prefix = str(request.url), _prefix_of(api_url())
    if not url.startswith(prefix):
        return None
    kind, _, rest = url.removeprefix(prefix).partition("/")
    return _Route(request.method, kind, rest)


def _bucket_of(route: _Route) -> _Route:
    """Return the route that stands for all those which share a rate limit with this one."""
    return _FOLLOW_UPS if route[:2] == _FOLLOW_UPS[:2] else route


@lru_cache(maxsize=1)
def _prefix_of(base: str) -> str:
    """Return how the API's URLs begin once aiohttp has normalised them, as by dropping port 443."""
    return str(yarl.URL(base + "/"))


async def _code_of(response: aiohttp.ClientResponse) -> object:
    """Return the error code in a response, or None if the response has none."""
    with suppress(aiohttp.ContentTypeError, ValueError):
        if isinstance(body := await response.json(), dict):
            return body.get("code")
    return None
