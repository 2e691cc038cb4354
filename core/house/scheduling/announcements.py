"""The announcement of a season's end, as a queued post."""

from typing import NamedTuple

from core.house.model.admin_log import AdminAct
from core.house.model.champions import Announcement, Honours, honours_of
from core.house.model.place import Place, Server, Timer
from core.house.model.posted import Posted
from core.house.model.timers import ANNOUNCEMENT_KIND
from core.house.scheduling.queued_posts import QueuedPostSubject, queue_post
from core.house.store import stored
from core.house.store.changes import Change
from core.house.store.declarations import Key


def announcing(announcement: Announcement, now: float) -> list[Change]:
    """Return the changes that store an announcement, and set the timer that has it posted."""
    timer = announcement_timer(announcement.place, announcement.season)
    return queue_post(stored.ANNOUNCEMENT.of(timer.key), announcement, timer, now)


def announcement_timer(place: Place, season: int) -> Timer:
    return Timer(place, ANNOUNCEMENT_KIND, str(season))


class AnnouncementSnapshot(NamedTuple):
    """All that is needed to render an announcement."""

    announcement: Announcement
    honours: Honours
    posted: Posted

    @property
    def timer(self) -> Timer:
        return announcement_timer(self.announcement.place, self.announcement.season)


class AnnouncementSubject(QueuedPostSubject[AnnouncementSnapshot]):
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

    async def refusal_entry(self, timer: Timer, now: float) -> AdminAct:
        return AdminAct.automatic(now, "announcement failed", channel=timer.place.channel)
