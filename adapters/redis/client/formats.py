"""The store's format, and the stamp that tells which one it is in."""

from pathlib import Path
from shlex import quote

from core.house.store.protocol import StoreUnavailable

FORMAT = 3
FORMAT_KEY = "upcard:format"
RESTORING = "restoring"
"""Stands in for the format while a restore runs, so half a store is never played on."""
FINISHING_RESTORE = f"{FORMAT} (being restored)"
"""Likewise, but scripts run, since the restore is returning the stakes of rounds in progress."""
RESTORE_STAMPS = (RESTORING, FINISHING_RESTORE)
UPKEEP = "upcard:upkeep:"
"""Prefix of the keys by which processes agree on backups and restores."""
RESTORE_NOTE = UPKEEP + "restore"
"""A hash that names the file which is being restored, and the backup of the former data."""


def restore_command(file: Path) -> str:
    return f"upcard restore {quote(str(file.absolute()))} --overwrite"


def upgrading_to(target: int) -> str:
    """The stamp during one step of an upgrade. Older releases refuse it; newer ones go on."""
    return f"{target} (being upgraded)"


_FORMATS: dict[str | None, int] = {
    None: FORMAT,
    **{str(each): each for each in range(1, FORMAT + 1)},
    **{upgrading_to(each + 1): each for each in range(1, FORMAT)},
}


class UnknownFormat(StoreUnavailable):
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
    """A store with no stamp is new."""
    if stamp in _FORMATS:
        return _FORMATS[stamp]
    raise UnknownFormat(str(stamp))
