"""What an adapter owes the chat. Nothing here holds a rule, a word or a sum."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol, runtime_checkable

from core.chat.form import Form
from core.chat.message import Mention, Message
from core.house.place import Place, Server


class Undelivered(Exception):
    """The platform did not take a message, or did not say so. Trying later may work."""


class Throttled(Undelivered):
    """The platform has asked for a long pause, so nothing was sent. The adapter has logged it."""


class TooSoon(Undelivered):
    """An edit met a rate limit that `pace` waits out."""


class MessageGone(Undelivered):
    """The message was deleted or can no longer be edited. A new one can be posted."""


class Barrier(Enum):
    """What keeps the bot from posting, and so what will help."""

    NOT_ADMITTED = auto()
    """The platform's `how_to_admit` mends it."""
    DIRECT_MESSAGE = auto()
    RESTRICTED_CHANNEL = auto()
    ARCHIVED_CHANNEL = auto()
    LOCKED_THREAD = auto()
    PRIVATE_THREAD = auto()
    POLICY = auto()
    """The server's owners bar the bot, or the platform refuses it for a reason that is new."""


class ChannelClosed(Undelivered):
    """The channel is gone or the bot is barred from it. Trying again would not help."""

    barrier = Barrier.NOT_ADMITTED  # Also for a subclass with an `__init__` of its own.

    def __init__(self, *args: object, barrier: Barrier = Barrier.NOT_ADMITTED) -> None:
        super().__init__(*args)
        self.barrier = barrier


class Rights(NamedTuple):
    is_admin: bool
    """By the platform's own standard: Manage Server, or a workspace's admin or owner."""
    roles: frozenset[str] = frozenset()


class Interaction(Protocol):
    """One command, click or submitted form, and the ways to answer it.

    The answering methods may come in any order and may overlap: the adapter picks the route that
    is still open. They raise `Undelivered` and nothing else.

    Where the platform can tell, it may also have:
    - `names`: the display names that came with it, by id, for a `NameBook`.
    - `locale`: the person's, such as "es-419", or empty if it is not known.
    - `server_locale`: likewise the server's, if that should decide what all can see.
    - `pressed_at`: for a click, its Unix time by the platform's clock.
    - `deadline`: a `Deadline`, if the platform shows an unacknowledged interaction as failed.
    - `account_created_at`: the Unix time at which the person's account was made.
    - `has_moved_on(message_id)`: whether the chat has gone on below that message of the bot's.
    - `read_id(text)`: the id of a person that `text` spells out, or None if it is no such id.
    - `await has_account(person)`: whether the id is any account's, be it a bot's, a deactivated
      one or that of someone who has left the server. It raises `Undelivered` if it cannot tell.
    """

    id: str
    """The platform's id, the same when it delivers twice. It is shown, as part of a shuffle."""
    place: Place
    person: str
    message_id: str | None
    """The message that was clicked, or from which the submitted form was opened."""
    can_post: bool | None
    """Whether the bot has the right to post in this channel; None where only trying can tell."""

    async def defer(self) -> None:
        """Meet the platform's deadline, if nothing has yet. The answer follows."""

    async def reply(self, message: Message) -> None:
        """Answer privately."""

    async def refuse(self, message: Message, field: str | None = None) -> None:
        """Say no, privately. Where a submitted form can stay open, show it at `field`."""

    async def replace(self, message: Message) -> None:
        """Rewrite the message `message_id`, public or private; with none, answer privately."""

    async def open(self, form: Form) -> None:
        """Show a form. Only ever a first answer, and never to a submitted form."""

    async def finish(self, receipt: Message) -> None:
        """Acknowledge, if nothing has answered. Show `receipt` only where silence is an error."""

    async def rights(self) -> Rights:
        """The person's rights at this moment."""

    def mentions(self, text: str) -> list[Mention]:
        """The people, roles and channels that `text` names, in this chat's own notation."""

    async def is_person(self, person: str) -> bool:
        """False for a bot's account, or one that does not exist."""

    async def read_file(self, reference: str, limit_bytes: int) -> bytes | None:
        """The file of an option or a form, cut off after `limit_bytes`; None without uploads."""


class Platform(Protocol):
    """The bot's own voice in a chat. Its methods raise `Undelivered` and nothing else.

    It may also have:
    - `cheap_edit_seconds`: the age from which a message is better posted anew than edited.
    - `posts_no_names`: true if a post names only those to `notify`, since a name would notify.
    - `spells_commands_out`: true if it shows even a brief `Usage` in full, which makes lists long.
    - `most_pinged`: how many people one post can ping, if it cannot ping 500.
    """

    name: str
    has_roles: bool
    is_rationed: bool
    """Whether each person's rate of clicks and commands is limited."""
    how_to_admit: str
    """The step that lets the bot post in a channel, such as "type /invite @Upcard here"."""

    def serves(self, server: Server) -> bool:
        """Whether its clicks can reach this process right now, and its tables be redrawn."""

    async def post(self, place: Place, message: Message, key: str) -> str:
        """Post in the channel and give the message's id. A repeated `key` may give the same one."""

    async def pace(self, place: Place, message_id: str) -> None:
        """Wait until an edit of that message is within the platform's rate limits."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None: ...

    async def delete(self, place: Place, message_id: str) -> None: ...


@runtime_checkable
class Tenant(Protocol):
    """A `Platform` on which several bots may share a store. Without this, all count as one."""

    @property
    def application(self) -> str:
        """Who the bot is, the same at every start. It is asked only once it has logged in."""

    def has_left(self, server: Server) -> bool:
        """Whether this process knows, right now, that the bot is not in that server."""


class Listener(Protocol):
    """The chat, as an adapter calls it. It answers every interaction, and raises nothing."""

    async def on_command(
        self, interaction: Interaction, path: Sequence[str], arguments: Mapping[str, str]
    ) -> None:
        """A command that the platform parsed. A person is given as `mentions` reads them."""

    async def on_text(self, interaction: Interaction, text: str, *, admin: bool = False) -> None:
        """Whatever was typed after the players' command, or after the admins'."""

    async def on_control(
        self, interaction: Interaction, control_id: str, values: Mapping[str, str]
    ) -> None:
        """A button, a menu's choice or a submitted form."""

    async def on_added(self, server: Server) -> None:
        """The bot is in this server, which calls off any deletion of its data."""

    async def on_removed(self, server: Server) -> None:
        """The bot was removed from this server. An outage is no removal."""

    async def on_roll_call(self, present: Sequence[Server]) -> None:
        """All of the bot's servers among those that this process serves. It has left the rest.

        No data is deleted before this.
        """


@runtime_checkable
class NameBook(Protocol):
    """A `Listener` that keeps display names, for a platform that cannot always show an id."""

    async def names_of(self, server: Server, people: Collection[str]) -> Mapping[str, str]:
        """Those that are known."""


class CannotConnect(Exception):
    """The platform refuses the bot's token or settings. The text says what to do next."""


class Connection(Platform, Protocol):
    """A platform that `upcard serve` runs."""

    @property
    def is_ready(self) -> bool: ...

    async def start(self, listener: Listener) -> None:
        """Return once interactions can arrive, however long an outage lasts.

        Raise `CannotConnect` for a bad token or bad settings.
        """

    async def watch(self) -> None:
        """Wait for as long as the connection lasts; raise `CannotConnect` if it ends for good."""

    async def close(self) -> None:
        """Release everything. Safe after a failed start."""


class Finding(NamedTuple):
    """One line of `upcard doctor`."""

    text: str
    remedy: str = ""
    """How to mend it. Empty when all is well."""
