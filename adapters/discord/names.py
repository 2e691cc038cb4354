"""People's display names. In an embed, a phone shows a mention as an unknown user."""

import asyncio
import unicodedata
from contextlib import suppress

from cachetools import TTLCache

from adapters.discord.api import Api, Json
from core.chat.message import Message, people_in
from core.chat.platform import Listener, NameBook, Undelivered
from core.house.place import Server

LOOKUP_SECONDS = 1.0
_MOST_LOOKUPS = 25
_LONGEST_NAME = 32
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
"""Invisible, but part of emojis and of Persian words."""
_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")


class Names:
    """From the chat's book. Whoever is not in it is looked up, and is not stored."""

    def __init__(self, api: Api, listener: Listener) -> None:
        self._api = api
        self._book = listener if isinstance(listener, NameBook) else None
        self._looked_up: TTLCache[str, str] = TTLCache(1000, 3600)
        self._unanswered: TTLCache[str, bool] = TTLCache(1000, 60)

    async def for_message(self, server: Server, message: Message) -> dict[str, str]:
        if not (self._book and (people := people_in(message))):
            return {}
        names = dict(await self._book.names_of(server, people))
        if strangers := people - names.keys():
            asked = self._looked_up, self._unanswered
            new = [each for each in strangers if not any(each in cache for cache in asked)]
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOKUP_SECONDS):
                    await asyncio.gather(*map(self._look_up, new[:_MOST_LOOKUPS]))
            names |= {each: self._looked_up.get(each, "") for each in strangers}
        return names

    async def _look_up(self, person: str) -> None:
        try:
            user = await self._api.user(person)
        except Undelivered:
            self._unanswered[person] = True
        else:
            self._looked_up[person] = _display_name(user, {}) if user else ""


def names_in(payload: Json) -> dict[str, str]:
    """Of whoever acts, and of those whom they picked."""
    member, picked = payload["member"], payload["data"].get("resolved", {})
    names = {
        person: _display_name(user, picked.get("members", {}).get(person, {}))
        for person, user in picked.get("users", {}).items()
    }
    return names | {member["user"]["id"]: _display_name(member["user"], member)}


def _display_name(user: Json, member: Json) -> str:
    names = member.get("nick"), user.get("global_name"), user["username"]
    return next(filter(None, (_printable(name) for name in names if name)), "")


def _printable(name: str) -> str:
    """Without what could break its line, or turn the rest of it around."""
    if not name.isprintable():
        name = "".join(
            letter
            for letter in name
            if letter in _JOINERS or unicodedata.category(letter) not in _INVISIBLE
        )
    return name.strip()[:_LONGEST_NAME]
