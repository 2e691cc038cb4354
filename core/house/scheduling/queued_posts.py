"""Queued posts: public messages that a job leaves in the store, until a channel has been told.

A queued post is a live message that has only one version. Its stored document is deleted once the
message is in the channel, or the channel has refused the message.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Protocol, TypeVar

from core.house.model.admin_log import AdminAct
from core.house.model.place import Timer
from core.house.model.posted import ONLY_VERSION, REFRESH_SECONDS, Posted
from core.house.scheduling.live import Subject
from core.house.store.changes import Change, Delete, Expect, Put, SetTimer, log_act
from core.house.store.declarations import Key
from core.house.store.protocol import Confirmation
from core.house.store.request import Request


class QueuedPost(Protocol):
    """What the snapshot of any queued post has."""

    @property
    def timer(self) -> Timer: ...
    @property
    def posted(self) -> Posted: ...


S = TypeVar("S", bound=QueuedPost)
T = TypeVar("T")


def queue_post(key: Key[T | None], post: T, timer: Timer, now: float) -> list[Change]:
    """Return the changes that store a post, and set the timer that has it sent."""
    return [Put(key, post), SetTimer(timer, now + REFRESH_SECONDS)]


class QueuedPostSubject(Subject[S]):
    @abstractmethod
    async def refusal_entry(self, timer: Timer, now: float) -> AdminAct | None:
        """Return what the admin log should say of a post that its channel has refused."""

    def removal(self, timer: Timer) -> list[Change]:
        """Return the changes that delete a post from the store."""
        return [Delete(self.key_of(timer)), SetTimer(timer, None)]

    async def remove(self, timer: Timer) -> None:
        await self.context.write(Request.by_house(timer.place), *self.removal(timer))

    async def give_up(self, snapshot: S) -> bool:
        """Delete a post that its channel refuses, and say so in the admin log."""
        if snapshot.posted.message_id:
            return False
        key = self.key_of(timer := snapshot.timer)

        async def decide(now: float) -> tuple[None, list[Change]]:
            if await self.context.read(timer.server, key) is None:  # Another process was first.
                return None, []
            changes = [Expect(key, "version", str(ONLY_VERSION)), *self.removal(timer)]
            if entry := await self.refusal_entry(timer, now):
                changes.append(log_act(entry))
            return None, changes

        await self.context.transact(Request.by_house(timer.place), decide)
        return True

    async def confirm(self, snapshot: S, render_ids: Sequence[str]) -> Confirmation:
        """Delete the post from the store, unless another process may still be sending it too."""
        retry_at = self.clock() + REFRESH_SECONDS
        confirmation = await self.end_renders(snapshot.timer, render_ids, ONLY_VERSION, retry_at)
        if confirmation is Confirmation.SETTLED:
            await self.remove(snapshot.timer)
        return confirmation
