"""The house's side of a live message: it hands out snapshots, and decides what a render leads to.

The chat's `Keeper` renders, and only reports here what became of the message.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

from core.house.model.place import Timer
from core.house.model.posted import Posted
from core.house.scheduling.outages import Outages
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.store.feed import Subscriber
from core.house.store.protocol import Confirmation

S = TypeVar("S")


class Subject(ABC, Generic[S]):
    """A kind of thing that has a live message. `S` is its snapshot, and a timer identifies it."""

    kind: ClassVar[str]
    """The kind of the timers that identify this subject's live messages."""

    def __init__(self, context: Context, outages: Outages) -> None:
        self.context = context
        self.outages = outages
        self.clock = context.clock
        self._messages = context.store.messages

    def subscribe(self, platform: str, subscriber: Subscriber) -> None:
        """Have the subscriber told of each change to a thing of this kind on that platform."""
        self.context.feed.subscribe(self.kind, subscriber, platform)

    @abstractmethod
    def key_of(self, timer: Timer) -> Key[Any]:
        """Return the thing's stored key, under which the record of its message is kept too."""

    @abstractmethod
    async def look(self, timer: Timer) -> S | None:
        """Return the thing's newest snapshot, or None if the thing no longer exists."""

    @abstractmethod
    async def confirm(self, snapshot: S, render_ids: Sequence[str]) -> Confirmation:
        """End those renders, once the message and its pings show the snapshot."""

    async def note_visible(self, snapshot: S) -> bool:
        """React to the message showing the snapshot. Return True if the house moves on.

        The house then publishes the next version, so this version needs no confirmation.
        """
        return False

    async def note_pinged(self, snapshot: S) -> None:
        """React to the pings that go out before the message having been sent, or given up."""

    async def note_delay(self, snapshot: S) -> None:
        """React to the snapshot's render having waited for a rate limit."""

    def is_under_way(self, snapshot: S) -> bool:
        """True if ending the thing would cut play short, which a passing refusal must not do."""
        return False

    def should_wait_out_bar(self, timer: Timer, snapshot: S) -> bool:
        """True if a snapshot that the channel has refused is to be tried again."""
        return self.is_under_way(snapshot) and not self.outages.has_bar_lasted(timer)

    async def give_up(self, snapshot: S) -> bool:
        """End the thing, as its bar is not waited out. Return True if there is more to render."""
        return False

    async def begin_render(self, timer: Timer, render_id: str) -> S | None:
        """Note a render as under way until it is confirmed, and return the snapshot for it."""
        await self._messages.begin_render(self.key_of(timer), timer, render_id, self.clock())
        return await self.look(timer)

    async def end_renders(
        self, timer: Timer, render_ids: Sequence[str], version: int = 0, due_at: float | None = None
    ) -> Confirmation:
        """End renders of that version. Version 0 stands for a thing that no longer exists."""
        return await self._messages.confirm(self.key_of(timer), timer, render_ids, version, due_at)

    async def posted(self, timer: Timer) -> Posted:
        return await self._messages.posted(timer.server, self.key_of(timer))

    async def swap_posted(self, timer: Timer, old: Posted, new: Posted) -> bool:
        """Replace the record of the message. Return False if another process has changed it."""
        return await self._messages.swap_posted(timer.server, self.key_of(timer), old, new)
