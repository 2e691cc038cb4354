"""The interfaces between the chat and a platform's adapter. No game rules or texts belong here."""

import math
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple, Protocol

from core.chat.deadline import Deadline
from core.chat.form import Form
from core.chat.message import Mention, Message
from core.house.model.place import Place, Server
from core.house.model.tournament import MOST_ENTRANTS
from core.house.titles.role_service import RoleService


class Undelivered(Exception):
    """The platform did not accept a message, or did not confirm it. A retry may work."""


class Throttled(Undelivered):
    """Nothing was sent, because the platform has asked for a long pause. The adapter logs it."""


class TooSoon(Undelivered):
    """An edit hit a rate limit. Await `Platform.pace`, then retry."""


class MessageGone(Undelivered):
    """The message was deleted or can no longer be edited. A new one can be posted."""


class Barrier(Enum):
    """The reason why the bot cannot post in a channel, which decides the advice that is given."""

    NOT_ADMITTED = auto()
    """The bot lacks access to the channel. `Platform.how_to_admit` says how to grant it."""
    DIRECT_MESSAGE = auto()
    RESTRICTED_CHANNEL = auto()
    ARCHIVED_CHANNEL = auto()
    LOCKED_THREAD = auto()
    PRIVATE_THREAD = auto()
    POLICY = auto()
    """The server's owners bar the bot."""


class ChannelClosed(Undelivered):
    """The channel is known to be gone, or to bar the bot. A prompt retry would not help."""

    def __init__(self, *args: object, barrier: Barrier = Barrier.NOT_ADMITTED) -> None:
        super().__init__(*args)
        self.barrier = barrier


class Rights(NamedTuple):
    """A person's admin status and roles in a server."""

    is_admin: bool
    """True if the person has Manage Server on Discord, or is a Slack admin or owner."""
    roles: frozenset[str] = frozenset()


class Arrival(NamedTuple):
    """When the bot was added to a server, and the channel in which it may say hello."""

    place: Place
    added_at: float
    """A Unix time, by the platform's clock. It may be long past."""
    was_connected: bool
    """True if the bot was added during this connection, and False if it was found in the server."""
    locale: str
    """The server's language, as in `Interaction.server_locale`."""


class Interaction(Protocol):
    """One command, click or submitted form, and the ways to answer it.

    The answering methods may come in any order and may overlap: the adapter picks the route that
    is still open. They raise `Undelivered` and nothing else. A member that has a default here is
    one that not every platform can supply; an adapter subclasses this to inherit the default.
    """

    id: str
    """The platform's id for the interaction, the same on redelivery. It is shown in a shuffle."""
    place: Place
    person: str
    message_id: str | None
    """The id of the message that was clicked, or from which the submitted form was opened."""
    can_post: bool | None
    """True if the bot may post in this channel. None if only trying can tell."""
    names: Mapping[str, str] = MappingProxyType({})
    """The display names that came with the interaction, by person, for `Listener.names_of`."""
    locale: str = ""
    """The person's language, such as "es-419". Empty if it is not known."""
    server_locale: str = ""
    """The server's language, if that should decide the language of public messages."""
    pressed_at: float | None = None
    """The Unix time of a click, by the platform's clock."""
    deadline: Deadline | None = None
    """The time limit for acknowledging, on a platform that shows a late interaction as failed."""
    account_created_at: float | None = None
    """The Unix time at which the person's account was made."""

    def has_moved_on(self, message_id: str) -> bool:
        """True if the channel's conversation has continued below this message of the bot's."""
        return False

    def read_id(self, text: str) -> str | None:
        """Return the person's id that `text` spells out, or None if the text is no such id."""
        return None

    async def has_account(self, person: str) -> bool:
        """True if the id belongs to any account, even a bot's or one that has left the server."""
        return True

    def expect_reply(self) -> None:
        """Note that the answer will be a `reply`, so that a deferral keeps the way open for one."""
        return

    async def defer(self) -> None:
        """Acknowledge the interaction, if nothing has yet, so that the answer can come later."""

    async def reply(self, message: Message) -> None:
        """Answer with a message that only the person can see."""

    async def reply_at_once(self, message: Message) -> None:
        """Reply, but raise `Undelivered` where `reply` would queue the message for later."""
        await self.reply(message)

    async def refuse(self, message: Message, field: str | None = None) -> None:
        """Refuse privately. If a submitted form can stay open, show the refusal at `field`."""

    async def refuse_briefly(self, message: Message) -> None:
        """Refuse privately, in one attempt that spends no rate limit that play may need."""
        await self.refuse(message)

    def drop(self, message: Message) -> None:
        """Give the interaction up with no request, so that the platform shows it as failed.

        An acknowledgement that must be sent anyway may carry `message` instead.
        """
        return

    async def replace(self, message: Message) -> None:
        """Edit the message `message_id`, public or private. If there is none, answer privately."""

    async def open(self, form: Form) -> None:
        """Show a form. This must be the first answer, and cannot answer a submitted form."""

    async def finish(self, receipt: Callable[[], Message]) -> None:
        """Acknowledge the interaction if it has no answer yet.

        `receipt` writes a message that is shown only where the platform would treat an empty
        answer as an error.
        """

    async def rights(self) -> Rights:
        """Return the person's current admin status and roles."""

    def mentions(self, text: str) -> list[Mention]:
        """Return the people, roles and channels that `text` mentions in the platform's notation."""

    async def is_person(self, person: str) -> bool:
        """True if the id is a human's account, and False for a bot's or an unknown one."""

    async def read_file(self, reference: str, limit_bytes: int) -> bytes | None:
        """Return an uploaded file cut off after `limit_bytes`, or None if there are no uploads."""


class Platform(Protocol):
    """A chat service, as the bot posts and edits in it. Its methods raise only `Undelivered`.

    An adapter subclasses this to inherit the members that have a default.
    """

    name: str
    is_rationed: bool
    """True if each person's clicks and commands are rate limited on this platform."""
    how_to_admit: str
    """The step that lets the bot post in a channel, such as "type /invite @Upcard here"."""
    cheap_edit_seconds: float = math.inf
    """The age from which a message should be posted again rather than edited."""
    shows_pictures: bool = False
    """True if a private answer shows its picture, and does not send or save it elsewhere."""
    most_pinged: int = MOST_ENTRANTS
    """The most people that one post can notify."""
    roles: RoleService | None = None
    """The way to a server's roles, on a platform that has roles."""

    @property
    def has_roles(self) -> bool:
        return self.roles is not None

    @property
    def is_ready(self) -> bool:
        """True while the connection is up, so that interactions can arrive."""
        return True

    @property
    def application(self) -> str:
        """The bot's own id, where several bots may share a store. Read only after the login."""
        return ""

    def serves(self, server: Server) -> bool:
        """True if the server's clicks reach this process now, and its messages can be edited."""

    def has_left(self, server: Server) -> bool:
        """True if this process knows that the bot is no longer in the server."""
        return False

    async def has_channel(self, place: Place) -> bool:
        """True if the channel is that server's. Needed where a post can reach any server."""
        return True

    async def post(self, place: Place, message: Message, key: str) -> str:
        """Post a message and return its id. A retry with the same `key` may return the same id."""

    def needs_edit(self, place: Place, message_id: str) -> bool:
        """True if a post had to leave out something that an edit of that message can show."""
        return False

    async def pace(self, place: Place, message_id: str) -> None:
        """Wait until an edit of that message is within the platform's rate limits."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None: ...

    async def delete(self, place: Place, message_id: str) -> None: ...


class Listener(Protocol):
    """The chat's entry points for adapters. They answer every interaction, and never raise."""

    async def on_command(
        self, interaction: Interaction, path: Sequence[str], arguments: Mapping[str, str]
    ) -> None:
        """Handle a command that the platform parsed. A person's argument is text for `mentions`."""

    async def on_text(self, interaction: Interaction, text: str, *, admin: bool = False) -> None:
        """Handle the unparsed text typed after the players' command or, if `admin`, the admins'."""

    async def on_control(
        self, interaction: Interaction, control_id: str, values: Mapping[str, str]
    ) -> None:
        """Handle a button press, a menu selection or a submitted form."""

    async def answer_briefly(self, server: Server, answer: Callable[[], Awaitable[None]]) -> None:
        """Call `answer`, which sends an answer of the adapter's own, unless there is no room."""

    async def on_added(self, server: Server) -> None:
        """Record that the bot is in this server, which cancels any pending deletion of its data."""

    async def on_arrival(self, arrival: Arrival) -> None:
        """Say hello if the bot has just been added. The same arrival may be reported many times."""

    async def on_removed(self, server: Server) -> None:
        """Record that the bot was removed from this server. Never call this for an outage."""

    async def on_server_list(self, present: Sequence[Server]) -> None:
        """Take the full list of the servers that the bot is in, among those this process serves.

        No server's data is deleted before this list has come.
        """

    async def names_of(self, server: Server, people: Collection[str]) -> Mapping[str, str]:
        """Return these people's stored display names, for a platform that cannot show an id."""


class CannotConnect(Exception):
    """The platform refuses the bot's token or settings. The text says what to do next."""


class Connection(Platform, Protocol):
    """A `Platform` with a network connection, which `upcard serve` starts, watches and closes."""

    async def start(self, listener: Listener) -> None:
        """Connect, and return once interactions can arrive, however long an outage lasts.

        Raise `CannotConnect` for a bad token or bad settings.
        """

    async def watch(self) -> None:
        """Wait for as long as the connection lasts; raise `CannotConnect` if it ends for good."""

    async def close(self) -> None:
        """Disconnect and release all resources. Safe to call after a failed start."""


class Finding(NamedTuple):
    """The result of one check by `upcard doctor`, printed as one line."""

    text: str
    remedy: str = ""
    """How to fix the problem. Empty if the check passed."""
    is_warning: bool = False
    """True if the problem does not keep the bot from starting and playing."""
