"""What a keeper is given for one version of a live message, and what it says of a render."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from core.chat.message import Message
from core.house.model.place import Place, Timer
from core.house.model.posted import Posted


class Ping(NamedTuple):
    """A post that notifies people. It is deleted once none of its occasions is wanted any more."""

    occasions: Mapping[str, Sequence[str]]
    """The people to notify, by a name for the reason. Nobody is pinged twice for one occasion."""
    render: Callable[[Sequence[str], str], Message]
    """Takes the people who have not been pinged yet, and the id of the live message."""
    must_arrive: bool = False
    """True if a post that fails is tried again. Otherwise play goes on without the ping."""


class LiveMessage(NamedTuple):
    """One rendered version of a live message, with its pings and how it may be posted."""

    timer: Timer
    """The timer that identifies the live message."""
    subject_id: str
    """An id that differs between two tables or tournaments that follow each other in one place."""
    version: int
    posted: Posted
    has_message: bool
    """True if the message that `posted` names is this subject's, and not an earlier one's."""
    message: Message
    pings: Sequence[Ping] = ()
    pings_first: bool = False
    """True if play waits for the pings, which so must not wait for an edit or its rate limit."""
    ping_edition: int = 0
    """A number that changes with the pings' words. Pings that were sent before are edited."""
    edition: int = 0
    """The number that is stored as `Posted.round` if this version is posted as a new message."""
    is_over: bool = False
    """True if no later version is expected."""
    may_post: bool = True
    """False if this version is worth an edit, but not a new message."""
    wants_repost: bool = False
    """True if the message should move to the bottom of the channel."""
    is_summary: bool = False
    """True if the message stays in the channel when the next subject's message is posted."""
    is_throttled: bool = False
    """True if changes come so fast that one which overtakes a render is left to the timer."""

    @property
    def place(self) -> Place:
        return self.timer.place


class Rendered(Enum):
    """What has come of one render."""

    CURRENT = auto()
    """The message and its pings show the newest version."""
    OUTDATED = auto()
    """The message needs another render now."""
    DEFERRED = auto()
    """There is more to show, and the `Feed` or the timer will ask for that render."""
