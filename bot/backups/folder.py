"""The folder of automatic backups: their names, and which of them to keep."""

import re
import shutil
from collections.abc import Callable, Hashable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args
from urllib.parse import parse_qsl, urlsplit
from zlib import crc32

from bot.settings import Settings
from core.house.model.calendar import DAY_SECONDS

DAILY_BACKUPS = 7
WEEKLY_BACKUPS = 4
SAFETY_DAYS = 30
"""How many days a backup made before an upgrade, a restore or a deletion is kept."""
DRAFT_PREFIX = ".upcard-"

Kind = Literal["daily", "before-upgrade", "before-restore", "before-deletion"]

_TIME = "%Y-%m-%dT%H%M%SZ"
_NAME = re.compile(rf"^(\d{{4}}-\d\d-\d\dT\d{{6}}Z)_({'|'.join(get_args(Kind))})_(.+)\.backup$")
_ABANDONED_SECONDS = 3600


class BackupFile(NamedTuple):
    """An automatic backup, as its file name describes it."""

    made_at: datetime
    kind: Kind
    store: str
    path: Path


class BackupFolder:
    """The folder of automatic backups, as one store sees it.

    Several stores may share a folder, as staging and production do on one machine. So each file's
    name includes its store's name, and only this store's files are counted or deleted.
    """

    def __init__(self, settings: Settings) -> None:
        self.path = settings.backup_folder
        self.store = _name_of_store(settings)

    def files(self) -> list[BackupFile]:
        """Return the backups of every store that uses the folder, newest first."""
        found = (_parse(path) for path in self.path.glob("*.backup"))
        return sorted(filter(None, found), reverse=True)

    def own_files(self) -> list[BackupFile]:
        return [file for file in self.files() if file.store == self.store]

    def new_path(self, kind: Kind, now: float) -> Path:
        """Return a path for a new backup, which sorts after any other from the same second."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        taken, second = {file.made_at.timestamp() for file in self.own_files()}, int(now)
        while second in taken:
            second += 1
        return (
            self.path / f"{datetime.fromtimestamp(second, UTC):{_TIME}}_{kind}_{self.store}.backup"
        )

    def delete_surplus_dailies(self) -> None:
        """Delete daily backups, except one for each recent day and one for each earlier week.

        `DAILY_BACKUPS` days and `WEEKLY_BACKUPS` weeks are kept, each by its last backup.
        """
        dailies = [file for file in self.own_files() if file.kind == "daily"]
        kept = _last_of_each(dailies, lambda time: time.date())[:DAILY_BACKUPS]
        weeklies = _last_of_each(dailies, lambda time: time.isocalendar()[:2])
        kept += [file for file in weeklies if file not in kept][:WEEKLY_BACKUPS]
        for file in dailies:
            if file not in kept:
                file.path.unlink(missing_ok=True)

    def delete_expired(self, now: float) -> None:
        """Delete this store's backups, other than daily ones, that are older than `SAFETY_DAYS`."""
        for file in self.own_files():
            if file.kind != "daily" and file.made_at.timestamp() < now - SAFETY_DAYS * DAY_SECONDS:
                file.path.unlink(missing_ok=True)


def delete_abandoned_drafts(folder: Path, now: float) -> None:
    """Delete the unfinished files of killed backups, which take space and hold personal data."""
    for draft in folder.glob(f"{DRAFT_PREFIX}*/backup"):
        if draft.stat().st_mtime < now - _ABANDONED_SECONDS:
            shutil.rmtree(draft.parent, ignore_errors=True)


def _name_of_store(settings: Settings) -> str:
    """Return the name that identifies the store in its backups' file names."""
    if settings.redis_url:
        try:
            url = urlsplit(settings.redis_url.get_secret_value())
            database = dict(parse_qsl(url.query)).get("db", "")
            address = f"{url.hostname or ''} {url.port or 6379} {url.path} {database}"
        except ValueError:  # Connecting fails too, with a better message.
            address = ""
        # Whatever stands before an @ may be part of a badly written password.
        words = re.findall(r"\w+", address.rpartition("@")[2])
        name = "-".join(["redis", *words]).removesuffix("-0")
        return name if len(name) <= 100 else f"{name[:90]}-{crc32(name.encode()):08x}"
    data_folder = settings.upcard_data_dir.resolve()
    if settings.backup_folder.resolve().is_relative_to(data_folder):
        return "embedded"
    return f"embedded-{crc32(bytes(data_folder)):08x}"


def _parse(path: Path) -> BackupFile | None:
    with suppress(ValueError):  # A date that does not exist.
        if match := _NAME.match(path.name):
            return BackupFile(
                datetime.fromisoformat(match[1]), cast(Kind, match[2]), match[3], path
            )
    return None


def _last_of_each(
    newest_first: list[BackupFile], period: Callable[[datetime], Hashable]
) -> list[BackupFile]:
    last: dict[Hashable, BackupFile] = {}
    for file in newest_first:
        last.setdefault(period(file.made_at), file)
    return list(last.values())
