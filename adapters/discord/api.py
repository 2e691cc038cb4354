"""HTTP requests to Discord. Each has a timeout, and raises only `Undelivered`.

discord.py keeps to the rate limits and retries. Payloads are plain dicts, which it does not cache.
"""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any, TypeVar

import aiohttp
import discord
from cachetools import FIFOCache

from adapters.discord import internals
from adapters.discord.failures import FAILURES, TokenDead, Unexplained, UnknownUser
from adapters.discord.internals import Endpoint, endpoint
from adapters.discord.throttle import TryAgain
from adapters.downloads import read_at_most
from core.chat.message import Attachment
from core.chat.platform import Undelivered

Json = dict[str, Any]
T = TypeVar("T")

NAME = "discord"
REQUEST_SECONDS = 12.0
"""The timeout of one request, long enough to wait out a channel's rate limit twice."""
MOST_RATE_LIMITS = 500
"""How many rate limit buckets discord.py may keep.

At Discord's 50 requests a second, the oldest of so many has long since reset.
"""


async def bounded(request: Awaitable[T]) -> T:
    """Await a request under a timeout, and raise any failure as an `Undelivered`."""
    # The causes are dropped because aiohttp's errors quote the URL, which may hold a token.
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            return await request
    except discord.HTTPException as error:
        otherwise = Unexplained if error.status == 403 else Undelivered
        raise FAILURES.get(error.code, otherwise)(f"Discord answered {error}") from None
    except (aiohttp.ClientError, OSError) as error:
        raise Undelivered(f"Discord did not answer ({type(error).__name__})") from None


def as_edit(body: Json) -> Json:
    """Return a message's payload as an edit, which must empty each field that it does not use.

    Discord switches an older message to Components V2 only if content and embeds get these values.
    """
    return {"content": None, "embeds": [], "attachments": []} | body


class Api:
    """The Discord endpoints that Upcard calls, with the bot's token or an interaction's."""

    def __init__(self, client: discord.Client, session: aiohttp.ClientSession) -> None:
        self._client = client
        self._session = session
        self._dead_tokens: FIFOCache[str, bool] = FIFOCache(2000)

    async def as_bot(
        self, route: Endpoint, body: Json | list[Json] | None = None, file: Attachment | None = None
    ) -> Any:
        return await bounded(self._request(route, body, file))

    async def respond(self, interaction_id: str, token: str, body: Json) -> None:
        """Send an interaction's first response."""
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        route = endpoint("POST", path, webhook_id=interaction_id, webhook_token=token)
        await self._answer(route, token, body, None)

    async def follow_up(self, token: str, body: Json, file: Attachment | None) -> None:
        await self._with_token("POST", "", token, body, file)

    async def edit_original(self, token: str, body: Json, file: Attachment | None) -> None:
        await self._with_token("PATCH", "/messages/@original", token, as_edit(body), file)

    async def post(self, channel: str, body: Json, file: Attachment | None) -> str:
        route = endpoint("POST", "/channels/{channel_id}/messages", channel_id=channel)
        return str((await self.as_bot(route, body, file))["id"])

    async def edit_in_channel(
        self, channel: str, message_id: str, body: Json, file: Attachment | None
    ) -> None:
        await self.as_bot(_message_route("PATCH", channel, message_id), as_edit(body), file)

    async def delete(self, channel: str, message_id: str) -> None:
        await self.as_bot(_message_route("DELETE", channel, message_id))

    async def user(self, user_id: str) -> Json | None:
        try:
            return dict(await self.as_bot(endpoint("GET", "/users/{id}", id=user_id)))
        except UnknownUser:
            return None

    async def session_start_limit(self) -> Json:
        """Return how many logins remain, and in how many milliseconds Discord renews them."""
        return dict((await self.as_bot(endpoint("GET", "/gateway/bot")))["session_start_limit"])

    async def download(self, url: str, limit_bytes: int) -> bytes:
        async def read() -> bytes:
            async with self._session.get(url, raise_for_status=True) as response:
                return await read_at_most(response, limit_bytes)

        return await bounded(read())

    def application_route(self, method: str, collection: str) -> Endpoint:
        path = "/applications/{application_id}/" + collection
        return endpoint(method, path, application_id=self._client.application_id)

    async def _request(self, route: Endpoint, body: object, file: Attachment | None) -> Any:
        internals.forget_old_rate_limits(self._client, keep=MOST_RATE_LIMITS - 1)
        while True:
            with suppress(TryAgain):
                return await internals.request_as_bot(self._client, route, body, file)

    async def _with_token(
        self, method: str, tail: str, token: str, body: Json, file: Attachment | None
    ) -> None:
        path = "/webhooks/{webhook_id}/{webhook_token}" + tail
        route = endpoint(method, path, webhook_id=self._client.application_id, webhook_token=token)
        await self._answer(route, token, body, file)

    async def _answer(
        self, route: Endpoint, token: str, body: Json, file: Attachment | None
    ) -> None:
        if token in self._dead_tokens:  # Discord counts each retry against the bot.
            raise TokenDead("Discord has refused this interaction's token")
        try:
            await bounded(internals.request_with_token(self._session, route, body, file))
        except TokenDead:
            self._dead_tokens[token] = True
            raise


def _message_route(method: str, channel: str, message_id: str) -> Endpoint:
    path = "/channels/{channel_id}/messages/{message_id}"
    return endpoint(method, path, channel_id=channel, message_id=message_id)
