"""Fetches people's locales in the background and caches them, since no payload has a locale."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

from cachetools import LRUCache

from adapters.slack import people
from adapters.slack.workspaces import Workspace
from core.chat.platform import Undelivered

MOST_PEOPLE = 10_000
FRESH_SECONDS = 900
RETRY_SECONDS = 60
FIRST_WAIT_SECONDS = 0.3


class _Known(NamedTuple):
    locale: str
    good_until: float


class Locales:
    """A cache of each person's Slack locale, refreshed in the background."""

    def __init__(self) -> None:
        self._known: LRUCache[str, _Known] = LRUCache(MOST_PEOPLE)
        self.asking: dict[str, asyncio.Task[None]] = {}

    def of(self, workspace: Workspace, person: str) -> str:
        """Return the person's cached locale without waiting, or "" if it is not known yet.

        A missing or stale locale is fetched in the background; the stale one is returned meanwhile.
        """
        known = self._known.get(person, _Known("", 0))
        is_due = known.good_until <= time.monotonic() and person not in self.asking
        if is_due and workspace.locale_lookups.has_capacity():
            self.asking[person] = asyncio.create_task(self._ask(workspace, person, known.locale))
        return known.locale

    async def for_command(self, workspace: Workspace, person: str) -> str:
        """Return the person's locale, waiting briefly if it has never been fetched.

        A person's first command may open a table, whose language then lasts for hours.
        """
        self.of(workspace, person)
        if person not in self._known and person in self.asking:
            await asyncio.wait([self.asking[person]], timeout=FIRST_WAIT_SECONDS)
        return self.of(workspace, person)

    async def _ask(self, workspace: Workspace, person: str, locale: str) -> None:
        good_for = RETRY_SECONDS
        try:
            with suppress(Undelivered):
                await workspace.locale_lookups.acquire()
                locale, good_for = await people.locale_of(workspace, person), FRESH_SECONDS
        finally:
            self._known[person] = _Known(locale, time.monotonic() + good_for)
            del self.asking[person]
