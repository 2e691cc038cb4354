"""What the fake Slack knows: workspaces, people, channels, messages and interactions."""

import asyncio
import time
from dataclasses import dataclass, field

SCOPES = {
    "chat.delete": "chat:write",
    "chat.postEphemeral": "chat:write",
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "conversations.open": "im:write",
    "files.completeUploadExternal": "files:write",
    "files.getUploadURLExternal": "files:write",
    "users.info": "users:read",
}


class Names:
    """Plain names and their ids. An id is the name in hex, so it is the same in every process."""

    @staticmethod
    def id(prefix, name):
        return prefix + name.encode().hex().upper().rjust(10, "0")

    @staticmethod
    def of(slack_id):
        """None for an id that was not made here."""
        try:
            return bytes.fromhex(slack_id[1:]).decode().lstrip("\0") or None
        except ValueError:
            return None


class SlackError(Exception):
    """An answer of `ok: false`."""


@dataclass
class Posted:
    ts: str
    payload: dict
    first_payload: dict
    """Only a new post notifies."""


@dataclass
class Channel:
    id: str
    name: str
    """As payloads give it, which is all that tells a direct message from a channel."""
    messages: dict[str, Posted] = field(default_factory=dict)
    has_bot: bool = True
    is_direct: bool = False
    is_archived: bool = False
    is_deleted: bool = False
    error: str = ""
    """Such as "restricted_action", for all that the bot does here but answer in private."""

    def make_direct(self, *, is_group=False, has_bot=False):
        self.name = "mpdm-p1--p2--you-1" if is_group else "directmessage"
        self.is_direct, self.has_bot = True, has_bot


@dataclass
class Workspace:
    name: str
    token: str = ""
    """Empty while the app is not installed."""
    scopes: set[str] = field(default_factory=lambda: {"commands", "files:read", *SCOPES.values()})
    channels: dict[str, Channel] = field(default_factory=dict)
    organisation: str = ""
    """Its Enterprise Grid, if it is in one."""

    @property
    def id(self):
        return Names.id("T", self.name)

    def channel(self, name):
        """Channels exist, with the bot in them, as soon as a test names them."""
        channel_id = Names.id("C", name)
        if channel_id not in self.channels:
            self.channels[channel_id] = Channel(channel_id, name)
        return self.channels[channel_id]


@dataclass
class UploadedFile:
    """One that a person added to a form."""

    workspace: Workspace
    content: bytes


@dataclass
class GridAccount:
    organisation: str
    workspaces: list[str]
    team: str | None
    """What `team_id` names: any of those workspaces, the organisation, or nothing."""
    rank: str = ""
    """In the organisation, such as "is_owner"."""

    def describe(self, user):
        """The user object, as it reads on Enterprise Grid."""
        del user["team_id"]
        if self.team:
            user["team_id"] = Names.id("E" if self.team == self.organisation else "T", self.team)
        ranks = ("is_admin", "is_owner", "is_primary_owner")
        user["enterprise_user"] = {rank: rank == self.rank for rank in ranks} | {
            "id": user["id"],
            "enterprise_id": Names.id("E", self.organisation),
            "teams": [Names.id("T", name) for name in self.workspaces],
        }
        return user


@dataclass
class Exchange:
    """One command, click, submission or event, and all that the bot answered."""

    workspace: Workspace
    kind: str
    """The type of its Socket Mode envelope."""
    body: dict
    channel: Channel | None = None
    user: str = ""
    sent_at: float = field(default_factory=time.monotonic)
    acknowledged: asyncio.Future = field(default_factory=asyncio.Future)
    """Gives the acknowledgement's payload, or None if there never was one."""
    private: dict[str, dict] = field(default_factory=dict)  # ts: payload
    files: dict[str, bytes] = field(default_factory=dict)
    view: dict | None = None
    url: "ResponseUrl | None" = None
    is_repeated: bool = False
    """Slack sent it twice, so the bot cannot be blamed for answering twice."""


@dataclass
class ResponseUrl:
    exchange: Exchange
    """Whoever is shown its private messages: a form's submission takes over from its opening."""
    ts: str | None
    is_private: bool
    issued_at: float = field(default_factory=time.monotonic)
    uses: int = 0
    was_cut_short: bool = False
    """Expired early by a test, which the bot could not have known."""
