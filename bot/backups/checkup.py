"""The checks of the backups that `upcard doctor` runs."""

import os
import time

from adapters.redis.backup.save import holds_data
from adapters.redis.client.checkup import StoreFinding
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import restore_command
from bot.backups.folder import BackupFolder
from bot.backups.newest import known_backups
from bot.backups.room import Room, nearest_existing
from bot.errors import Failure
from bot.settings import Settings
from core.house.model.calendar import DAY_SECONDS

_STALE_SECONDS = 2 * DAY_SECONDS


async def check_backups(settings: Settings, executor: Executor | None) -> list[StoreFinding]:
    """Check the backup folder and the age of the newest backup.

    Pass None for `executor` if the store is unreachable. Then only the folder is examined.
    """
    folder = BackupFolder(settings)
    try:
        return [_check_folder(settings, folder), await _check_newest(settings, folder, executor)]
    except OSError as error:
        remedy = "Mend that, or change UPCARD_BACKUP_DIR."
        return [
            StoreFinding(f"Cannot read {folder.path}: {error.strerror}.", remedy, is_fatal=True)
        ]


def _check_folder(settings: Settings, folder: BackupFolder) -> StoreFinding:
    if not settings.makes_daily_backups:
        return StoreFinding("Daily backups are off.")
    nearest = nearest_existing(folder.path)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        remedy = "Set UPCARD_BACKUP_DIR to a folder that you can write to."
        return StoreFinding(f"Backups cannot be written to {folder.path}.", remedy, is_fatal=True)
    try:
        Room(settings, nearest).check()
    except Failure as failure:
        cause, _, remedy = failure.message.partition("\n")
        return StoreFinding(cause, remedy, is_fatal=True)
    return StoreFinding(f"Daily backups go to {folder.path}.")


async def _check_newest(
    settings: Settings, folder: BackupFolder, executor: Executor | None
) -> StoreFinding:
    now = time.time()
    remedy = "Run `upcard backup FILE`, or unset UPCARD_BACKUP_DIR."
    if settings.makes_daily_backups:
        remedy = "`upcard serve` makes one every day. If that has failed, its log has the cause."
    if not (backups := await known_backups(folder, executor, now)):
        return StoreFinding(
            "There is no backup yet.", remedy if executor and await holds_data(executor) else ""
        )
    newest = backups[0]
    if executor and not await holds_data(executor):
        remedy = f"If it has lost its data, run `{restore_command(newest.path)}`."
        return StoreFinding(
            f"The store is empty, though it has a backup from {newest.when(now)}.", remedy
        )
    where = f"{newest.path} on {newest.host}" if newest.is_elsewhere else newest.path
    text = f"The newest backup is from {newest.when(now)}: {where}"
    return StoreFinding(text, remedy if now - newest.made_at > _STALE_SECONDS else "")
