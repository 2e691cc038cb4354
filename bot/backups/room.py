"""The disk space that a backup must leave free, since the store stops on a full disk."""

import shutil
from pathlib import Path

from bot.counting import size
from bot.errors import Failure
from bot.settings import Settings

MOST_RESERVED_BYTES = 100_000_000
RESERVED_SHARE = 0.05
"""The share of the disk to keep free, if that is less than `MOST_RESERVED_BYTES`."""


class Room:
    """Checks that writing a backup in `folder` leaves enough disk space for the store."""

    def __init__(self, settings: Settings, folder: Path, log_bytes: int = 0) -> None:
        """`log_bytes` is the append-only file's size, which is reserved too, for a rewrite."""
        self._folder = folder
        spare = min(MOST_RESERVED_BYTES, RESERVED_SHARE * shutil.disk_usage(folder).total)
        if settings.redis_url:
            self._reserved_bytes = spare  # That server may be on this disk too.
        elif folder.stat().st_dev == nearest_existing(settings.upcard_data_dir).stat().st_dev:
            self._reserved_bytes = spare + log_bytes
        else:
            self._reserved_bytes = 0

    def check(self) -> None:
        if shutil.disk_usage(self._folder).free < self._reserved_bytes:
            raise Failure(
                f"The disk is too full for a backup, since {size(self._reserved_bytes)} must stay "
                "free for the store.\nFree some space, or keep the backups on another disk with "
                "UPCARD_BACKUP_DIR."
            )


def nearest_existing(folder: Path) -> Path:
    folder = folder.absolute()
    return next(each for each in (folder, *folder.parents) if each.exists())
