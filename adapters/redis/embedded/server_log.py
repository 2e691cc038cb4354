"""`server.log`, the embedded server's account of itself."""

import os
import re
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 2**20
_LINE_START = re.compile(r"\A\d+:\w \d+ \w+ \d+ [\d:.]+ \S ")
"""The process id, the time and the level."""
_LINE_END = re.compile(r"(, with args|: make a backup|\. You can: ).*")
"""A stored command's arguments, which may hold a shoe, or advice that would lose data."""


class ServerLog:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "server.log"

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def trim(self) -> None:
        """Keep the newest lines. In place, since a full disk has no room for a second file."""
        if self.size() > MOST_BYTES:
            with suppress(OSError), self.path.open("r+b") as file:
                file.seek(-MOST_BYTES // 4, os.SEEK_END)
                newest = file.read().partition(b"\n")[2]
                file.seek(0)
                file.write(newest)
                file.truncate()

    def quote(self, since: int = 0) -> str:
        """`last_words` as a sentence to add to an error, unless they tell only of a good start."""
        words = self.last_words(since)
        is_news = words and "ready to accept connections" not in words.lower()
        return f" The server last wrote: “{words}”" if is_news else ""

    def last_words(self, since: int = 0) -> str:
        """The last line after the offset `since`, with the line before if that names an error."""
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
