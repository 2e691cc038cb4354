"""A list of Redis keys that is kept on disk, so that memory use does not grow with the store."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from typing import Self


class KeyList:
    """A set of keys, each with one label, in a temporary SQLite database.

    The database file is private, and is deleted however the process ends.
    """

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE list (key TEXT PRIMARY KEY, label TEXT) WITHOUT ROWID")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._db.close()
        if isinstance(error, sqlite3.Error):
            raise OSError(0, f"the list of keys does not fit in the temporary folder ({error})")

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM list").fetchone()[0])

    def add(self, key: str, label: str) -> str:
        """Add `key` unless it is present. Return the label that the key was first added with."""
        if self._db.execute("INSERT OR IGNORE INTO list VALUES (?, ?)", (key, label)).rowcount:
            return label
        return str(self._db.execute("SELECT label FROM list WHERE key = ?", (key,)).fetchone()[0])

    def by_label(self) -> Iterator[tuple[str, list[str]]]:
        rows = self._db.execute("SELECT label, key FROM list ORDER BY label, key")
        for label, group in groupby(rows, lambda row: row[0]):
            yield label, [key for _, key in group]
