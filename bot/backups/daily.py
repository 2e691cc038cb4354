"""Schedules the daily backups that `upcard serve` makes."""

import asyncio
import logging
import math
import time
from contextlib import suppress

from adapters.backoff import Backoff
from adapters.redis.backup.save import holds_data
from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor
from adapters.redis.layout.presence import lease
from bot.backups.child import back_up_in_child
from bot.backups.folder import BackupFolder
from bot.backups.newest import known_backups
from bot.backups.quiet_hours import QuietHours, TrafficMeter
from bot.errors import Failure
from bot.settings import Settings
from core.house.model.calendar import DAY_SECONDS
from core.house.store.context import Clock
from core.house.store.errors import StoreUnavailable

log = logging.getLogger(__name__)

POLL_SECONDS = 10.0
LONGEST_DELAY_SECONDS = DAY_SECONDS / 2
"""How long a backup that is due may wait for a quiet hour."""
_OUTAGES_BEFORE_LOGGING = 6
"""How many polls must find the store unavailable before a failed backup is logged."""
_TAKEOVER_SECONDS = 3600
"""Extra delay if another machine made the last backup, so that backups stay in one folder."""


class DailyBackups:
    """Backs the store up once a day, in a quiet period if possible, and deletes old backups."""

    def __init__(
        self, settings: Settings, client: Client, meter: TrafficMeter, clock: Clock = time.time
    ) -> None:
        self._settings = settings
        self._client = client
        self._executor = Executor(client)
        self._clock = clock
        self._folder = BackupFolder(settings)
        self._hours = QuietHours(meter, clock())

    async def run(self) -> None:
        with suppress(StoreUnavailable, OSError):
            await self._warn_if_emptied()
        backoff, outages = Backoff(60, 3600), 0
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self.back_up_if_due()
                backoff.failures = outages = 0
            except Exception as error:  # No failure of a backup may stop the bot.
                if (
                    isinstance(error, StoreUnavailable)
                    and (outages := outages + 1) < _OUTAGES_BEFORE_LOGGING
                ):
                    continue
                cause, _, remedy = str(error).partition("\n")
                is_bug = not isinstance(error, Failure | OSError | StoreUnavailable)
                facts = {"error": cause, "remedy": remedy}
                log.error("The daily backup failed", extra=facts, exc_info=is_bug)
                await backoff.wait()

    async def back_up_if_due(self) -> None:
        """Make a backup if one is due, and only after that delete the old backups."""
        self._hours.sample(self._clock())
        if not self._settings.makes_daily_backups:
            return self._folder.delete_expired(self._clock())
        if not (await self._is_due() and await holds_data(self._executor)):
            return None
        async with lease(self._client, "backup") as is_held:
            if is_held and await self._is_due():  # Another process may just have made one.
                path = await back_up_in_child(self._settings, self._clock())
                log.info("Backed up the store", extra={"file": str(path)})
                self._folder.delete_surplus_dailies()
                self._folder.delete_expired(self._clock())
        return None

    async def age_seconds(self) -> float:
        """Return the age of the newest backup of any kind, or infinity if there is no backup."""
        now = self._clock()
        backups = await known_backups(self._folder, self._executor, now)
        return max(0, now - backups[0].made_at) if backups else math.inf

    async def _is_due(self) -> bool:
        now = self._clock()
        backups = await known_backups(self._folder, self._executor, now)
        newest = next((backup for backup in backups if backup.kind != "manual"), None)
        # After an upgrade, a restore or a deletion, no earlier file holds today's store.
        if newest is None or newest.kind != "daily":
            return True
        overdue = now - newest.made_at - DAY_SECONDS - _TAKEOVER_SECONDS * newest.is_elsewhere
        return overdue > (0 if self._hours.is_quiet else LONGEST_DELAY_SECONDS)

    async def _warn_if_emptied(self) -> None:
        if (files := self._folder.own_files()) and not await holds_data(self._executor):
            remedy = "If it has lost its data, stop Upcard and run `upcard restore`."
            facts = {"newest_backup": str(files[0].path), "remedy": remedy}
            log.warning("The store is empty, though it has backups", extra=facts)
