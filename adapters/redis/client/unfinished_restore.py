"""Detects a restore that is still running or was killed, and words the advice for it."""

from pathlib import Path
from typing import NamedTuple

from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT_KEY, RESTORE_NOTE, RESTORE_STAMPS, restore_command


class UnfinishedRestore(NamedTuple):
    """The files that an unfinished restore recorded in the store when it began."""

    source: Path | None
    """The backup that was being restored. None if an earlier release began the restore."""
    rollback: Path | None
    """The backup of what the store held before the restore, if such a backup was made."""

    @property
    def remedy(self) -> str:
        """Advice that names the command to undo the restore or, failing that, to repeat it."""
        if self.rollback:
            return rollback_advice(self.rollback)
        command = restore_command(self.source) if self.source else "upcard restore FILE --overwrite"
        return f"If it was interrupted, run `{command}`."


def rollback_advice(rollback: Path) -> str:
    return f"To bring the store's former data back, run `{restore_command(rollback)}`."


async def unfinished_restore(executor: Executor) -> UnfinishedRestore | None:
    if await executor.execute("GET", FORMAT_KEY) not in RESTORE_STAMPS:
        return None
    paths = await executor.execute("HMGET", RESTORE_NOTE, "source", "rollback")
    return UnfinishedRestore(*(Path(path) if path else None for path in paths))
