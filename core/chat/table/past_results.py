"""Takes the buttons off a finished round's message, once the next round's betting is over.

Until then several people may be pressing them, and Discord refuses a click on a button that has
just gone.
"""

import asyncio
from contextlib import suppress

from cachetools import LRUCache

from core.chat.platform import Platform, Undelivered
from core.chat.table.message import table_message
from core.chat.text.locale import Locale
from core.house.place import TableRef
from core.house.tables.snapshot import Played, Snapshot

_MOST = 1000
"""Any more keep their buttons, which do no harm."""


class PastResults:
    def __init__(self, platform: Platform, locale: Locale) -> None:
        self.edits: set[asyncio.Task[None]] = set()
        self._platform = platform
        self._locale = locale
        self._with_buttons: LRUCache[TableRef, Snapshot] = LRUCache(_MOST)

    def follow(self, played: Played, now: float) -> Snapshot | None:
        """The result whose buttons go with this change, if any."""
        ref, view = played.table.ref, played.table.view
        if (past := played.left_behind) and past.has_message:
            if earlier := self._with_buttons.get(ref):  # Another process dealt the next round.
                self.tidy(earlier)
            self._with_buttons[ref] = past
        are_bets_over = view.round or view.is_closed or played.table.is_deal_due(now)
        return self._with_buttons.pop(ref, None) if are_bets_over else None

    def tidy(self, past: Snapshot) -> None:
        if len(self.edits) < _MOST:
            task = asyncio.create_task(self._edit(past))
            self.edits.add(task)
            task.add_done_callback(self.edits.discard)

    async def _edit(self, past: Snapshot) -> None:
        place, message_id = past.place, past.posted.message_id
        with suppress(Undelivered):
            await self._platform.pace(place, message_id)
            message = table_message(past, self._locale, is_past=True)
            await self._platform.edit(place, message_id, message)
