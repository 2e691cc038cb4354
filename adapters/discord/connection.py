"""The connection to Discord: it logs in, passes interactions to the chat, and posts messages."""

import asyncio
import hashlib
import logging
import secrets
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, suppress
from typing import Any

import aiohttp

from adapters.backoff import Backoff
from adapters.discord.api import NAME, Api, Json
from adapters.discord.emojis import install_faces
from adapters.discord.failures import NoAccess, ThreadShut, UnknownMessage
from adapters.discord.gateway import Gateway
from adapters.discord.inbox import Inbox
from adapters.discord.internals import endpoint, user_agent
from adapters.discord.login import TOKEN_REFUSED, OutOfReach, log_in
from adapters.discord.login_limiter import LoginLimiter
from adapters.discord.markup import TEXT_FACES
from adapters.discord.names import DisplayNameResolver
from adapters.discord.registration import Registration
from adapters.discord.roles import DiscordRoles
from adapters.discord.sender import Sender
from adapters.discord.throttle import Throttle
from adapters.platform_clock import PlatformClock
from core.chat.command import Command
from core.chat.message import Attachment, Message
from core.chat.platform import (
    Barrier,
    CannotConnect,
    ChannelClosed,
    Connection,
    Listener,
    MessageGone,
    Undelivered,
)
from core.house.model.meter import Meter
from core.house.model.place import Place, Server

log = logging.getLogger(__name__)

DRAIN_SECONDS = 5.0
RETRY_SECONDS = 1.0
_LONGEST_RETRY_SECONDS = 60.0

_FORUMS = 15, 16
"""The types of channel that hold only threads, and take no post."""


class DiscordConnection(Connection):
    name = NAME
    shows_pictures = True
    is_rationed = True
    cheap_edit_seconds = 50 * 60  # After an hour, edits have a tighter limit.
    most_pinged = 84
    """The most people that one post pings, leaving room for a sentence in its 2,000 characters."""
    how_to_admit = (
        "give Upcard the permissions View Channel, Send Messages and Send Messages in Threads here"
    )

    def __init__(
        self,
        *,
        token: str,
        commands: Sequence[Command],
        api_url: str | None = None,
        gateway_url: str | None = None,
        shard_count: int | None = None,
        shard_ids: Sequence[int] | None = None,
        meter: Meter = Meter(),  # noqa: B008  (it has no state)
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._token = token
        self._commands = commands
        self._api_url = api_url
        self._gateway_url = gateway_url
        self._shard_count = shard_count or 1
        self._shard_ids = shard_ids or range(self._shard_count)
        self._throttle = Throttle(NAME, meter)
        self._clock = PlatformClock(monotonic)
        self._clock.watch(self._throttle.trace)
        self._registration = Registration(commands)
        self._faces = dict(TEXT_FACES)
        self._resources = AsyncExitStack()
        self._essential_tasks: list[asyncio.Task[object]] = []
        """The tasks that run until the connection closes or Discord refuses the bot for good."""
        self._is_accepting = False
        self.gateway = self._new_gateway()
        self.roles = DiscordRoles(lambda: self._api, lambda: self.gateway)

    @property
    def is_ready(self) -> bool:
        return self._is_accepting and self.gateway.is_live and self._throttle.can_answer

    @property
    def application(self) -> str:
        return str(self.gateway.application_id)

    async def start(self, listener: Listener) -> None:
        self._resources.push_async_callback(lambda: self.gateway.close())
        await self._log_in()
        await self.prepare(listener)
        limiter = LoginLimiter(
            len(self._shard_ids), self._shard_count, self._api.session_start_limit
        )
        shards = [shard.run(self._gateway_url) for shard in self.gateway.shards(limiter)]
        self._essential_tasks = [
            *map(self._run_until_closed, [*shards, self._raise_when_token_refused()])
        ]
        await self._wait_for(self._run_until_closed(self.gateway.all_identified.wait()))
        self._run_until_closed(self._registration.keep_trying(self._api))
        self._run_until_closed(install_faces(self._api, self._faces))

    async def prepare(self, listener: Listener) -> None:
        """Set up the API client and the inbox, and try to register the slash commands.

        Call this after the login and before the shards connect.
        """
        session = aiohttp.ClientSession(
            headers={"User-Agent": user_agent(self.gateway)},
            connector=aiohttp.TCPConnector(limit=500),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # Each request is `bounded` already.
            trace_configs=[self._throttle.trace],
        )
        self._api = Api(self.gateway, await self._resources.enter_async_context(session))
        self._sender = Sender(
            self._faces, self._registration.ids, DisplayNameResolver(self._api, listener)
        )
        self._inbox = Inbox(self._commands, self.gateway, self._api, self._sender, self._clock)
        self.gateway.listener = listener
        await self._registration.attempt(self._api)
        self._is_accepting = True

    async def watch(self) -> None:
        await self._wait_for()

    async def drain(self) -> None:
        """Wait up to `DRAIN_SECONDS` for the interactions that are being handled."""
        if self.gateway.in_flight:
            await asyncio.wait(self.gateway.in_flight, timeout=DRAIN_SECONDS)

    async def close(self) -> None:
        self._is_accepting = False
        await self.drain()
        for task in list(self.gateway.in_flight):
            await _stop(task)
        await self._resources.aclose()

    def serves(self, server: Server) -> bool:
        """True if the bot is in the server, on a live shard of this process, and may send messages.

        Being on one of these shards is not enough: a server that the bot is not in may have tables
        that belong to another application.
        """
        can_speak = self._is_accepting and self._throttle.can_answer and self._throttle.can_post
        return can_speak and server.platform == NAME and bool(self.gateway.is_in(server.id))

    def has_left(self, server: Server) -> bool:
        return server.platform == NAME and self.gateway.is_in(server.id) is False

    async def has_channel(self, place: Place) -> bool:
        route = endpoint("GET", "/channels/{channel_id}", channel_id=place.channel)
        channel = await self._api.as_bot(route)
        return channel.get("guild_id") == place.server.id and channel["type"] not in _FORUMS

    async def post(self, place: Place, message: Message, key: str) -> str:
        async def post(body: Json, file: Attachment | None) -> str:
            # Discord answers 10008 to the nonce of a message that has been deleted since.
            for each in (key, secrets.token_hex(8)):
                # A nonce holds 25 characters, and Discord compares it across channels.
                nonce = hashlib.sha256(f"{place.channel}:{each}".encode()).hexdigest()[:25]
                with suppress(UnknownMessage):
                    once = {"nonce": nonce, "enforce_nonce": True}
                    return await self._api.post(place.channel, body | once, file)
            raise Undelivered("Discord answered 10008 to a post with a new nonce")

        try:
            return str(await self._sender.send(place.server, message, post))
        except ThreadShut as error:  # A post revives an archived thread, unless it is locked.
            raise ChannelClosed(*error.args, barrier=Barrier.LOCKED_THREAD) from None
        except NoAccess as error:
            raise _closed(place, error) from None

    async def pace(self, place: Place, message_id: str) -> None:
        """Return at once, since an edit that uses up its rate limit itself waits for the reset."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        async def edit(body: Json, file: Attachment | None) -> None:
            # A click's token is exempt from the limits of the channel and of the whole bot.
            if token := self._inbox.click_tokens.get(message_id):
                try:
                    return await self._api.edit_original(token, body, file)
                except Undelivered as error:
                    self._inbox.click_tokens.pop(message_id, None)
                    if isinstance(error, MessageGone):
                        raise
            return await self._api.edit_in_channel(place.channel, message_id, body, file)

        try:
            await self._sender.send(place.server, message, edit)
        except NoAccess as error:
            raise _closed(place, error) from None

    async def delete(self, place: Place, message_id: str) -> None:
        self._inbox.click_tokens.pop(message_id, None)
        await self._api.delete(place.channel, message_id)

    def _new_gateway(self) -> Gateway:
        return Gateway(self._take, self._throttle.trace, self._shard_count, self._shard_ids)

    async def _log_in(self) -> None:
        backoff = Backoff(RETRY_SECONDS, _LONGEST_RETRY_SECONDS)
        while True:
            try:
                return await log_in(self.gateway, self._token, self._api_url)
            except OutOfReach as outage:
                if not backoff.failures:
                    log.warning(
                        "The login to Discord failed, and is tried again",
                        extra={"error": str(outage)},
                    )
            await self.gateway.close()  # The library's client can log in only once.
            self.gateway = self._new_gateway()
            await backoff.wait()

    async def _raise_when_token_refused(self) -> None:
        await self._throttle.token_refused.wait()
        raise CannotConnect(TOKEN_REFUSED)

    async def _wait_for(self, *tasks: asyncio.Task[object]) -> None:
        """Wait until one of `tasks` or an essential task ends, and raise its error if it failed."""
        done, _ = await asyncio.wait(
            [*self._essential_tasks, *tasks], return_when=asyncio.FIRST_COMPLETED
        )
        for task in done:
            if not task.cancelled():
                task.result()

    def _run_until_closed(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        task = asyncio.create_task(work)
        self._resources.push_async_callback(_stop, task)
        return task

    def _take(self, payload: Json) -> None:
        # During a ban no answer could be sent, and a move would be made unseen.
        if self._is_accepting and self._throttle.can_answer:
            self._inbox.take(payload)


def _closed(place: Place, error: NoAccess) -> ChannelClosed:
    """Return a `ChannelClosed` that blames a private thread if the place is a thread.

    A command from a private thread reports every permission, even if the bot is not a member.
    """
    barrier = Barrier.PRIVATE_THREAD if place.parent else Barrier.NOT_ADMITTED
    return ChannelClosed(*error.args, barrier=barrier)


async def _stop(task: asyncio.Task[object]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
