"""The bot on Discord: it connects, hands interactions to the chat, and speaks in channels."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress

import aiohttp
import discord
import yarl
from cachetools import FIFOCache, TTLCache
from discord.gateway import DiscordWebSocket
from discord.http import Route

from adapters.discord.api import NAME, Api, Json, log_in, message_route, watch_throttling
from adapters.discord.commands import complete, declare, read_command
from adapters.discord.drawing import draw
from adapters.discord.emojis import install_faces
from adapters.discord.gateway import Gateway
from adapters.discord.interaction import PRIVATE, DiscordInteraction, Response
from adapters.discord.markup import TEXT_FACES
from adapters.discord.modal import read_form
from core.chat.command import Command
from core.chat.message import Message, say
from core.chat.platform import CannotConnect, ChannelClosed, Listener, MessageGone, Undelivered
from core.house.meter import Meter
from core.house.place import Place, Server

CONNECT_SECONDS_PER_SHARD = 10.0
"""Discord admits one shard in five seconds."""
DRAIN_SECONDS = 5.0

_COMMAND, _CLICK, _AUTOCOMPLETE, _SUBMIT = 2, 3, 4, 5
_TOKEN_SECONDS = 14 * 60  # a minute short of Discord's own
_ONLY_IN_SERVERS = say("Blackjack is played in a server's channel, not in direct messages.")
_CHECK_SHARDS = "Check the shard settings: a shard holds at most 2,500 servers."
_REMEDIES = {4004: "Check DISCORD_TOKEN.", 4010: _CHECK_SHARDS, 4011: _CHECK_SHARDS}


class DiscordConnection:
    name = NAME
    has_roles = True
    is_rationed = True
    how_to_admit = (
        "give Upcard the permissions View Channel, Send Messages, Send Messages in Threads "
        "and Embed Links here"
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
    ) -> None:
        self._token = token
        self._commands = commands
        self._api_url = api_url
        self._gateway_url = gateway_url
        self._trace = watch_throttling(meter)
        self._shard_ids = shard_ids or range(shard_count or 1)
        self.gateway = Gateway(self._take, self._trace, shard_count or 1, self._shard_ids)
        self._faces = dict(TEXT_FACES)
        self._click_tokens: TTLCache[str, str] = TTLCache(5000, _TOKEN_SECONDS)
        self._seen: FIFOCache[str, bool] = FIFOCache(2000)
        self._resources = AsyncExitStack()
        self._is_taking = False

    @property
    def is_ready(self) -> bool:
        return self._is_taking and self.gateway.is_live

    @property
    def application(self) -> str:
        return str(self.gateway.application_id)

    async def start(self, listener: Listener) -> None:
        self._resources.push_async_callback(self.gateway.close)
        await log_in(self.gateway, self._token, self._api_url)
        await self.prepare(listener)
        await self._connect()
        self._run_until_closed(asyncio.create_task(install_faces(self._api, self._faces)))

    async def prepare(self, listener: Listener) -> None:
        """What comes between logging in and connecting."""
        session = aiohttp.ClientSession(
            headers={"User-Agent": self.gateway.http.user_agent},
            connector=aiohttp.TCPConnector(limit=500),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # Each request is `bounded` already.
            trace_configs=[self._trace],
        )
        self._api = Api(self.gateway, await self._resources.enter_async_context(session))
        self.gateway.listener = listener
        route = self._api.application_route("PUT", "commands")
        try:
            await self._api.as_bot(route, declare(self._commands))
        except Undelivered as error:
            raise CannotConnect(
                f"The slash commands could not be registered: {error}. Try again in a minute."
            ) from None
        self._is_taking = True

    async def watch(self) -> None:
        try:
            await asyncio.shield(self._running)
        except discord.ConnectionClosed as error:
            remedy = _REMEDIES.get(error.code, "Start the bot again.")
            raise CannotConnect(
                f"Discord closed the connection with code {error.code}. {remedy}"
            ) from None

    async def drain(self) -> None:
        """Wait a little for the interactions in flight."""
        if self.gateway.in_flight:
            await asyncio.wait(self.gateway.in_flight, timeout=DRAIN_SECONDS)

    async def close(self) -> None:
        self._is_taking = False
        await self.drain()
        for task in list(self.gateway.in_flight):
            await _stop(task)
        await self._resources.aclose()

    def serves(self, server: Server) -> bool:
        """Not every server of its shards: the others' tables may be another application's."""
        return self._is_taking and server.platform == NAME and bool(self.gateway.is_in(server.id))

    def has_left(self, server: Server) -> bool:
        return server.platform == NAME and self.gateway.is_in(server.id) is False

    async def post(self, place: Place, message: Message, key: str) -> str:
        (body,) = draw(message, self._faces)
        # A nonce holds 25 characters, and Discord compares it across channels.
        nonce = hashlib.sha256(f"{place.channel}:{key}".encode()).hexdigest()[:25]
        body |= {"nonce": nonce, "enforce_nonce": True}
        route = Route("POST", "/channels/{channel_id}/messages", channel_id=place.channel)
        try:
            posted = await self._api.as_bot(route, body, message.attachment)
        except MessageGone as error:  # A post revives an archived thread, unless it is locked.
            raise ChannelClosed(*error.args) from None
        return str(posted["id"])

    async def pace(self, place: Place, message_id: str) -> None:
        """No wait: an edit that uses up its rate limit returns only once that has reset."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        (body,) = draw(message, self._faces)
        # A click's token is exempt from the limits of the channel and of the whole bot.
        if token := self._click_tokens.get(message_id):
            try:
                return await self._api.edit_original(token, body, message.attachment)
            except Undelivered as error:
                self._click_tokens.pop(message_id, None)
                if isinstance(error, MessageGone):
                    raise
        return await self._api.edit_in_channel(place.channel, message_id, body, message.attachment)

    async def delete(self, place: Place, message_id: str) -> None:
        self._click_tokens.pop(message_id, None)
        await self._api.as_bot(message_route("DELETE", place.channel, message_id))

    async def _connect(self) -> None:
        if self._gateway_url:
            DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(self._gateway_url)
        self._running = asyncio.create_task(self.gateway.connect())
        identified = asyncio.create_task(self.gateway.all_identified.wait())
        self._run_until_closed(identified)
        # Closed first, the library ends that task itself, and whoever watches returns.
        self._run_until_closed(self._running)
        self._resources.push_async_callback(self.gateway.close)
        done, _ = await asyncio.wait(
            [self._running, identified],
            timeout=CONNECT_SECONDS_PER_SHARD * len(self._shard_ids),
            return_when=asyncio.FIRST_COMPLETED,
        )
        if self._running in done:
            await self.watch()
        if identified not in done:
            raise CannotConnect(
                f"Discord's gateway did not answer at {DiscordWebSocket.DEFAULT_GATEWAY}. "
                "Check the network, and DISCORD_GATEWAY_URL if it is set."
            )

    def _run_until_closed(self, task: asyncio.Task[object]) -> None:
        self._resources.push_async_callback(_stop, task)

    def _take(self, payload: Json) -> None:
        # Discord may deliver an event twice, and accepts one first response.
        if self._is_taking and payload["id"] not in self._seen:
            self._seen[payload["id"]] = True
            self.gateway.spawn(self._route(payload))

    async def _route(self, payload: Json) -> None:
        kind, data, listener = payload["type"], payload["data"], self.gateway.listener
        if kind == _AUTOCOMPLETE:
            choices = complete(self._commands, data)
            return await self._answer(payload, Response.SUGGESTIONS, {"choices": choices})
        if "guild_id" not in payload:
            (refusal,) = draw(_ONLY_IN_SERVERS, self._faces)
            return await self._answer(payload, Response.MESSAGE, refusal | {"flags": PRIVATE})
        interaction = DiscordInteraction(payload, self._api, self._faces, self._click_tokens)
        if kind == _COMMAND:
            await listener.on_command(interaction, *read_command(data))
        elif kind == _CLICK:
            values = {"choice": data["values"][0]} if data.get("values") else {}
            await listener.on_control(interaction, data["custom_id"], values)
        elif kind == _SUBMIT:
            await listener.on_control(interaction, data["custom_id"], read_form(data))
        return None

    async def _answer(self, payload: Json, response: Response, data: Json) -> None:
        with suppress(Undelivered):  # Nothing depends on it.
            body = {"type": response.value, "data": data}
            await self._api.respond(payload["id"], payload["token"], body)


async def _stop(task: asyncio.Task[object]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
