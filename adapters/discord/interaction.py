"""Answers a Discord interaction, by whichever endpoint its earlier responses still allow."""

import asyncio
import re
from collections.abc import Callable, MutableMapping
from enum import IntEnum
from functools import partial

from discord import Permissions
from discord.utils import snowflake_time

from adapters.discord.api import NAME, Api, Json, as_edit
from adapters.discord.failures import BodyRefused, TokenDead, Unexplained
from adapters.discord.localizations import server_locale
from adapters.discord.markup import read_mentions
from adapters.discord.modal import render_form
from adapters.discord.names import names_in
from adapters.discord.sender import Sender
from adapters.platform_clock import PlatformClock
from core.chat.deadline import Deadline
from core.chat.form import Form
from core.chat.message import Attachment, Mention, Message
from core.chat.platform import (
    ChannelClosed,
    Interaction,
    MessageGone,
    Rights,
    Throttled,
    Undelivered,
)
from core.house.model.place import Place, Server

PRIVATE = 64

_SNOWFLAKE = re.compile("[1-9][0-9]{16,19}")
_CATEGORY, _THREAD_TYPES = 4, (10, 11, 12)
_ADMIN = Permissions(manage_guild=True, administrator=True).value
_TO_POST = Permissions(view_channel=True, send_messages=True).value
_TO_POST_IN_THREAD = Permissions(view_channel=True, send_messages_in_threads=True).value
_WITHOUT_EFFECT = (BodyRefused, ChannelClosed, MessageGone, Throttled, Unexplained)
"""The failures after which an interaction is known to have had no first response."""


class Response(IntEnum):
    """The kinds of first response. An interaction gets exactly one."""

    MESSAGE = 4
    THINKING = 5
    ACKNOWLEDGE = 6
    REWRITE = 7
    SUGGESTIONS = 8
    MODAL = 9


class DiscordInteraction(Interaction):
    """A command, click or submitted form from Discord.

    It is built from the payload alone, so no server or channel needs to be cached.
    """

    def __init__(
        self,
        payload: Json,
        api: Api,
        sender: Sender,
        click_tokens: MutableMapping[str, str],
        clock: PlatformClock,
    ) -> None:
        channel, clicked = payload["channel"], payload.get("message")
        in_thread = channel["type"] in _THREAD_TYPES
        needed = _TO_POST_IN_THREAD if in_thread else _TO_POST
        server = Server(NAME, payload["guild_id"])
        self.id: str = payload["id"]
        self.place = Place(server, channel["id"], channel["parent_id"] if in_thread else "")
        self.person: str = payload["member"]["user"]["id"]
        self.message_id: str | None = clicked["id"] if clicked else None
        self.can_post: bool | None = int(payload["app_permissions"]) & needed == needed
        self.names = names_in(payload)
        self.locale: str = payload.get("locale", "")
        self.server_locale = server_locale(
            payload.get("guild", {}), payload.get("guild_locale", "")
        )
        self.pressed_at = _time_of(self.id)
        self.deadline: Deadline = Deadline(clock.age_of(self.pressed_at))
        self.account_created_at = _time_of(self.person)

        self._is_on_public_message = bool(clicked and not clicked.get("flags", 0) & PRIVATE)
        self._last_message_id: str | None = channel.get("last_message_id")
        self._token: str = payload["token"]
        self._member: Json = payload["member"]
        self._resolved: Json = payload["data"].get("resolved", {})
        self._api = api
        self._sender = sender
        self._click_tokens = click_tokens
        self._response: Response | None = None
        self._expects_reply = not clicked
        self._answering = asyncio.Lock()

    def has_moved_on(self, message_id: str) -> bool:
        """True if the channel has a newer message than `message_id`.

        Discord's ids increase with time. False if the payload omits the channel's last message.
        """
        return int(self._last_message_id or 0) > int(message_id)

    def expect_reply(self) -> None:
        """Have a deferral show a placeholder, which the reply fills.

        After a silent acknowledgement the reply would be a follow-up, and all of the bot's
        follow-ups share a tight rate limit.
        """
        self._expects_reply = True

    async def defer(self) -> None:
        async with self._answering:
            await self._defer()

    async def reply(self, message: Message) -> None:
        await self._sender.send(self.place.server, message, self._reply, self._reply)

    async def refuse(self, message: Message, field: str | None = None) -> None:
        await self.reply(message)  # A submitted modal has closed, so no field can be marked.

    async def replace(self, message: Message) -> None:
        if self.message_id is None:
            return await self.reply(message)
        rewrite = partial(self._replace, self.message_id)
        follow_up = None if self._is_on_public_message else self._reply
        await self._sender.send(self.place.server, message, rewrite, follow_up)
        return None

    async def open(self, form: Form) -> None:
        async with self._answering:
            if self._response:
                raise Undelivered("Discord shows a form only as the first answer")
            await self._respond(Response.MODAL, render_form(form))

    async def finish(self, receipt: Callable[[], Message]) -> None:
        async with self._answering:
            if not self._expects_reply:
                await self._defer()
            is_silent = self._response in (None, Response.THINKING)
        if is_silent:
            await self.reply(receipt())

    async def rights(self) -> Rights:
        is_admin = bool(int(self._member["permissions"]) & _ADMIN)
        # Everyone has the role @everyone, which shares the server's id and is never listed.
        return Rights(is_admin, frozenset([self.place.server.id, *self._member["roles"]]))

    def mentions(self, text: str) -> list[Mention]:
        known = self._resolved.get("channels", {})
        categories = {id_ for id_, channel in known.items() if channel["type"] == _CATEGORY}
        return [each for each in read_mentions(text) if each.id not in categories]

    def read_id(self, text: str) -> str | None:
        return text if _SNOWFLAKE.fullmatch(text) else None

    async def is_person(self, person: str) -> bool:
        user = self._resolved.get("users", {}).get(person) or await self._api.user(person)
        return bool(user and not user.get("bot"))

    async def has_account(self, person: str) -> bool:
        return await self._api.user(person) is not None

    async def read_file(self, reference: str, limit_bytes: int) -> bytes | None:
        file = self._resolved.get("attachments", {}).get(reference)
        return await self._api.download(file["url"], limit_bytes) if file else None

    async def _defer(self) -> None:
        if self._response:
            return
        if self._expects_reply:
            await self._respond(Response.THINKING, {"flags": PRIVATE})
        else:
            await self._respond(Response.ACKNOWLEDGE)

    async def _reply(self, page: Json, file: Attachment | None) -> None:
        async with self._answering:
            await self._send_privately(page, file)

    async def _replace(self, message_id: str, body: Json, file: Attachment | None) -> None:
        async with self._answering:
            try:
                if await self._rewrite(body, file):
                    return
            except TokenDead:
                if not self._is_on_public_message:
                    raise
            if self._is_on_public_message:
                await self._api.edit_in_channel(self.place.channel, message_id, body, file)
            else:
                await self._send_privately(body, file)

    async def _send_privately(self, page: Json, file: Attachment | None) -> None:
        if file:
            self.expect_reply()
            await self._defer()  # An upload could outlast the deadline.
        if self._response is None:
            await self._respond(Response.MESSAGE, as_private(page))
        elif self._response is Response.THINKING:
            await self._api.edit_original(self._token, page, file)
            self._response = Response.MESSAGE
        else:
            await self._api.follow_up(self._token, as_private(page), file)

    async def _rewrite(self, body: Json, file: Attachment | None) -> bool:
        """Edit the clicked message with the interaction's token, and return True.

        Return False if the first response was a new message or a form, after which the token
        cannot edit the clicked message.
        """
        if file:
            await self._defer()
        if self._response is None:
            await self._respond(Response.REWRITE, as_edit(body))
        elif self._response in (Response.ACKNOWLEDGE, Response.REWRITE):
            await self._api.edit_original(self._token, body, file)
        else:
            return False
        return True

    async def _respond(self, response: Response, data: Json | None = None) -> None:
        # Set first: a request that fails with no answer from Discord may still have arrived.
        self._response = response
        body = {"type": response.value, "data": data} if data else {"type": response.value}
        age = self.deadline.age
        try:
            await self._api.respond(self.id, self._token, body)
        except Undelivered as error:
            may_answer_again = isinstance(error, _WITHOUT_EFFECT)
            if may_answer_again:
                self._response = None
            if response in (Response.ACKNOWLEDGE, Response.THINKING) or not may_answer_again:
                self.deadline.refused()
            raise
        self.deadline.acknowledged(age)
        leads_to_message = response in (Response.ACKNOWLEDGE, Response.REWRITE)
        if leads_to_message and self.message_id and self._is_on_public_message:
            self._click_tokens[self.message_id] = self._token


def as_private(body: Json) -> Json:
    """Return a new message's payload with the flag that shows it to one person only."""
    return body | {"flags": body.get("flags", 0) | PRIVATE}


def _time_of(snowflake: str) -> float:
    """Return the Unix time at which Discord created an id."""
    return snowflake_time(int(snowflake)).timestamp()
