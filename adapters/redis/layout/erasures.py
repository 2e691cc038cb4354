"""Getting erased data out of Redis's append-only file, which holds every write until a rewrite.

Each erasure sets a flag in the same commit, so a crash cannot lose the need for a rewrite.
"""

import asyncio
import logging
import secrets

from adapters.redis.client.buckets import BUCKETS
from adapters.redis.client.caller import Caller, Script
from adapters.redis.client.connection import CLIENT_ERRORS, Client
from adapters.redis.client.rewriting import RewriteFailed, RewriteRefused, rewrite_files
from adapters.redis.layout.keys import erasure_key
from core.house.store.protocol import StoreUnavailable

log = logging.getLogger(__name__)

PURGE_SECONDS = 900.0
"""Between a running bot's looks. A rewrite copies the whole store, so erasures share one."""

_DELETE_IF_SAME = Script("delete_if_same")


async def note_erasure(caller: Caller, key: str = erasure_key(0)) -> None:
    await caller.call("SET", key, secrets.token_hex(8))


class Purger:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._caller = Caller(client)
        self._was_refused = False

    async def run(self) -> None:
        while True:
            await self.purge()
            await asyncio.sleep(PURGE_SECONDS)

    async def purge(self, patience_seconds: float | None = None) -> None:
        """If anything was erased, have the files rewritten. After a failure the flags stay."""
        keys = [erasure_key(bucket) for bucket in range(BUCKETS)]
        try:
            values = await self._caller.batch([("GET", key) for key in keys])
        except StoreUnavailable:
            return
        if flags := {key: value for key, value in zip(keys, values, strict=True) if value}:
            try:
                async with asyncio.timeout(patience_seconds):
                    await self._rewrite()
                for key, value in flags.items():  # A newer flag needs another rewrite.
                    await self._caller.run(_DELETE_IF_SAME, [key], value)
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
