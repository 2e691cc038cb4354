"""Putting a table's message into its channel, so that one is left however many processes try."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from core.chat.message import Link, Message, people_in
from core.chat.platform import Platform, Undelivered
from core.chat.text.locale import Locale
from core.house.place import Place
from core.house.tables.draws import Draws
from core.house.tables.snapshot import Snapshot


@dataclass
class Posts:
    draws: Draws
    platform: Platform
    clock: Callable[[], float]

    async def post(self, table: Snapshot, message: Message) -> Snapshot | None:
        """In place of the one that it has. None if another process got there first."""
        ref, old = table.ref, table.posted
        message_id = await self.platform.post(ref.place, message, post_key(table, "table"))
        new = old._replace(
            round=table.view.round_number,
            message_id=message_id,
            at=self.clock(),
            last_ping_id="",
            is_summary=False,
        )
        if not await self.draws.swap_posted(ref, old, new):
            if (await self.draws.posted(ref)).message_id != message_id:  # It may be the same.
                await discard(self.platform, ref.place, message_id)
            return None
        if old.message_id and not old.is_summary:
            await discard(self.platform, ref.place, old.message_id)
        return table._replace(posted=new)

    async def keep_summary(self, closed: Snapshot) -> Snapshot:
        """Its message has just been drawn. If it tells of any round, no later post deletes it."""
        if closed.posted.is_summary or not closed.details.sitting.rounds:
            return closed
        kept = closed.posted._replace(is_summary=True)
        await self.draws.swap_posted(closed.ref, closed.posted, kept)
        return closed._replace(posted=kept)

    async def discard_overdrawn(self, table: Snapshot, drawn_on: Iterable[str]) -> None:
        """A late draw may have covered a past sitting's summary, which cannot be drawn again."""
        for message_id in drawn_on:
            if not table.is_shown_in(message_id):
                await discard(self.platform, table.place, message_id)


async def announce(platform: Platform, place: Place, message: Message, key: str) -> None:
    """Post it. Where a name in a post would notify, an edit puts the names in, if it can."""
    message_id = await platform.post(place, message, key)
    if getattr(platform, "posts_no_names", False) and people_in(message):
        with suppress(Undelivered):
            await platform.pace(place, message_id)
            await platform.edit(place, message_id, message)


def link_to(table: Snapshot, locale: Locale) -> Link:
    return Link(locale.text("the table"), table.place, table.posted.message_id)


async def discard(platform: Platform, place: Place, message_id: str) -> None:
    with suppress(Undelivered):
        await platform.delete(place, message_id)


def post_key(table: Snapshot, kind: str) -> str:
    """The same whenever the same thing is posted in place of the same message."""
    return key_for(kind, table.view.decision.table, table.version, table.posted)


def key_for(*facts: object) -> str:
    """For `Platform.post`."""
    return digest(*facts)[:24]


def digest(*facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()
