"""Calls Slack's Web API with one token, and raises its failures as the chat's exceptions."""

import asyncio
import json
import logging
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any
from urllib.parse import urljoin

import aiohttp
from cachetools import LRUCache
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.downloads import read_at_most
from adapters.slack.blocks import simplified
from adapters.slack.errors import BLOCKS_REFUSED, DEAD_TOKEN, GONE, THROTTLED, barrier_of
from adapters.slack.hosts import is_slacks
from adapters.slack.markup import Json
from core.chat.message import Attachment
from core.chat.platform import Barrier, ChannelClosed, MessageGone, Undelivered
from core.house.model.meter import Meter

TIMEOUT_SECONDS = 10
LONGEST_THROTTLE_WAIT_SECONDS = 2
"""The longest Retry-After that a call waits out rather than fail."""
REFUSED_TOKEN_PAUSE_SECONDS = 10
"""How long calls fail without being sent after Slack has refused their token."""
LIMIT_WINDOW_SECONDS = 60
"""The period over which Slack counts calls against a rate limit."""
RESPONSE_URL = "response_url"
MOST_DIRECT_CHANNELS = 100
MOST_REDIRECTS = 3
MOST_CONNECTIONS = 150
CONNECTIONS_FOR_REFUSALS = 50
"""How many of the connections brief refusals may hold. The rest are always left to play."""

log = logging.getLogger(__name__)
library_log = logging.getLogger("slack")
# Below this level the libraries log whole payloads, response URLs included.
library_log.setLevel(logging.ERROR)


class CallRejected(Undelivered):
    """Slack answered a call with an error, whose name is in `code`."""

    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"{method}: {code}")
        self.code = code


class Verdict(Enum):
    """What became of a payload for a response URL."""

    ACCEPTED = auto()
    THROTTLED = auto()
    """The channel is rate limited. The URL can be used once the pause is over."""
    REFUSED = auto()
    """The URL is used up or expired, or Slack rejected the payload."""


@dataclass(slots=True)
class ResponseUrl:
    """An interaction's `response_url`, with its expiry time and its remaining uses.

    Slack allows five uses in thirty minutes. It expires a minute early here, for slow clocks.
    """

    address: str = field(repr=False)
    expires: float = field(default_factory=lambda: time.time() + 29 * 60)
    uses: int = 5
    reserved: int = 0
    """How many uses are kept for answering the person, and may not be spent on other edits."""

    @property
    def uses_left(self) -> int:
        return self.uses if time.time() < self.expires else 0


def open_session(*traces: aiohttp.TraceConfig) -> aiohttp.ClientSession:
    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=MOST_CONNECTIONS),
        timeout=timeout,
        cookie_jar=aiohttp.DummyCookieJar(),
        trace_configs=list(traces),
    )


class Api:
    """A Slack client for one token, which tracks that token's rate limits and scopes."""

    def __init__(self, session: aiohttp.ClientSession, url: str, token: str, meter: Meter) -> None:
        # No retry handlers: the default one repeats a post whose answer was lost.
        self.client = AsyncWebClient(
            token or None, url, session=session, logger=library_log, retry_handlers=[]
        )
        self.direct_channels: LRUCache[str, None] = LRUCache(MOST_DIRECT_CHANNELS)
        """The ids of direct message channels from which interactions recently came.

        Slack's errors do not distinguish such channels from private ones.
        """
        self.scopes: frozenset[str] = frozenset()
        """The token's scopes, as Slack's latest response listed them. A reinstall may add some."""
        self._session = session
        self._meter = meter
        self._paused_until: dict[tuple[str, str], float] = {}
        """When each recent Retry-After ends, by route and channel.

        A response URL's limit is its channel's. A method's is the workspace's, so has no channel.
        """
        self._refused_at: float | None = None
        self._logged_policies: set[str] = set()

    @property
    def was_refused(self) -> bool:
        """True if Slack has refused the token as invalid, and no call has succeeded since."""
        return self._refused_at is not None

    def pause_seconds(self, route: str, channel: str = "") -> float:
        """Return the seconds left of the route's Retry-After, or 0 if it is not rate limited."""
        return max(0.0, self._paused_until.get((route, channel), 0) - time.monotonic())

    def was_throttled(self, route: str, channel: str = "") -> bool:
        """True if the route was rate limited within the last `LIMIT_WINDOW_SECONDS`."""
        until = self._paused_until.get((route, channel))
        return until is not None and until > time.monotonic() - LIMIT_WINDOW_SECONDS

    async def call(self, method: str, **arguments: Any) -> AsyncSlackResponse:
        """Call a Web API method. Raise `Undelivered` if it fails.

        Retry once after a short rate limit, or with simpler blocks if Slack refuses the blocks.
        """
        try:
            return await self._call(method, arguments)
        except CallRejected as declined:
            if declined.code in BLOCKS_REFUSED and "blocks" in arguments:
                return await self._call(method, simplified(arguments))
            # A throttled call took no effect, so it is safe to repeat. An update would be stale.
            if declined.code in THROTTLED and method != "chat.update":
                return await self._call(method, arguments)
            raise

    async def upload(self, person: str, attachment: Attachment) -> None:
        """Send a file by direct message."""
        opened = await self.call("conversations.open", users=person)
        await self._wait_for("files")
        with self._translating_errors("files"):
            await self.client.files_upload_v2(
                channel=opened["channel"]["id"],
                filename=attachment.name,
                content=attachment.content,
                alt_txt=attachment.description[:1000] if attachment.is_picture else None,
            )

    async def download(self, address: str, limit_bytes: int) -> bytes:
        """Download a file that someone uploaded to the app, cut off after `limit_bytes`.

        The request carries the token, so neither it nor a redirect may leave Slack's hosts.
        """
        headers = {"Authorization": f"Bearer {self.client.token}"}
        for _ in range(MOST_REDIRECTS + 1):
            if not is_slacks(address, self.client.base_url):
                raise Undelivered("download: the file is not on a host of Slack's")
            with self._translating_errors("download"):
                async with self._session.get(
                    address, headers=headers, allow_redirects=False, proxy=self.client.proxy
                ) as response:
                    if "Location" not in response.headers:
                        return await _file_in(response, limit_bytes)
                    address = urljoin(address, response.headers["Location"])
        raise Undelivered("download: too many redirects")

    async def rewrite(self, url: ResponseUrl, channel: str, payload: Json) -> Verdict:
        """Replace the message that was clicked, through the click's response URL."""
        return await self.respond(url, channel, payload | {"replace_original": True})

    async def respond(self, url: ResponseUrl, channel: str, payload: Json) -> Verdict:
        """Send a payload to a response URL from `channel`, unless the channel is rate limited.

        Retry with simpler blocks if Slack refuses the blocks.
        """
        if not url.uses_left:
            return Verdict.REFUSED
        if self.pause_seconds(RESPONSE_URL, channel):
            return Verdict.THROTTLED
        url.uses -= 1
        with self._translating_errors(RESPONSE_URL):
            request = self._session.post(url.address, json=payload, proxy=self.client.proxy)
            async with request as response:
                code = _error_in(await response.read())
        if response.status == 200 and code is None:
            return Verdict.ACCEPTED
        if response.status == 429 or code in THROTTLED:
            url.uses += 1  # A throttled request took no effect.
            self._pause(response.headers, RESPONSE_URL, channel)
            return Verdict.THROTTLED
        if code in BLOCKS_REFUSED and (simpler := simplified(payload)) != payload:
            return await self.respond(url, channel, simpler)
        # A URL that cannot edit the table's message may still tell the person why.
        url.uses = min(url.uses, url.reserved)
        return Verdict.REFUSED

    async def _call(self, method: str, arguments: Json) -> AsyncSlackResponse:
        await self._wait_for(method)
        with self._translating_errors(method, arguments.get("channel", "")):
            if method.startswith(("chat.", "views.")):
                response = await self.client.api_call(method, json=arguments)
            else:
                response = await self.client.api_call(method, data=arguments)
        self._refused_at = None
        if scopes := response.headers.get("x-oauth-scopes"):
            self.scopes = frozenset(re.findall(r"[^, ]+", scopes))
        return response

    async def _wait_for(self, route: str) -> None:
        if (
            self._refused_at is not None
            and time.monotonic() < self._refused_at + REFUSED_TOKEN_PAUSE_SECONDS
        ):
            raise Undelivered(f"{route}: Slack has just refused this token")
        # Another call may be throttled during the wait, which makes the wait longer.
        gives_up_at = time.monotonic() + LONGEST_THROTTLE_WAIT_SECONDS
        while seconds := self.pause_seconds(route):
            if time.monotonic() + seconds > gives_up_at:
                raise Undelivered(f"{route}: throttled for {seconds:.0f} s")
            await asyncio.sleep(seconds)

    @contextmanager
    def _translating_errors(self, route: str, channel: str = "") -> Iterator[None]:
        """Raise the Slack SDK's and aiohttp's errors as `Undelivered`.

        The original exception is not chained, because its text can hold a secret response URL.
        """
        try:
            yield
        except SlackApiError as error:
            raise self._failure(route, channel, error.response) from None
        except (SlackClientError, aiohttp.ClientError, OSError) as error:
            raise Undelivered(f"{route}: {type(error).__name__}") from None

    def _failure(self, route: str, channel: str, response: object) -> Undelivered:
        if not isinstance(response, AsyncSlackResponse):
            return Undelivered(f"{route}: the answer is not JSON")
        code = response.data.get("error", "") if isinstance(response.data, dict) else ""
        if response.status_code == 429 or code in THROTTLED:
            self._pause(response.headers, route)
            return CallRejected(route, "ratelimited")
        if not code or response.status_code >= 500:
            return Undelivered(f"{route}: HTTP {response.status_code}")
        if code in GONE:
            return MessageGone(code)
        if barrier := barrier_of(route, code, is_direct=channel in self.direct_channels):
            if barrier is Barrier.POLICY and code not in self._logged_policies:
                self._logged_policies.add(code)
                log.warning("Slack bars the bot's posts", extra={"error": code, "channel": channel})
            return ChannelClosed(code, barrier=barrier)
        if code in DEAD_TOKEN:
            self._refused_at = time.monotonic()
        if code in (*DEAD_TOKEN, *BLOCKS_REFUSED, "missing_scope"):
            log.warning("Slack declined a call", extra={"method": route, "error": code})
        return CallRejected(route, code)

    def _pause(self, headers: Mapping[str, str], route: str, channel: str = "") -> None:
        self._meter.throttled("slack")
        seconds = max(self.pause_seconds(route, channel), float(headers.get("Retry-After", 1)))
        recent = {key: end for key, end in self._paused_until.items() if self.was_throttled(*key)}
        self._paused_until = recent | {(route, channel): time.monotonic() + seconds}


async def _file_in(response: aiohttp.ClientResponse, limit_bytes: int) -> bytes:
    # To a token that may not read the file, Slack sends its sign-in page with a status of 200.
    if response.status != 200 or response.content_type == "text/html":
        raise Undelivered(f"download: HTTP {response.status}, {response.content_type}")
    return await read_at_most(response, limit_bytes)


def _error_in(body: bytes) -> str | None:
    """Return the error code in a response URL's reply, or None if there is no JSON error.

    The reply may be plain text or JSON, and may report a failure with a status of 200.
    """
    with suppress(ValueError):
        match json.loads(body):
            case {"ok": False} as answer:
                return str(answer.get("error"))
    return None
