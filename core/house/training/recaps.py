"""The scores of a day's puzzle, and the post that sums them up the next day.

The day's first finish extends the server's streak, and schedules a job for midnight. That job
reads the settings, and queues the post if one is wanted. The scores are read only as the post is
sent, so the post names nobody who has been banned or erased since. The scores are then deleted.
"""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from core.house.model.admin_log import AdminAct
from core.house.model.calendar import DAY_SECONDS
from core.house.model.config import Config
from core.house.model.place import Place, Server, Timer
from core.house.model.posted import Posted
from core.house.model.puzzle_recap import Recap, ServerStreak
from core.house.model.timers import RECAP_KIND
from core.house.scheduling.jobs import Job, Jobs, Step, Steps
from core.house.scheduling.queued_posts import QueuedPostSubject, queue_post
from core.house.store import stored
from core.house.store.changes import Change, Delete, Rank, save
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.store.request import Request

MOST_NAMED = 25
"""The most people that a recap names. Discord's adapter looks up as many names for one message."""
_REFUSAL_REPEAT_SECONDS = 7 * DAY_SECONDS
"""How long after logging a channel's refusal of the recap the next refusal is logged."""


@dataclass(frozen=True, kw_only=True)
class PuzzleDayEnd(Job):
    """The job that queues a day's recap at the server's midnight, or deletes the day's scores."""

    kind = "puzzle-day-end"
    day: int
    date: date
    streak: int

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.day}"  # The next day's job may begin before this one has run.


@dataclass
class Recaps:
    context: Context
    jobs: Jobs

    def __post_init__(self) -> None:
        self.jobs.register(PuzzleDayEnd, self._end_day)

    async def note_result(
        self, request: Request, config: Config, score: int, now: float
    ) -> list[Change]:
        """Return the changes that count a finished puzzle, for the commit of its last answer."""
        calendar, key = config.calendar, stored.PUZZLE_STREAK.of()
        day = calendar.day(now)
        ranked = Rank(_finishers(day, score), request.person, -now)
        streak = await self.context.read_or_discard(request.server, key) or ServerStreak()
        if streak.includes(calendar, now):
            return [ranked]
        streak = streak.extended(calendar, now)
        today = calendar.date_at(now)
        job = PuzzleDayEnd(place=Place(request.server), day=day, date=today, streak=streak.days)
        return [ranked, save(key, streak), *job.begin(now, calendar.end_of_day(now))]

    async def _end_day(self, job: PuzzleDayEnd) -> Steps:
        config, now = await self.context.config(job.server), self.context.clock()
        if not (channel := config.settings.recap_channel):
            yield Step(_deleting_scores(job.day))
            return
        language = config.settings.language_or(config.recap_language)
        recap = Recap(Place(job.server, channel), job.day, job.date, job.streak, language)
        timer = _timer_of(recap)
        yield Step(queue_post(stored.RECAP.of(timer.key), recap, timer, now))


class ScoreGroup(NamedTuple):
    """The people who got one score, without those who are banned."""

    score: int
    size: int
    first: list[str]
    """The group's first `MOST_NAMED` people, in the order in which they finished."""


class RecapSnapshot(NamedTuple):
    """All that is needed to render a recap."""

    recap: Recap
    groups: list[ScoreGroup]
    """The groups that have anyone, best score first."""
    play_in: tuple[str, ...]
    """The channels in which play is allowed, if the recap's own channel is not among them."""
    posted: Posted

    @property
    def timer(self) -> Timer:
        return _timer_of(self.recap)


class RecapSubject(QueuedPostSubject[RecapSnapshot]):
    kind = RECAP_KIND

    def key_of(self, timer: Timer) -> Key[Recap | None]:
        return stored.RECAP.of(timer.key)

    async def look(self, timer: Timer) -> RecapSnapshot | None:
        """Return the snapshot. Delete a recap that has no scores, or is no longer wanted."""
        if (recap := await self.context.read(timer.server, self.key_of(timer))) is None:
            return None
        config, posted = await self.context.config(timer.server), await self.posted(timer)
        is_yesterdays = config.calendar.day(self.clock()) == recap.day + 1
        is_due = is_yesterdays and recap.place.channel == config.settings.recap_channel
        # A message that is in the channel may still need the edit that adds its names.
        is_wanted = is_due or posted.message_id
        if not (is_wanted and (groups := await self._groups(timer.server, recap.day))):
            await self.remove(timer)
            return None
        play_in = () if config.access.allows(recap.place) else config.access.channels
        return RecapSnapshot(recap, groups, play_in, posted)

    def removal(self, timer: Timer) -> list[Change]:
        return [*super().removal(timer), *_deleting_scores(int(timer.key))]

    async def refusal_entry(self, timer: Timer, now: float) -> AdminAct | None:
        """Return the entry for a refusal, unless the log has a recent one for the same channel."""
        entry = AdminAct.automatic(now, "recap failed", channel=timer.place.channel)
        is_repeat = any(
            (each.act, each.channel) == (entry.act, entry.channel)
            and now < each.time + _REFUSAL_REPEAT_SECONDS
            for each in await self.context.read(timer.server, stored.ADMIN_LOG.of())
        )
        return None if is_repeat else entry

    async def _groups(self, server: Server, day: int) -> list[ScoreGroup]:
        store, now, groups = self.context.store, self.clock(), []
        for score in reversed(stored.PUZZLE_SCORES):
            board = await store.standings(server, _finishers(day, score), now, range(MOST_NAMED))
            if board.size:
                groups.append(ScoreGroup(score, board.size, [row.person for row in board.rows]))
        return groups


def _timer_of(recap: Recap) -> Timer:
    return Timer(recap.place, RECAP_KIND, str(recap.day))


def _finishers(day: int, score: int) -> Key[dict[str, float]]:
    return stored.PUZZLE_FINISHERS.of(stored.finishers_name(day, score))


def _deleting_scores(day: int) -> list[Change]:
    return [Delete(_finishers(day, score)) for score in stored.PUZZLE_SCORES]
