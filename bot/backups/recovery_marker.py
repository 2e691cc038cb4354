"""A file in the data folder that keeps play out while the embedded server's files are replaced.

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
    def __init__(self, settings: Settings) -> None:
        self._path: Path = settings.upcard_data_dir / "unfinished-recovery"
        self._is_embedded = not settings.redis_url

    @property
    def is_set(self) -> bool:
        return self._is_embedded and self._path.exists()

    async def begin(self, command: str, change_files: Callable[[Path], Awaitable[Path]]) -> Path:
        """Set the marker, and only then change the data folder's files.

        `command` is the one that finishes the recovery. Gives the folder with the damaged files.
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
        if self.is_set:
            command = self._path.read_text(encoding="utf-8", errors="replace")
            raise Failure(f"The recovery of the store has not finished.\nRun `{command}` again.")
