"""The newest backup of a store, wherever it was made.

The folder shows only this machine's automatic backups. So each backup also leaves a note in the
store, for processes on other machines and for `upcard doctor`.
"""

import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from adapters.redis.client.caller import Caller
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, restore_command
from adapters.redis.layout.keys import BACKUP_NOTES
from bot.backups.folder import BackupFolder, Kind
from bot.counting import duration
from bot.settings import Settings
from core.house.servers.tenancy import in_utc
from core.house.store.protocol import StoreUnavailable

_CLOCK_SKEW_SECONDS = 3600


class KnownBackup(BaseModel):
    made_at: float
    kind: Kind | Literal["manual"]
    path: Path
    host: str

    @property
    def is_elsewhere(self) -> bool:
        return self.host != socket.gethostname() and not self.path.exists()

    def when(self, now: float) -> str:
        return f"{in_utc(self.made_at)}, {duration(now - self.made_at)} ago"


async def note_backup(
    caller: Caller, kind: Kind | Literal["manual"], path: Path, made_at: float
) -> None:
    """A store in an older format is left as it is. One that takes no write goes without."""
    note = KnownBackup(made_at=made_at, kind=kind, path=path, host=socket.gethostname())
    with suppress(StoreUnavailable):
        if await caller.call("GET", FORMAT_KEY) == str(FORMAT):
            await caller.call("HSET", BACKUP_NOTES, kind, note.model_dump_json())


async def known_backups(
    folder: BackupFolder, caller: Caller | None, now: float
) -> list[KnownBackup]:
    """The folder's backups and those that the store has notes of, newest first."""
    known = _in_folder(folder)
    with suppress(StoreUnavailable, ValidationError, OSError):
        for text in await caller.call("HVALS", BACKUP_NOTES) if caller else ():
            note = KnownBackup.model_validate_json(text)
            if note.is_elsewhere or note.path.exists():
                known.append(note)
    return _newest_first(known, now)


def way_to_a_backup(settings: Settings) -> str:
    """Advice for a store that is damaged, whose own notes of backups are out of reach."""
    folder, now = BackupFolder(settings), time.time()
    with suppress(OSError):
        if backups := _newest_first(_in_folder(folder), now):
            newest = backups[0]
            return (
                f"The newest automatic backup ({newest.kind}) is from {newest.when(now)}. "
                f"To go back to it, run `{restore_command(newest.path)}`."
            )
    return f"{folder.path} holds no backup. If you have one, run `upcard restore FILE --overwrite`."


def _in_folder(folder: BackupFolder) -> list[KnownBackup]:
    host = socket.gethostname()
    return [
        KnownBackup(made_at=file.made_at.timestamp(), kind=file.kind, path=file.path, host=host)
        for file in folder.own_files()
    ]


def _newest_first(backups: list[KnownBackup], now: float) -> list[KnownBackup]:
    """A backup from the future, as a wrong clock makes, is left out: it would never grow old."""
    past = (backup for backup in backups if backup.made_at < now + _CLOCK_SKEW_SECONDS)
    return sorted(past, key=lambda backup: backup.made_at, reverse=True)
