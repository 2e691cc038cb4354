"""Routes Discord's interactions to the chat.

Autocomplete, direct messages and servers that lack the bot are answered here instead.
"""

from collections.abc import Sequence
from functools import partial

from cachetools import FIFOCache, TTLCache

from adapters.discord.api import NAME, Api, Json
from adapters.discord.commands import complete, read_command
from adapters.discord.gateway import Gateway
from adapters.discord.interaction import DiscordInteraction, Response, as_private
from adapters.discord.login import invite_link
from adapters.discord.modal import read_form
from adapters.discord.rendering import render_container
from adapters.discord.sender import Sender
from adapters.platform_clock import PlatformClock
from core.chat.command import Command
from core.chat.text.catalogue import Phrase
from core.chat.text.languages import locale_for
from core.house.model.place import Server

_COMMAND, _CLICK, _AUTOCOMPLETE, _SUBMIT = 2, 3, 4, 5
_TOKEN_SECONDS = 14 * 60  # Discord's tokens last 15 minutes.
_ONLY_IN_SERVERS = Phrase("Blackjack is played in a server's channel, not in direct messages.")
_NO_BOT = Phrase(
    "This server has Upcard's commands but not its bot, so I can't post a table. "
    "Someone who may manage the server can add the bot: {link}"
)


class Inbox:
    """Receives raw interactions, drops duplicates, and handles each in its own task."""

    def __init__(
        self,
        commands: Sequence[Command],
        gateway: Gateway,
        api: Api,
        sender: Sender,
        clock: PlatformClock,
    ) -> None:
        self.click_tokens: TTLCache[str, str] = TTLCache(5000, _TOKEN_SECONDS)
        """For each public message's id, the latest click's token, which can edit the message."""
        self._commands = commands
        self._gateway = gateway
        self._api = api
        self._sender = sender
        self._clock = clock
        self._seen: FIFOCache[str, bool] = FIFOCache(2000)

    def take(self, payload: Json) -> None:
        # Discord may deliver an event twice, and accepts one first response.
        if payload["id"] not in self._seen:
            self._seen[payload["id"]] = True
            self._gateway.spawn(self._route(payload))

    async def _route(self, payload: Json) -> None:
        if payload["type"] == _AUTOCOMPLETE:
            choices = complete(self._commands, payload["data"], payload.get("locale", ""))
            await self._answer(payload, Response.SUGGESTIONS, {"choices": choices})
        elif "guild_id" not in payload:
            await self._refuse(payload, _ONLY_IN_SERVERS)
        elif self._gateway.is_in(payload["guild_id"]) is False:
            # No command is served, since the chips of a server without the bot are deleted.
            link = invite_link(payload["application_id"])
            await self._refuse(payload, _NO_BOT.given(link=f"<{link}>"))
        else:
            await self._hand_over(payload)

    async def _hand_over(self, payload: Json) -> None:
        kind, data, listener = payload["type"], payload["data"], self._gateway.listener
        interaction = DiscordInteraction(
            payload, self._api, self._sender, self.click_tokens, self._clock
        )
        if kind == _COMMAND:
            path, arguments = read_command(self._commands, data, interaction.locale)
            await listener.on_command(interaction, path, arguments)
        elif kind == _CLICK:
            values = {"choice": data["values"][0]} if data.get("values") else {}
            await listener.on_control(interaction, data["custom_id"], values)
        elif kind == _SUBMIT:
            await listener.on_control(interaction, data["custom_id"], read_form(data))

    async def _refuse(self, payload: Json, why: Phrase) -> None:
        markdown = locale_for(payload.get("locale", "")).text(why)
        await self._answer(payload, Response.MESSAGE, as_private(render_container(markdown)))

    async def _answer(self, payload: Json, response: Response, data: Json) -> None:
        body = {"type": response.value, "data": data}
        respond = partial(self._api.respond, payload["id"], payload["token"], body)
        server = Server(NAME, payload.get("guild_id", ""))
        await self._gateway.listener.answer_briefly(server, respond)
