"""Purges erased data from Redis's append-only file, which holds every write until a rewrite.

Each erasure sets a flag in the same commit, so a crash cannot lose the need for a rewrite.
"""

import asyncio
import logging
import secrets

from adapters.redis.client.buckets import BUCKETS
from adapters.redis.client.connection import CLIENT_ERRORS, Client
from adapters.redis.client.executor import Executor, Script
from adapters.redis.client.rewriting import RewriteFailed, RewriteRefused, rewrite_files
from adapters.redis.layout.keys import erasure_key
from core.house.store.errors import StoreUnavailable

log = logging.getLogger(__name__)

PURGE_SECONDS = 900.0
"""Time between checks for erasures. A rewrite copies the whole store, so erasures share one."""

_DELETE_IF_SAME = Script("delete_if_same")


async def note_erasure(executor: Executor, key: str = erasure_key(0)) -> None:
    """Set the flag that tells `Purger` that the append-only file holds erased data."""
    await executor.execute("SET", key, secrets.token_hex(8))


class Purger:
    """Has Redis rewrite its append-only file whenever an erasure flag is set."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._executor = Executor(client)
        self._was_refused = False

    async def run(self) -> None:
        while True:
            await self.purge()
            await asyncio.sleep(PURGE_SECONDS)

    async def purge(self, timeout_seconds: float | None = None) -> None:
        """If an erasure flag is set, rewrite the append-only files and clear the flags.

        After a failure or a timeout the flags stay set, so that a later call retries.
        """
        keys = [erasure_key(bucket) for bucket in range(BUCKETS)]
        try:
            values = await self._executor.batch([("GET", key) for key in keys])
        except StoreUnavailable:
            return
        if flags := {key: value for key, value in zip(keys, values, strict=True) if value}:
            try:
                async with asyncio.timeout(timeout_seconds):
                    await self._rewrite()
                for key, value in flags.items():  # A newer flag needs another rewrite.
                    await self._executor.run_script(_DELETE_IF_SAME, [key], value)
            except (RewriteFailed, StoreUnavailable, TimeoutError, *CLIENT_ERRORS) as error:
                log.warning(
                    "Erased data is still in the store's files, until a later rewrite",
                    extra={"error": str(error) or "the server is still rewriting them"},
                )

    async def _rewrite(self) -> None:
        try:
            await rewrite_files(self._client)
        except RewriteRefused as refusal:
            if not self._was_refused:
                remedy = "Allow BGREWRITEAOF, or erased data stays until the server's own rewrite."
                facts = {"error": str(refusal), "remedy": remedy}
                log.warning("The store refuses to rewrite its files", extra=facts)
            self._was_refused = True
