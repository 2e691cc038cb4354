"""The version of the store's data format, and the stamp (at `FORMAT_KEY`) that records it."""

from pathlib import Path
from shlex import quote

from core.house.store.errors import StoreUnavailable

FORMAT = 3
FORMAT_KEY = "upcard:format"
RESTORING = "restoring"
"""The format stamp while a restore loads keys. It blocks play on a half-loaded store."""
FINISHING_RESTORE = f"{FORMAT} (being restored)"
"""The format stamp while a restore refunds rounds in progress. Scripts run; play is blocked."""
RESTORE_STAMPS = (RESTORING, FINISHING_RESTORE)
UPKEEP = "upcard:upkeep:"
"""Prefix of the keys that processes use to coordinate backups and restores."""
RESTORE_NOTE = UPKEEP + "restore"
"""Key of a hash with two paths: the backup being restored, and the backup of the former data."""


def restore_command(file: Path) -> str:
    return f"upcard restore {quote(str(file.absolute()))} --overwrite"


def upgrading_to(target: int) -> str:
    """Return the format stamp that the store has while it is upgraded to format `target`.

    Older releases refuse this stamp. A release that knows `target` resumes the upgrade.
    """
    return f"{target} (being upgraded)"


_FORMATS: dict[str | None, int] = {
    None: FORMAT,
    **{str(each): each for each in range(1, FORMAT + 1)},
    **{upgrading_to(each + 1): each for each in range(1, FORMAT)},
}


class UnknownFormat(StoreUnavailable):
    """The store's format stamp shows a newer format or an unfinished restore."""

    def __init__(self, stamp: str) -> None:
        if stamp in RESTORE_STAMPS:
            self.cause = "A restore into this store has not finished."
            self.remedy = "If it was interrupted, `upcard doctor` names the way on."
        else:
            self.cause = (
                f"The store's format is {stamp:.20}, "
                f"which is newer than this Upcard's format {FORMAT}."
            )
            self.remedy = "Upgrade Upcard."
        super().__init__(f"{self.cause} {self.remedy}")


def format_of(stamp: str | None) -> int:
    """Return the format that a stamp stands for, or raise `UnknownFormat`.

    A store with no stamp is new, so has the current format. A store in mid-upgrade has the older.
    """
    if stamp in _FORMATS:
        return _FORMATS[stamp]
    raise UnknownFormat(str(stamp))
