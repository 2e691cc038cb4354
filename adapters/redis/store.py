"""The house's store, on Redis."""

from collections.abc import Mapping, Sequence

from adapters.redis.client.buckets import BUCKETS
from adapters.redis.client.caller import Caller, Script
from adapters.redis.client.connection import Client
from adapters.redis.layout.books import RedisBooks
from adapters.redis.layout.codec import decode_balances
from adapters.redis.layout.commit import Commit
from adapters.redis.layout.keys import timers_key
from adapters.redis.layout.servers import RedisServers
from adapters.redis.layout.state_cache import StateCache
from adapters.redis.layout.tables import RedisTables
from adapters.redis.layout.tournaments import RedisTournaments
from adapters.redis.layout.transfers import RedisTransfers
from core.house.place import Server
from core.house.store.changes import Change
from core.house.store.protocol import (
    AlreadyDone,
    Conflict,
    PhaseOver,
    ServerPaused,
    StoreUnavailable,
)

_COMMIT = Script("commit")
_REFUSALS = {
    "done": AlreadyDone,
    "phase over": PhaseOver,
    "paused": ServerPaused,
    "being deleted": StoreUnavailable,
}


class RedisStore:
    def __init__(self, client: Client) -> None:
        self._caller = caller = Caller(client)
        self._states = StateCache()
        self.tables = RedisTables(caller, self._states)
        self.tournaments = RedisTournaments(caller)
        self.books = RedisBooks(caller)
        self.servers = RedisServers(caller)
        self.transfers = RedisTransfers(caller)

    async def commit(
        self, server: Server, request: str, now: float, changes: Sequence[Change]
    ) -> Mapping[str, int]:
        commit = Commit(server, request, now, self._states)
        for change in changes:
            commit.add(change)
        verdict, *balances = await self._caller.run(_COMMIT, commit.keys, commit.plan)
        if verdict != "ok":
            raise _REFUSALS.get(verdict, Conflict)(verdict)
        return decode_balances(*balances) if balances else {}

    async def count_open_tables(self, platform: str) -> int:
        """Each has exactly one timer. A tournament counts as one."""
        reads = [("ZCARD", timers_key(bucket, platform)) for bucket in range(BUCKETS)]
        return sum(await self._caller.batch(reads))
