"""A file in the data folder that keeps play out while the embedded server's files are replaced.

Once damaged files are moved or cut, the server starts again. If the command were interrupted
then, the store would be empty, or would deal cards that people have seen.
"""

from pathlib import Path

from adapters.durable_files import move_into_place
from adapters.redis.embedded.disk import disk_errors_explained
from bot.errors import Failure
from bot.settings import Settings


class RecoveryMarker:
    def __init__(self, settings: Settings) -> None:
        self._path: Path = settings.upcard_data_dir / "unfinished-recovery"
        self._is_embedded = not settings.redis_url

    @property
    def is_set(self) -> bool:
        return self._is_embedded and self._path.exists()

    def set(self, command: str) -> None:
        """`command` is the one that finishes the recovery."""
        with disk_errors_explained(self._path.parent):
            draft = self._path.with_suffix(".draft")
            draft.write_text(command, encoding="utf-8")
            move_into_place(draft, self._path)

    def clear(self) -> None:
        if self.is_set:
            self._path.unlink()

    def check(self) -> None:
        if self.is_set:
            command = self._path.read_text(encoding="utf-8", errors="replace")
            raise Failure(f"The recovery of the store has not finished.\nRun `{command}` again.")
