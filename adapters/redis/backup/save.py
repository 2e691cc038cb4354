"""Copying a store while people play: one server at a time, in small commands.

No commit spans two servers, so a copy is whole if each server stood still while it was read.
"""

import asyncio
import hashlib
import re
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing, nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from adapters.redis.backup.archive import ENTRY, ArchiveWriter, Entry, Items, encode
from adapters.redis.backup.key_list import KeyList
from adapters.redis.backup.pause import Pause
from adapters.redis.backup.related_keys import first_keys, leads_to
from adapters.redis.client.batches import batched
from adapters.redis.client.executor import Executor, Script
from adapters.redis.errors import DamagedStore, StoreUnusable, WrongKeyType
from adapters.redis.layout.keys import is_data, is_record, keys_of, owner_of, shows_use
from adapters.redis.layout.timers import RedisTimers
from core.house.model.place import Server
from core.house.store.errors import StoreUnavailable

TIMEOUT_SECONDS = 30
"""How long a backup keeps rereading a server that cannot be paused, until two reads match."""
_LEAST_READINGS = 3
_PIECE_ITEMS = 1000
_COMMAND_ITEMS = 4000
_DRAFT_BYTES = 16 * 2**20

_COPY = Script("copy")
_UNKNOWN_TYPE = re.compile(r"cannot back up a \w+ at \S+")
"""Matches the copy script's error for a key of a type that Upcard never uses."""


async def holds_data(executor: Executor) -> bool:
    async with aclosing(executor.scan("upcard:")) as keys:
        async for key in keys:
            if shows_use(key):
                return True
    return False


@dataclass
class Backup:
    """One run of copying the whole store into an archive."""

    executor: Executor
    store_format: int
    archive: ArchiveWriter
    report: Callable[[int, int], None]
    """The progress callback, which takes the number of keys done and the total."""
    scratch: Path
    """A private folder for the copy of a large server, before it is zipped."""
    check_room: Callable[[], None]
    """A callback that runs between writes, and raises if the disk is getting too full."""

    async def run(self) -> None:
        """Copy the store to the archive. Raise `DamagedStore` at a key of the wrong type."""
        try:
            await self._copy_store()
        except WrongKeyType:
            raise DamagedStore(
                "The store is damaged: a key holding the wrong kind of value."
            ) from None
        except StoreUnavailable as error:
            if damage := _UNKNOWN_TYPE.search(str(error)):
                raise DamagedStore(f"The store is damaged: {damage[0]}.") from None
            raise

    async def _copy_store(self) -> None:
        async with self.executor.steady():
            with KeyList() as found:
                await self._survey(found)
                done, total = 0, len(found)
                for _, keys in found.by_label():
                    server, _ = owner_of(keys[0])
                    await (self._copy_server(server, keys) if server else self._copy(keys))
                    self.report(done := done + len(keys), total)

    async def _survey(self, found: KeyList) -> None:
        has_data = False
        async for key in self.executor.scan("upcard:"):
            has_data = has_data or shows_use(key)
            if is_data(key):
                # Keys that servers share come first, since each server then adds its part.
                server, _ = owner_of(key)
                found.add(key, f"server {keys_of(server).prefix}" if server else f"key {key}")
        if not has_data:
            # Most likely the wrong store, and the file may be last night's good backup.
            raise StoreUnusable(
                "The store holds no data of Upcard's, so nothing was saved.\n"
                "Check REDIS_URL and UPCARD_DATA_DIR."
            )

    async def _copy(self, keys: Iterable[str]) -> None:
        async for entry in self._read(keys):
            self.archive.write(entry)

    async def _copy_server(self, server: Server, keys: list[str]) -> None:
        """Copy one server: its mutable keys under a pause, and then its immutable records.

        The records that the scan found are older than the pause, so they can be read after it.
        """
        records = {key for key in keys if is_record(key)}
        mutable_keys = [key for key in keys if key not in records]
        with SpooledTemporaryFile(_DRAFT_BYTES, dir=str(self.scratch)) as draft:
            await self._copy_consistently(server, mutable_keys, records, draft)
            draft.seek(0)
            while lines := draft.read(2**20):
                self.check_room()
                self.archive.write_encoded(lines)
                await asyncio.sleep(0)  # Lets this process renew its presence key.
        await self._copy(sorted(records))

    async def _copy_consistently(
        self, server: Server, mutable_keys: list[str], records: set[str], draft: IO[bytes]
    ) -> None:
        """Write a consistent copy of a server to `draft`: under a pause, or when two reads match.

        A format 1 process ignores pauses, so a format 1 store is always read until two reads match.
        """
        give_up_at, last = time.monotonic() + TIMEOUT_SECONDS, b""
        for readings in count(1):
            draft.seek(0)
            draft.truncate()
            pause, digest = Pause(self.executor, server), hashlib.sha256()
            async with pause if self.store_format > 1 else nullcontext():
                async for entry in self._follow(server, mutable_keys, records):
                    draft.write(line := encode(entry))
                    digest.update(line.partition(b',"type":')[2])  # Not the expiry: it jitters.
            if pause.was_unbroken or digest.digest() == last:
                return
            if readings >= _LEAST_READINGS and time.monotonic() > give_up_at:
                raise StoreUnusable(
                    f"The server {server} could not be paused, and kept changing, so nothing was "
                    "saved.\nIf an earlier Upcard or another backup is running, stop it first."
                )
            last = digest.digest()

    async def _follow(
        self, server: Server, mutable_keys: list[str], records: set[str]
    ) -> AsyncIterator[Entry]:
        """Yield a server's entries: `mutable_keys`, all that those lead to, and its timers."""
        keys, seen = keys_of(server), set(records)
        delete_at = await self.executor.execute("ZSCORE", keys.servers, server.id)
        if delete_at is not None:
            yield Items(key=keys.servers, type="zset", value=[server.id, repr(delete_at)])
            yield Items(key=keys.platforms, type="set", value=[server.platform])
        pending, days_done = {*mutable_keys, *first_keys(server)}, set[float]()
        while pending:
            seen |= pending
            reading, pending = sorted(pending), set()
            async for entry in self._read(reading):
                yield entry
                pending.update(key for key in leads_to(entry, server, days_done) if key not in seen)
        for timers in batched(await RedisTimers(self.executor).of_server(server)):
            yield Items(key=keys.timers, type="zset", value=timers)

    async def _read(self, keys: Iterable[str]) -> AsyncIterator[Entry]:
        for batch in batched(keys):
            cursor = "0"
            while batch:
                self.check_room()
                limits = _PIECE_ITEMS, _COMMAND_ITEMS
                finished, cursor, pieces = await self.executor.run_script(
                    _COPY, batch, cursor, *limits
                )
                del batch[:finished]
                for key, kind, value, expires_at_ms in pieces:
                    yield ENTRY.validate_python(
                        {"key": key, "type": kind, "value": value, "expires_at_ms": expires_at_ms}
                    )
