"""Keeps live messages in sync with the store, whichever process renders or dies.

No render waits for a lease, since a click's answer cannot. Instead, each render is followed by a
check that it showed the newest version, so whichever render lands last is put right. The store
knows of each render that is under way, and keeps the message's timer short until all have passed
that check. So a crash or a time-out is put right too.

The keeper never acts on a table or a tournament. It reports to a `Subject`, and the house decides.

One case is not put right: a render that lands very late, from a process that has died or given up
on it, stays until the message's next change.
"""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from core.chat.live.message import LiveMessage, Rendered
from core.chat.live.pings import Pings
from core.chat.live.posts import discard, key_for
from core.chat.platform import (
    ChannelClosed,
    Interaction,
    MessageGone,
    Platform,
    Throttled,
    TooSoon,
    Undelivered,
)
from core.house.model.place import Timer
from core.house.scheduling.background import log_failure
from core.house.scheduling.live import Subject
from core.house.store.errors import StoreUnavailable, UnreadableTable
from core.house.store.protocol import Confirmation

S = TypeVar("S")

MAX_PENDING = 1000
"""How many messages may wait for a render. Any more are left to their timers."""
_MAX_MERGED = 64
_NEGLIGIBLE_WAIT_SECONDS = 0.01
"""The longest wait for a rate limit after which the snapshot is not read again."""
_TRIES_BEFORE_REPOST = 4
_RATE_LIMIT_TRIES = 5


@dataclass
class _Pending(Generic[S]):
    """The one task that renders a message in the background, and all that is asked of that task."""

    task: asyncio.Task[None]
    render_id: str = field(default_factory=lambda: secrets.token_hex(8))
    merged: deque[str] = field(default_factory=lambda: deque(maxlen=_MAX_MERGED))
    """The ids of the renders that commits have begun, and that this task does in their place."""
    again: bool = False
    repost: bool = False
    repost_if: Callable[[S], bool] | None = None
    """A test of the newest snapshot. If it passes when the task runs, the message is reposted."""
    edited: set[str] = field(default_factory=set)
    """The ids of the messages edited since the last read, perhaps after they were replaced."""
    shown_version: int | None = None
    """The version that this task's last edit showed."""
    failure: Undelivered | None = None
    refused_repost: Undelivered | None = None

    @property
    def render_ids(self) -> list[str]:
        return [self.render_id, *self.merged]


class Keeper(Generic[S]):
    """Keeps the live messages of one kind of subject, on one platform. `S` is the snapshot."""

    def __init__(
        self, subject: Subject[S], render: Callable[[S], LiveMessage], platform: Platform
    ) -> None:
        self._subject = subject
        self._render = render
        self._platform = platform
        self._pings = Pings(subject, platform)
        self._pending: dict[Timer, _Pending[S]] = {}
        subject.subscribe(platform.name, self._refresh_unless_backing_off)

    @property
    def tasks(self) -> list[asyncio.Task[None]]:
        return [each.task for each in self._pending.values()]

    def refresh(self, timer: Timer, render_id: str = "") -> None:
        """Render the newest version in the background. Requests that come meanwhile are merged."""
        if timer not in self._pending and len(self._pending) < MAX_PENDING:
            self._pending[timer] = _Pending(asyncio.create_task(self._render_until_current(timer)))
            self._subject.outages.note_render(timer, is_under_way=True)
        if pending := self._pending.get(timer):
            pending.again = True
            if render_id:
                pending.merged.append(render_id)

    def repost(
        self, timer: Timer, render_id: str = "", only_if: Callable[[S], bool] | None = None
    ) -> None:
        """Refresh the message as a new post, at the bottom of the channel."""
        self.refresh(timer, render_id)
        if pending := self._pending.get(timer):
            pending.repost |= only_if is None
            pending.repost_if = only_if or pending.repost_if

    async def answer(self, interaction: Interaction, snapshot: S, render_id: str) -> Rendered:
        """Render a snapshot as the answer to a click on its message, which costs no edit."""
        live, result = self._render(snapshot), Rendered.OUTDATED
        try:
            await interaction.replace(live.message)
            result = await self._confirm(snapshot, live, [render_id])
        except (Undelivered, StoreUnavailable):
            render_id = ""  # The failed render may land yet, so it stays under way.
        if result is not Rendered.CURRENT:
            self.refresh(live.timer, render_id)
            if pending := self._pending.get(live.timer):
                pending.edited.add(live.posted.message_id)
        return result

    async def render_by_refused_click(self, timer: Timer, interaction: Interaction) -> None:
        """Use a refused click to render a message that the bot's own edits cannot reach."""
        if interaction.message_id and self.has_failed(timer):
            render_id = secrets.token_hex(8)
            with suppress(StoreUnavailable, UnreadableTable):
                if (snapshot := await self._subject.begin_render(timer, render_id)) is None:
                    return
                live = self._render(snapshot)
                if live.has_message and live.posted.message_id == interaction.message_id:
                    await self.answer(interaction, snapshot, render_id)
                else:
                    self.refresh(timer, render_id)

    async def failure_at(self, timer: Timer, *, of_repost: bool = False) -> Undelivered | None:
        """Wait for a message's background render, and return the render's failure, if any."""
        if timer not in self._pending and self._subject.outages.is_backing_off(timer):
            self.refresh(timer)  # A person is waiting, so the pause is cut short.
        if pending := self._pending.get(timer):
            await asyncio.shield(pending.task)
            return pending.failure or (pending.refused_repost if of_repost else None)
        is_swamped = len(self._pending) >= MAX_PENDING
        return Undelivered("too many messages are waiting to be rendered") if is_swamped else None

    def has_failed(self, timer: Timer) -> bool:
        """True if the message's last render failed."""
        return self._subject.outages.failed_renders(timer) > 0

    def _refresh_unless_backing_off(self, timer: Timer, render_id: str) -> None:
        """Refresh for the house. During a pause, leave that to the timer, which keeps firing."""
        if timer in self._pending or not self._subject.outages.is_backing_off(timer):
            self.refresh(timer, render_id)

    async def _render_until_current(self, timer: Timer) -> None:
        """Render until the message is current. After a failure, the message's timer retries."""
        pending, outages = self._pending[timer], self._subject.outages
        # After several failures, post anew: the platform may refuse edits of that one message.
        pending.repost |= (outages.failed_renders(timer) + 1) % _TRIES_BEFORE_REPOST == 0
        try:
            while await self._render_newest(timer, pending) is Rendered.OUTDATED or pending.again:
                outages.note_render(timer, is_under_way=True)
        except Exception as error:
            if not (self.has_failed(timer) or isinstance(error, Throttled)):
                log_failure("A redraw failed, and is tried again", timer, error, Undelivered)
            outages.note_visibility(timer, is_visible=False)
            if isinstance(error, Undelivered):
                pending.failure = pending.failure or error
        finally:
            del self._pending[timer]
            outages.note_render(timer, is_under_way=False)

    async def _render_newest(self, timer: Timer, pending: _Pending[S]) -> Rendered:
        if (seen := await self._read_newest(timer, pending)) is None:
            return _result(await self._subject.end_renders(timer, pending.render_ids))
        repost_if, pending.repost_if = pending.repost_if, None
        if seen[1].version == pending.shown_version:
            repost_if = None  # People may be pressing the buttons that the edit has just shown.
        pending.repost |= seen[1].wants_repost or bool(repost_if and repost_if(seen[0]))
        try:
            if seen[1].pings_first and not self._pings.must_follow_message(seen[1]):
                return await self._update_pings(*seen)  # The message is left to the next render.
            for _ in range(_RATE_LIMIT_TRIES - 1):
                seen = await self._wait_for_rate_limit(*seen, pending)
                with suppress(TooSoon):
                    return await self._send(*seen, pending)
            return await self._send(*await self._wait_for_rate_limit(*seen, pending), pending)
        except ChannelClosed as closed:
            pending.failure = pending.failure or closed
            self._subject.outages.note_bar(timer, seen[1].version)
            if self._subject.should_wait_out_bar(timer, seen[0]):
                raise
            if await self._subject.give_up(seen[0]):
                return Rendered.OUTDATED  # The bot may be let back in, so try to show the end.
            return _result(await self._subject.confirm(seen[0], pending.render_ids))

    async def _read_newest(
        self, timer: Timer, pending: _Pending[S]
    ) -> tuple[S, LiveMessage] | None:
        pending.again = False
        edited, pending.edited = pending.edited, set()
        if (snapshot := await self._subject.begin_render(timer, pending.render_id)) is None:
            return None
        live = self._render(snapshot)
        for message_id in edited:
            if not (live.has_message and message_id == live.posted.message_id):
                # A late edit may have covered a past sitting's summary, which cannot be restored.
                await discard(self._platform, live.place, message_id)
            elif live.is_over:  # The next sitting may begin before this summary is put right.
                pending.edited.add(message_id)
        return snapshot, live

    async def _update_pings(self, snapshot: S, live: LiveMessage) -> Rendered:
        """Update the pings, and tell the house once those that play waits for are done with."""
        result = await self._pings.update(live)
        if live.pings_first and result is Rendered.CURRENT:
            await self._subject.note_pinged(snapshot)
            return Rendered.OUTDATED
        return result

    async def _wait_for_rate_limit(
        self, snapshot: S, live: LiveMessage, pending: _Pending[S]
    ) -> tuple[S, LiveMessage]:
        """Wait until the platform will take an edit, and return the newest version by then."""
        if pending.repost or not live.has_message:
            return snapshot, live
        started = (time := asyncio.get_running_loop().time)()
        await self._platform.pace(live.place, live.posted.message_id)
        if time() - started <= _NEGLIGIBLE_WAIT_SECONDS:
            return snapshot, live
        await self._subject.note_delay(snapshot)
        return await self._read_newest(live.timer, pending) or (snapshot, live)

    async def _send(self, snapshot: S, live: LiveMessage, pending: _Pending[S]) -> Rendered:
        repost, pending.repost = pending.repost, False
        if repost and live.has_message and live.may_post:
            try:
                return await self._post(snapshot, live, pending)
            except Undelivered as error:  # The old message may still take edits.
                pending.refused_repost = error
        if live.has_message and await self._edit(live, pending):
            if live.is_summary and not live.posted.is_summary:
                kept = live.posted._replace(is_summary=True)
                await self._subject.swap_posted(live.timer, live.posted, kept)
                live = live._replace(posted=kept)
        elif live.may_post:
            return await self._post(snapshot, live, pending)
        return await self._confirm(snapshot, live, pending.render_ids)

    async def _edit(self, live: LiveMessage, pending: _Pending[S]) -> bool:
        """Edit the posted message. Return False if that message is gone."""
        pending.edited.discard(message_id := live.posted.message_id)
        try:
            await self._platform.edit(live.place, message_id, live.message)
        except MessageGone:
            return False
        except Undelivered:
            if isinstance(pending.refused_repost, ChannelClosed):
                raise pending.refused_repost from None
            raise
        pending.shown_version = live.version
        if not live.is_over:
            pending.edited.add(message_id)
        return True

    async def _post(self, snapshot: S, live: LiveMessage, pending: _Pending[S]) -> Rendered:
        """Post a new message to replace the recorded one. If processes race, one post is kept.

        If the process dies before the id is stored, or a deletion fails, that message stays and is
        never edited. Discord recognises a repeated post, but Slack does not.
        """
        timer, place, old = live.timer, live.place, live.posted
        key = key_for(live.subject_id, live.version, old)
        message_id = await self._platform.post(place, live.message, key)
        new = old._replace(
            round=live.edition,
            message_id=message_id,
            at=self._subject.clock(),
            last_ping_id="",
            is_summary=False,
        )
        if not await self._subject.swap_posted(timer, old, new):
            if (await self._subject.posted(timer)).message_id != message_id:  # It may be the same.
                await discard(self._platform, place, message_id)
            return Rendered.OUTDATED
        if old.message_id and not old.is_summary:
            await discard(self._platform, place, old.message_id)
        live = live._replace(posted=new, has_message=True)
        return await self._confirm(snapshot, live, pending.render_ids)

    async def _confirm(self, snapshot: S, live: LiveMessage, render_ids: list[str]) -> Rendered:
        """Report a render that has reached the channel, and update the message's pings."""
        self._subject.outages.note_visibility(live.timer, is_visible=True)
        if await self._subject.note_visible(snapshot):
            return Rendered.DEFERRED
        if live.has_message and self._platform.needs_edit(live.place, live.posted.message_id):
            return Rendered.OUTDATED
        if (pinged := await self._update_pings(snapshot, live)) is not Rendered.CURRENT:
            return pinged
        result = _result(await self._subject.confirm(snapshot, render_ids))
        return Rendered.DEFERRED if live.is_throttled and result is Rendered.OUTDATED else result


def _result(confirmation: Confirmation) -> Rendered:
    return Rendered.OUTDATED if confirmation is Confirmation.OUTDATED else Rendered.CURRENT
