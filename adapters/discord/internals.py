"""Every use of what discord.py does not document, so that an upgrade has one file to check.

Its public API builds and caches an object for each payload, and owns the reconnecting. Upcard
needs only what lies beneath: requests that keep to the rate limits, and the gateway's protocol.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeAlias

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.http import Route
from discord.webhook.async_ import async_context

from core.chat.message import Attachment

Endpoint: TypeAlias = Route
"""An HTTP method and URL, made by `endpoint`. Other modules treat it as opaque."""

_SESSION_OVER = (4007, 4009)  # The close codes for a wrong sequence number and for a time-out.


def api_url() -> str:
    return Route.BASE


def set_api_url(url: str) -> None:
    """Set the base URL of Discord's API for every client in the process."""
    Route.BASE = url


def endpoint(method: str, path: str, **parameters: object) -> Endpoint:
    """Build an endpoint from a path template and the values of its placeholders.

    discord.py keeps a separate rate limit for each `channel_id`, `webhook_id` and `webhook_token`,
    so placeholders must have those names.
    """
    return Route(method, path, metadata=None, **parameters)


async def request_as_bot(
    client: discord.Client, to: Endpoint, body: object = None, file: Attachment | None = None
) -> Any:
    if body is None:
        return await client.http.request(to)
    if file:
        return await client.http.request(to, form=_multipart(body, file))
    return await client.http.request(to, json=body)


async def request_with_token(
    session: aiohttp.ClientSession, to: Endpoint, body: dict[str, Any], file: Attachment | None
) -> None:
    """Send a request that is authorised by the interaction token in its path, not by the bot's."""
    if file:
        await async_context.get().request(to, session, multipart=_multipart(body, file))
    else:
        await async_context.get().request(to, session, payload=body)


def forget_old_rate_limits(client: discord.Client, keep: int) -> None:
    """Drop discord.py's oldest rate limit buckets until at most `keep` remain.

    The library keeps each channel's bucket for five minutes, and scans them all to add one.
    """
    limits = client.http._buckets
    while len(limits) > keep:
        del limits[next(iter(limits))]


def user_agent(client: discord.Client) -> str:
    return client.http.user_agent


def mute_voice_warnings() -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def take_events_raw(
    client: discord.Client,
    handlers: Mapping[str, Callable[[dict[str, Any]], None]],
    on_resumed: Callable[[int], None],
) -> None:
    """Replace all of discord.py's event parsers with `handlers`, which receive raw payloads.

    `on_resumed` is called with the shard's number when a shard resumes its session.
    """
    parsers = client._connection.parsers
    parsers.clear()
    parsers.update(handlers, RESUMED=lambda event: on_resumed(event["__shard_id__"]))


class Socket:
    """One WebSocket connection from a shard to the gateway. It sends its own heartbeats."""

    DEFAULT_URL = DiscordWebSocket.DEFAULT_GATEWAY

    def __init__(self, client: discord.Client, shard: int, socket: DiscordWebSocket) -> None:
        self._client = client
        self._shard = shard
        self._socket = socket

    @classmethod
    async def identify(
        cls, client: discord.Client, shard: int, url: yarl.URL, *, is_first: bool
    ) -> Self:
        """Connect and start a new session.

        Unless `is_first`, discord.py first waits the 5 seconds that Discord asks between logins.
        """
        socket = await DiscordWebSocket.from_client(
            client, gateway=url, shard_id=shard, initial=is_first
        )
        return cls(client, shard, socket)

    @property
    def can_resume(self) -> bool:
        """True if there is a session, and Discord has not ended it.

        discord.py would resume after any close code that is not fatal.
        """
        return bool(self._socket.session_id) and self._socket.socket.close_code not in _SESSION_OVER

    async def resume(self, url: yarl.URL | None = None) -> Self:
        """Open and return a connection that resumes this session, by default at its own host."""
        socket = await DiscordWebSocket.from_client(
            self._client,
            gateway=url or self._socket.gateway,
            shard_id=self._shard,
            resume=True,
            session=self._socket.session_id,
            sequence=self._socket.sequence,
        )
        return type(self)(self._client, self._shard, socket)

    async def take_event(self) -> None:
        """Wait for the next gateway event, and pass it to its handler."""
        await self._socket.poll_event()

    async def close(self, code: int) -> None:
        await self._socket.close(code)


Reconnect: TypeAlias = ReconnectWebSocket
"""Raised by a `Socket` whose connection has ended, if the shard may reconnect."""


def _multipart(body: object, file: Attachment) -> list[dict[str, Any]]:
    return [
        {"name": "payload_json", "value": json.dumps(body)},
        {"name": "files[0]", "value": file.content, "filename": file.name},
    ]
