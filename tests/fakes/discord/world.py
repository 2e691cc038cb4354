"""What exists on the fake Discord: people, channels, messages and interactions."""

import asyncio
import itertools
import time
import zlib
from dataclasses import dataclass, field

from discord import Permissions
from discord.utils import DISCORD_EPOCH

from tests.fakes.discord.posted import Posted

APPLICATION_ID = "900000000000000001"
TOKEN = "fake.discord.token"
MAY_POST = Permissions(274877942784)


class Refusal(Exception):
    """An error that a faultless bot can meet too."""

    def __init__(self, status, code, message):
        self.status, self.body = status, {"code": code, "message": message}


class Directory:
    """Ids for plain names. A name has the same id in every run."""

    def __init__(self, digits=18):
        self.names = {}
        self.created_at = {}
        """By name, the Unix time of those accounts that are not years old."""
        self._lowest = {18: 1 << 59, 19: 1 << 60}[digits]

    def id(self, kind, name, server=""):
        """`kind` is "person", "role", "channel" or "server"."""
        key = f"{kind}/{server}/{name}".encode()
        snowflake = str(self._lowest + (zlib.crc32(key) << 22) + zlib.adler32(key) % (1 << 22))
        if kind == "person" and name in self.created_at:
            snowflake = str(_epoch_bits(self.created_at[name]) + int(snowflake) % 2**22)
        self.names[snowflake] = name
        return snowflake

    def user(self, name):
        return {
            "id": self.id("person", name),
            "username": name,
            "discriminator": "0",
            "avatar": None,
            "bot": name in ("robot", "Upcard"),
        }


@dataclass
class Channel:
    """One named "lobby/side" is a thread in the lobby. One named "category" is that."""

    id: str
    name: str
    server: str
    parent_id: str | None
    permissions: Permissions = field(default_factory=lambda: Permissions(MAY_POST.value))
    is_deleted: bool = False
    is_archived: bool = False
    is_locked: bool = False
    shuts_bot_out: bool = False
    """A private thread that the bot is not in. An interaction's permissions do not tell."""
    messages: dict = field(default_factory=dict)
    last_message_id: str | None = None
    """Deleting that message does not change it."""

    @property
    def may_send(self):
        rights = self.permissions
        return rights.send_messages_in_threads if self.parent_id else rights.send_messages

    @property
    def type(self):
        if self.parent_id:
            return 12 if self.shuts_bot_out else 11
        return 4 if self.name == "category" else 0

    def payload(self):
        # An ordinary channel's parent is its category.
        parent = self.parent_id or "800000000000000001"
        facts = {"type": self.type, "parent_id": parent, "name": self.name, "position": 0}
        return {"id": self.id, "last_message_id": self.last_message_id} | facts


@dataclass(eq=False)
class Exchange:
    """An interaction, and all that came of it."""

    id: str
    token: str
    type: int
    channel: Channel
    original: Posted | None
    """What @original stands for: the clicked message, until a reply takes its place."""
    sent_at: float = field(default_factory=time.monotonic)
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    response: int | None = None
    seconds_to_answer: float | None = None
    is_thinking: bool = False
    is_expired: bool = False
    is_excused: bool = False
    """A fault hit it, so a late or second answer is not the bot's doing."""
    is_refused: bool = False
    """It is a click on a button that has gone. The bot never hears of it."""
    is_dead: bool = False
    """The bot has been told that its token is dead."""
    shown: list = field(default_factory=list)
    modal: dict | None = None
    choices: list | None = None
    clicked: Posted | None = field(init=False)

    def __post_init__(self):
        self.clicked = self.original


_serial = itertools.count(1300000000000000000)


def new_id():
    return str(next(_serial))


def id_at(now):
    return str(_epoch_bits(now) + next(_serial) % 2**22)


def _epoch_bits(now):
    """An id begins with its time, in milliseconds since 2015."""
    return round(now * 1000) - DISCORD_EPOCH << 22
