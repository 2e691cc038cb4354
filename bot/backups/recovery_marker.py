"""A marker file that blocks play until a restore or salvage of damaged files has finished.

Once damaged files are moved or cut, the server starts again. If the command were interrupted
then, the store would be empty, or would deal cards that people have seen.
"""

from collections.abc import Awaitable, Callable
from pathlib import Path

from adapters.durable_files import write_whole
from adapters.redis.embedded.disk import disk_errors_explained
from adapters.redis.errors import StoreUnusable
from bot.errors import Failure
from bot.settings import Settings


class RecoveryMarker:
    """The embedded store's `unfinished-recovery` file, which holds the command to run again."""

    def __init__(self, settings: Settings) -> None:
        self._path: Path = settings.upcard_data_dir / "unfinished-recovery"
        self._is_embedded = not settings.redis_url

    @property
    def is_set(self) -> bool:
        return self._is_embedded and self._path.exists()

    async def begin(self, command: str, change_files: Callable[[Path], Awaitable[Path]]) -> Path:
        """Set the marker, then run `change_files` on the data folder.

        `command` is the command line that finishes the recovery. Return the result of
        `change_files`: the folder that holds the damaged files.
        """
        folder = self._path.parent
        try:
            with disk_errors_explained(folder):
                write_whole(self._path, command.encode())
            return await change_files(folder)
        except StoreUnusable as error:
            raise Failure(str(error)) from None

    def clear(self) -> None:
        if self.is_set:
            self._path.unlink()

    def check(self) -> None:
        """Raise a `Failure` that names the command to run again, if a recovery is unfinished."""
        if self.is_set:
            command = self._path.read_text(encoding="utf-8", errors="replace")
            raise Failure(f"The recovery of the store has not finished.\nRun `{command}` again.")
