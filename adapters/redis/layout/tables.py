"""Tables in Redis: their locks, their messages and their timers."""

import secrets
from collections.abc import Iterable

from adapters.redis.client.buckets import BUCKETS
from adapters.redis.client.caller import Caller, Script
from adapters.redis.layout import codec
from adapters.redis.layout.keys import (
    DRAW,
    decode_ref,
    encode_ref,
    keys_of,
    stake_account,
    timers_key,
)
from adapters.redis.layout.state_cache import StateCache
from core.house.place import Server, TableRef
from core.house.store.changes import Lock
from core.house.store.protocol import (
    LANDING_SECONDS,
    REDRAW_SECONDS,
    AlreadyDone,
    Loaded,
    Posted,
    ServerPaused,
    StoredTable,
)

LOCK_MILLISECONDS = 2000
_DUE_PER_BUCKET = 2000
"""Enough to see past the timers of a shard that is down, which nobody claims."""

_LOCK = Script("lock")
_UNLOCK = Script("delete_if_same")
_SWAP_POSTED = Script("swap_posted")
_BEGIN_DRAW = Script("begin_draw")
_MARK_DRAWN = Script("mark_drawn")
_CLAIM = Script("claim")


class RedisTables:
    def __init__(self, caller: Caller, states: StateCache) -> None:
        self._caller = caller
        self._states = states

    async def lock(self, lock: Lock, person: str, request: str) -> Loaded | None:
        keys, ref = keys_of(lock.ref.server), lock.ref
        names = [keys.of("request", request), keys.of_table("lock", ref), _key(ref)]
        names += [keys.config, keys.balances, keys.profile(person), keys.pause]
        names.append(keys.of("news", person))
        reply = await self._caller.run(_LOCK, names, lock.token, LOCK_MILLISECONDS, person)
        if reply == "done":
            raise AlreadyDone
        if reply == "paused":
            raise ServerPaused
        if reply == "held":
            return None
        *table, config, wallet, staked, profile, resumed_at, has_news = reply
        return Loaded(
            codec.decode_table(table, self._states.decode),
            codec.decode_config(config),
            codec.decode_person(person, wallet, staked, profile),
            float(resumed_at or 0),
            bool(has_news),
        )

    async def unlock(self, lock: Lock) -> None:
        key = keys_of(lock.ref.server).of_table("lock", lock.ref)
        await self._caller.run(_UNLOCK, [key], lock.token)

    async def read(self, ref: TableRef) -> StoredTable:
        return codec.decode_table(await self._caller.call("HMGET", _key(ref), *codec.TABLE_FIELDS))

    async def open_tables(self, server: Server) -> list[TableRef]:
        members = await self._caller.call("SMEMBERS", keys_of(server).open_tables)
        return [decode_ref(server.platform, member) for member in sorted(members)]

    async def closed_tables(self, server: Server) -> list[TableRef]:
        members = await self._caller.call("ZRANGE", keys_of(server).closed_tables, 0, -1)
        return [decode_ref(server.platform, member) for member in members]

    async def stakes(self, ref: TableRef) -> dict[str, int]:
        prefix = stake_account(ref.place.channel, ref.slot, "")
        accounts = self._caller.scan_hash(keys_of(ref.server).balances, prefix)
        return {account.removeprefix(prefix): int(chips) async for account, chips in accounts}

    async def swap_posted(self, ref: TableRef, old: Posted, new: Posted) -> bool:
        values = codec.encode_posted(old), codec.encode_posted(new), secrets.token_hex(8)
        return bool(await self._caller.run(_SWAP_POSTED, [_key(ref)], *values))

    async def begin_draw(self, ref: TableRef, draw: str, now: float) -> StoredTable:
        keys = [_key(ref), keys_of(ref.server).timers]
        times = now, now + REDRAW_SECONDS, now + LANDING_SECONDS
        table = await self._caller.run(_BEGIN_DRAW, keys, encode_ref(ref), DRAW + draw, *times)
        return codec.decode_table(table)

    async def mark_drawn(
        self, ref: TableRef, draws: Iterable[str], version: int, due_at: float | None
    ) -> bool:
        keys = [_key(ref), keys_of(ref.server).timers]
        arguments = version, encode_ref(ref), "" if due_at is None else due_at
        fields = [DRAW + draw for draw in draws]
        return bool(await self._caller.run(_MARK_DRAWN, keys, *arguments, *fields))

    async def due(self, platform: str, now: float) -> list[TableRef]:
        query = "-inf", now, "LIMIT", 0, _DUE_PER_BUCKET
        buckets = await self._caller.batch(
            [("ZRANGEBYSCORE", timers_key(bucket, platform), *query) for bucket in range(BUCKETS)]
        )
        return [decode_ref(platform, member) for members in buckets for member in members]

    async def claim(self, ref: TableRef, now: float, until: float) -> float | None:
        timers = keys_of(ref.server).timers
        due_at = await self._caller.run(_CLAIM, [timers], encode_ref(ref), now, until)
        return None if due_at is None else float(due_at)


def _key(ref: TableRef) -> str:
    return keys_of(ref.server).of_table("table", ref)
