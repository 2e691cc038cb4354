"""Keeps each channel's table message the same as the store's table.

Every draw is followed by a check that it was of the newest version, so whichever lands last is
put right. The store knows of each draw that is under way, and keeps the table's timer short until
all have passed that check, so a crash or a time-out is put right too.
"""

import asyncio
import logging
import secrets
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256

from cachetools import LRUCache

from core.chat.past_results import PastResults
from core.chat.platform import (
    ChannelClosed,
    Interaction,
    MessageGone,
    Platform,
    Throttled,
    Undelivered,
)
from core.chat.table_buttons import encode_decision
from core.chat.table_message import ping_message, table_message
from core.game.actions import Close
from core.game.seats import is_bot
from core.game.view import RoundView
from core.house.desk import Request
from core.house.house import House
from core.house.place import Place
from core.house.planning import Played, Snapshot
from core.house.refusals import Busy, NoTable, TableSetAside
from core.house.store import REDRAW_SECONDS, StoreUnavailable, UnreadableTable

log = logging.getLogger(__name__)

MAX_PENDING = 1000
"""Tables waiting to be drawn. Any more are left to their timers."""
_MAX_MERGED = 64
_A_WAIT_SECONDS = 0.01


@dataclass
class _Redraw:
    """The one task that draws a table, and all that was asked of it meanwhile."""

    task: asyncio.Task[Undelivered | None]
    waiting_since: float
    draw: str = field(default_factory=lambda: secrets.token_hex(8))
    merged: deque[str] = field(default_factory=lambda: deque(maxlen=_MAX_MERGED))
    again: bool = False
    repost: bool = False
    failure: Undelivered | None = None

    @property
    def draws(self) -> list[str]:
        return [self.draw, *self.merged]


class Painter:
    def __init__(self, house: House, platform: Platform) -> None:
        self._house = house
        self._tables = house.store.tables
        self._platform = platform
        self._redraws: dict[Place, _Redraw] = {}
        self._failed: LRUCache[Place, bool] = LRUCache(10 * MAX_PENDING)
        self._past_results = PastResults(platform)
        self._waking: dict[Place, asyncio.Task[None]] = {}

    async def show(self, played: Played, interaction: Interaction | None = None) -> None:
        """Draw a change: as the answer to a click on the table, or else in the background."""
        table, past = played.table, self._past_results.follow(played)
        place, round_ = table.place, table.view.round
        if round_ and any(map(is_bot, table.waiting_for)) and place not in self._waking:
            self._waking[place] = asyncio.create_task(self._show_bots(place, round_))
        try:
            if past and interaction and past.is_shown_in(interaction.message_id):
                await interaction.replace(table_message(past, is_past=True))
            elif past:
                self._past_results.tidy(past)
            if interaction and table.is_shown_in(interaction.message_id):
                await interaction.replace(table_message(table))
                if await self._confirm(table, [played.draw]):
                    return
        except (Undelivered, StoreUnavailable):
            self.redraw(place)  # The failed draw may land yet, so it stays under way.
        else:
            self.redraw(place, instead_of=played.draw)

    def redraw(self, place: Place, *, repost: bool = False, instead_of: str = "") -> None:
        """Calls are merged: one task a table draws whatever is newest when its turn comes."""
        if place not in self._redraws and len(self._redraws) < MAX_PENDING:
            task = asyncio.create_task(self._paint(place))
            self._redraws[place] = _Redraw(task, self._house.clock())
        if redraw := self._redraws.get(place):
            redraw.again = True
            redraw.repost |= repost
            if instead_of:
                redraw.merged.append(instead_of)

    async def failure_at(self, place: Place) -> Undelivered | None:
        """Wait for a table's redraw, and give what kept it from the channel."""
        if redraw := self._redraws.get(place):
            return await asyncio.shield(redraw.task)
        is_swamped = len(self._redraws) >= MAX_PENDING
        return Undelivered("too many tables are waiting to be drawn") if is_swamped else None

    def is_behind(self, place: Place) -> bool:
        """Whether the table's last redraw failed, or is stuck in a queue."""
        redraw = self._redraws.get(place)
        is_stuck = redraw and redraw.waiting_since + REDRAW_SECONDS <= self._house.clock()
        return bool(is_stuck) or place in self._failed

    async def finish(self) -> None:
        while tasks := [
            *(redraw.task for redraw in self._redraws.values()),
            *self._past_results.edits,
            *self._waking.values(),
        ]:
            await asyncio.wait(tasks)

    async def _show_bots(self, place: Place, round_: RoundView) -> None:
        """They are waiting for a solve. After a failure, the turn's timer finds them."""
        try:
            played = await self._house.tables.wake_bots(place, round_)
        except Exception as error:
            _log_failure("The bots could not move", place, error)
            return
        finally:
            del self._waking[place]
        await self.show(played)

    async def _paint(self, place: Place) -> Undelivered | None:
        """After a failure the table's timer is still set, and a sweeper tries again."""
        redraw = self._redraws[place]
        try:
            while not await self._draw_newest(place, redraw) or redraw.again:
                redraw.waiting_since = self._house.clock()
        except Exception as error:
            _log_failure("A redraw failed", place, error)
            self._failed[place] = True
            return redraw.failure or (error if isinstance(error, Undelivered) else Undelivered())
        finally:
            del self._redraws[place]
        return redraw.failure

    async def _draw_newest(self, place: Place, redraw: _Redraw) -> bool:
        if (table := await self._look(place, redraw)) is None:
            return await self._tables.mark_drawn(place, redraw.draws, 0, None)
        try:
            if table.has_message and not redraw.repost and await self._had_to_wait(table):
                table = await self._look(place, redraw) or table
            return await self._draw(table, redraw)
        except ChannelClosed as closed:
            redraw.failure = redraw.failure or closed
            return await self._give_up(table, redraw)

    async def _had_to_wait(self, table: Snapshot) -> bool:
        started = (time := asyncio.get_running_loop().time)()
        await self._platform.pace(table.place, table.posted.message_id)
        return time() - started > _A_WAIT_SECONDS

    async def _draw(self, table: Snapshot, redraw: _Redraw) -> bool:
        if table.has_message and (table.view.is_closed or not redraw.repost):
            with suppress(MessageGone):
                message = table_message(table)
                await self._platform.edit(table.place, table.posted.message_id, message)
                return await self._confirm(table, redraw.draws)
        redraw.repost = False
        if table.view.is_closed:
            return await self._confirm(table, redraw.draws)
        return await self._post(table, redraw)

    async def _look(self, place: Place, redraw: _Redraw) -> Snapshot | None:
        redraw.again = False
        return await self._house.tables.look_to_draw(place, redraw.draw)

    async def _post(self, table: Snapshot, redraw: _Redraw) -> bool:
        place, old = table.place, table.posted
        message_id = await self._platform.post(place, table_message(table), _key(table, "table"))
        new = old._replace(round=table.view.round_number, message_id=message_id)
        if not await self._tables.swap_posted(place, old, new):
            # Another process got there first, perhaps with this very message.
            if (await self._tables.read(place)).posted.message_id != message_id:
                await self._delete(place, message_id)
            return False
        if table.has_message:
            await self._delete(place, old.message_id)
        return await self._confirm(table._replace(posted=new), redraw.draws)

    async def _confirm(self, table: Snapshot, draws: list[str]) -> bool:
        """Whether what was just drawn is still the newest."""
        self._failed.pop(table.place, None)
        if not await self._update_ping(table):
            return False
        return await self._tables.mark_drawn(table.place, draws, table.version, table.due_at)

    async def _update_ping(self, table: Snapshot) -> bool:
        place, view, old = table.place, table.view, table.posted
        wanted = encode_decision(view.decision) if table.people_to_ping else ""
        if old.ping_for == wanted:
            return True
        # Claimed before it is sent, so that nobody is pinged twice.
        claimed = old._replace(ping_for=wanted, ping_id="")
        if not await self._tables.swap_posted(place, old, claimed):
            return False
        if old.ping_id:
            await self._delete(place, old.ping_id)
        if wanted:
            ping_id = await self._platform.post(place, ping_message(table), _key(table, "ping"))
            if not await self._tables.swap_posted(
                place, claimed, claimed._replace(ping_id=ping_id)
            ):
                await self._delete(place, ping_id)
        return True

    async def _delete(self, place: Place, message_id: str) -> None:
        with suppress(Undelivered):
            await self._platform.delete(place, message_id)

    async def _give_up(self, table: Snapshot, redraw: _Redraw) -> bool:
        """Nobody can see this table, so its hands stand and its other bets go back."""
        if table.view.is_closed:
            return await self._tables.mark_drawn(table.place, redraw.draws, table.version, None)
        with suppress(NoTable, TableSetAside):
            request = Request(secrets.token_hex(8), table.place)
            redraw.merged.append((await self._house.tables.act(request, Close())).draw)
        return False  # The bot may be let back in by now, so the closed table gets one try.


def _log_failure(what: str, place: Place, error: Exception) -> None:
    if isinstance(error, Throttled):
        return
    is_bug = not isinstance(error, Undelivered | Busy | StoreUnavailable | UnreadableTable)
    where = {"server": str(place.server), "channel": place.channel}
    log.warning("%s: %r", what, error, exc_info=is_bug, extra=where)


def _key(table: Snapshot, kind: str) -> str:
    """The same whenever the same thing is posted in place of the same message."""
    facts = kind, table.view.decision.table, table.version, table.posted
    return sha256(repr(facts).encode()).hexdigest()[:24]
