"""Finds the display names to write in place of mentions.

Discord tells a client whom a mention names only if it pings. A phone that has not met the person
shows any other mention as an unknown user.
"""

import asyncio
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress

from cachetools import TTLCache

from adapters.discord.api import Api, Json
from core.chat.message import Message, clip, people_in
from core.chat.platform import Listener, Undelivered
from core.chat.text.typed_text import printable, unaccented
from core.house.model.place import Server

LOOKUP_SECONDS = 1.0
_MOST_LOOKUPS = 25
_LONGEST_NAME = 32
_SHORTEST_CLIPPED_NAME = 8


class DisplayNameResolver:
    """Finds the display names of the people that a message mentions.

    The names that the chat has stored come first. Anyone else is fetched from Discord, and is
    cached in memory but never stored.
    """

    def __init__(self, api: Api, listener: Listener) -> None:
        self._api = api
        self._listener = listener
        self._users: TTLCache[str, Json | None] = TTLCache(1000, 3600)
        self._unanswered: TTLCache[str, bool] = TTLCache(1000, 60)

    async def for_message(self, server: Server, message: Message) -> dict[str, str]:
        """Return the display name of each person in the message, by id, if one can be found.

        Display names are not unique, so the username is appended where two look alike, and for
        everyone if `message.identifies_people` is set.
        """
        if not (people := people_in(message)):
            return {}
        stored = await self._listener.names_of(server, people)
        names = {person: name for person in people if (name := printable(stored.get(person, "")))}
        strangers = people - names.keys()
        to_identify = people if message.identifies_people else _namesakes(names)
        await self._look_up(strangers | to_identify)
        if found := {
            who: _display_name(user, {}) for who in strangers if (user := self._users.get(who))
        }:
            names |= found
            to_identify = to_identify | _namesakes(names)
        for person in names.keys() & to_identify:
            user = self._users.get(person)
            names[person] = _with_username(names[person], user["username"] if user else person)
        return names

    async def _look_up(self, people: Collection[str]) -> None:
        new = [each for each in people if each not in self._users and each not in self._unanswered]
        if new:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOKUP_SECONDS):
                    await asyncio.gather(*map(self._fetch, new[:_MOST_LOOKUPS]))

    async def _fetch(self, person: str) -> None:
        try:
            user = await self._api.user(person)
        except Undelivered:
            self._unanswered[person] = True
        else:
            self._users[person] = user and {
                key: user.get(key) for key in ("username", "global_name")
            }


def names_in(payload: Json) -> dict[str, str]:
    """Return the display names, by id, of an interaction's user and of any users they picked."""
    member, picked = payload["member"], payload["data"].get("resolved", {})
    names = {
        person: _display_name(user, picked.get("members", {}).get(person, {}))
        for person, user in picked.get("users", {}).items()
    }
    return names | {member["user"]["id"]: _display_name(member["user"], member)}


def _display_name(user: Json, member: Json) -> str:
    names = member.get("nick"), user.get("global_name"), user["username"]
    return next(filter(None, (printable(name)[:_LONGEST_NAME] for name in names if name)), "")


def _namesakes(names: Mapping[str, str]) -> set[str]:
    """Return the ids of the people whose names match, ignoring case, accents and letter styles.

    Anything from an opening bracket on is ignored too, since it could imitate a username.
    """
    if len(names) < 2:
        return set()
    looks = {
        who: unaccented(unicodedata.normalize("NFKC", name)).partition("(")[0].strip()
        for who, name in names.items()
    }
    counts = Counter(looks.values())
    return {person for person, look in looks.items() if counts[look] > 1}


def _with_username(name: str, username: str) -> str:
    """Return "name (username)", or only the name if the two are equal.

    The name is shortened so that a table full of namesakes still fits in a message.
    """
    if name == username:
        return name
    suffix = f" ({username})"
    return clip(name, max(_SHORTEST_CLIPPED_NAME, _LONGEST_NAME - len(suffix))) + suffix
