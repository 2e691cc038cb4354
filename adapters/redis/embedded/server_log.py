"""Trims the embedded server's `server.log`, and quotes it in error messages."""

import os
import re
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 2**20
"""The size above which the log is trimmed."""
_LINE_START = re.compile(r"\A\d+:\w \d+ \w+ \d+ [\d:.]+ \S ")
"""Matches a log line's prefix: the process id, the time and the level."""
_LINE_END = re.compile(r"(, with args|: make a backup|\. You can: ).*")
"""Matches what is never quoted: a command's arguments (maybe a shoe), or advice that loses data."""


class ServerLog:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "server.log"

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def trim(self) -> None:
        """Drop the oldest lines of an oversized log, in place, since the disk may be full."""
        if self.size() > MOST_BYTES:
            with suppress(OSError), self.path.open("r+b") as file:
                file.seek(-MOST_BYTES // 4, os.SEEK_END)
                newest = file.read().partition(b"\n")[2]
                file.seek(0)
                file.write(newest)
                file.truncate()

    def quote(self, since: int = 0) -> str:
        """Return `last_lines` as a sentence for an error, or "" if they show only a good start."""
        words = self.last_lines(since)
        is_news = words and "ready to accept connections" not in words.lower()
        return f" The server last wrote: “{words}”" if is_news else ""

    def last_lines(self, since: int = 0) -> str:
        """Return the last line after byte `since`, and the line before if that names an error."""
        if self.size() <= since:
            return ""
        with self.path.open("rb") as file:
            file.seek(max(since, self.size() - 2000))
            text = file.read().decode(errors="replace")
        lines = [
            _LINE_END.sub("", _LINE_START.sub("", line)).strip()
            for line in text.splitlines()
            if line.strip()
        ]
        cause = [f"{line.rstrip('.')}." for line in lines[-2:-1] if "error" in line.lower()]
        return " ".join(cause + lines[-1:])
