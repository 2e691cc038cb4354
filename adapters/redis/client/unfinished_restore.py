"""A store in which a restore is under way, or was killed."""

from pathlib import Path
from typing import NamedTuple

from adapters.redis.client.caller import Caller
from adapters.redis.client.formats import FORMAT_KEY, RESTORE_NOTE, RESTORE_STAMPS, restore_command


class UnfinishedRestore(NamedTuple):
    source: Path | None
    """The file that was being restored. Earlier releases did not note it."""
    rollback: Path | None
    """The backup of what the store held before."""

    @property
    def remedy(self) -> str:
        if self.rollback:
            return f"To bring the store's former data back, run `{restore_command(self.rollback)}`."
        command = restore_command(self.source) if self.source else "upcard restore FILE --overwrite"
        return f"If it was interrupted, run `{command}`."


async def unfinished_restore(caller: Caller) -> UnfinishedRestore | None:
    if await caller.call("GET", FORMAT_KEY) not in RESTORE_STAMPS:
        return None
    paths = await caller.call("HMGET", RESTORE_NOTE, "source", "rollback")
    return UnfinishedRestore(*(Path(path) if path else None for path in paths))
