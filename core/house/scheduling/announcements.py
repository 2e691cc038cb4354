"""Announcements: messages that a job leaves in the store, until a channel has been told."""

from collections.abc import Sequence
from typing import NamedTuple

from core.house.model.admin_log import AdminAct
from core.house.model.champions import Announcement, Honours, honours_of
from core.house.model.place import Place, Server, Timer
from core.house.model.posted import ONLY_VERSION, REFRESH_SECONDS, Posted
from core.house.model.timers import ANNOUNCEMENT_KIND
from core.house.scheduling.live import Subject
from core.house.store import stored
from core.house.store.changes import Change, Delete, Expect, Put, SetTimer, log_act
from core.house.store.declarations import Key
from core.house.store.protocol import Confirmation
from core.house.store.request import Request


def announcing(announcement: Announcement, now: float) -> list[Change]:
    """Return the changes that store an announcement, and set the timer that has it posted."""
    timer = announcement_timer(announcement.place, announcement.season)
    key = stored.ANNOUNCEMENT.of(timer.key)
    return [Put(key, announcement), SetTimer(timer, now + REFRESH_SECONDS)]


def announcement_timer(place: Place, season: int) -> Timer:
    return Timer(place, ANNOUNCEMENT_KIND, str(season))


class AnnouncementSnapshot(NamedTuple):
    """All that is needed to render an announcement."""

    announcement: Announcement
    honours: Honours
    posted: Posted


class AnnouncementSubject(Subject[AnnouncementSnapshot]):
    kind = ANNOUNCEMENT_KIND

    def key_of(self, timer: Timer) -> Key[Announcement | None]:
        return stored.ANNOUNCEMENT.of(timer.key)

    async def look(self, timer: Timer) -> AnnouncementSnapshot | None:
        if (announcement := await self.context.read(timer.server, self.key_of(timer))) is None:
            return None
        honours = await self.honours_of(timer.server, announcement.season)
        return AnnouncementSnapshot(announcement, honours, await self.posted(timer))

    async def honours_of(self, server: Server, season: int) -> Honours:
        """Return the titles of a season that has ended."""
        return honours_of(season, await self.context.read(server, stored.CHAMPIONS.of()))

    async def give_up(self, snapshot: AnnouncementSnapshot) -> bool:
        """Delete an announcement that its channel refuses, and say so in the admin log."""
        if snapshot.posted.message_id:
            return False
        place = snapshot.announcement.place
        key = self.key_of(timer := announcement_timer(place, snapshot.announcement.season))

        async def decide(now: float) -> tuple[None, list[Change]]:
            if await self.context.read(place.server, key) is None:  # Another process was first.
                return None, []
            act = AdminAct.automatic(now, "announcement failed", channel=place.channel)
            is_stored = Expect(key, "version", str(ONLY_VERSION))
            return None, [is_stored, Delete(key), SetTimer(timer, None), log_act(act)]

        await self.context.transact(Request.by_house(place), decide)
        return True

    async def confirm(
        self, snapshot: AnnouncementSnapshot, render_ids: Sequence[str]
    ) -> Confirmation:
        """Delete the announcement, unless another process may still be posting it too."""
        timer = announcement_timer(snapshot.announcement.place, snapshot.announcement.season)
        retry_at = self.clock() + REFRESH_SECONDS
        confirmation = await self.end_renders(timer, render_ids, ONLY_VERSION, retry_at)
        if confirmation is Confirmation.SETTLED:
            changes = Delete(self.key_of(timer)), SetTimer(timer, None)
            await self.context.write(Request.by_house(timer.place), *changes)
        return confirmation
