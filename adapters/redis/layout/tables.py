"""Tables in Redis: locking, reading and listing them."""

from collections.abc import Iterable
from contextlib import suppress

from adapters.redis.client.executor import Executor, Script
from adapters.redis.layout import codec
from adapters.redis.layout.at_once import at_once
from adapters.redis.layout.keys import (
    decode_ref,
    encode_ref,
    keys_of,
    private_ref_prefix,
    stake_account,
)
from adapters.redis.layout.state_cache import StateCache
from core.house.model.config import Config
from core.house.model.place import Server, TableRef
from core.house.model.stored_table import StoredTable
from core.house.store import stored
from core.house.store.errors import AlreadyDone, ServerPaused, StoreUnavailable, Unreadable
from core.house.store.protocol import BookedTable, LockedTable
from core.house.store.request import Request

LOCK_MILLISECONDS = 2000

_LOCK = Script("lock")
_UNLOCK = Script("delete_if_same")


class RedisTables:
    def __init__(self, executor: Executor, states: StateCache) -> None:
        self._executor = executor
        self._states = states

    async def lock(self, request: Request, token: str) -> LockedTable | None:
        keys, ref, person = keys_of(request.server), request.ref, request.person
        profile, news = (keys.declared(each.of(person)) for each in (stored.PROFILE, stored.NEWS))
        names = [keys.of("request", request.id), keys.of_table("lock", ref), _key(ref)]
        names += [keys.config, keys.balances, profile, keys.pause, news]
        reply = await self._executor.run_script(_LOCK, names, token, LOCK_MILLISECONDS, person)
        if reply == "done":
            raise AlreadyDone
        if reply == "paused":
            raise ServerPaused
        if reply == "held":
            return None
        *table, config, wallet, staked, profile, resumed_at, has_news = reply
        try:
            return LockedTable(
                request,
                token,
                codec.decode_table(table, self._states.decode),
                codec.decode_config(config),
                codec.decode_person(person, wallet, staked, profile),
                bool(has_news),
                float(resumed_at or 0),
            )
        except (Unreadable, StoreUnavailable):
            await self.unlock(ref, token)  # One damaged profile must not hold up the other players.
            raise

    async def unlock(self, ref: TableRef, token: str) -> None:
        await self._executor.run_script(_UNLOCK, [keys_of(ref.server).of_table("lock", ref)], token)

    async def read(self, ref: TableRef) -> tuple[StoredTable, Config]:
        table, config = await at_once(
            self._executor,
            ("HMGET", _key(ref), *codec.TABLE_FIELDS),
            ("HGET", keys_of(ref.server).config, "json"),
        )
        return codec.decode_table(table), codec.decode_config(config)

    async def with_stakes(self, ref: TableRef, people: Iterable[str]) -> BookedTable:
        keys, channel, asked = keys_of(ref.server), ref.place.channel, sorted(people)
        # Only the state says whose stakes to read, so reread until the state names nobody new.
        while True:
            accounts = [stake_account(channel, ref.slot, each) for each in asked]
            text, is_open, *stakes = await at_once(
                self._executor,
                ("HGET", _key(ref), "state"),
                ("SISMEMBER", keys.open_tables, encode_ref(ref)),
                *(("HGET", keys.balances, account) for account in accounts),
            )
            state = codec.decode_state(text or "")
            holders = [*state.seats, *(state.round.spots if state.round else ())] if state else []
            if not (others := {each.player for each in holders}.difference(asked)):
                booked = {who: int(n) for who, n in zip(asked, stakes, strict=True) if n}
                return BookedTable(state, bool(is_open), booked)
            asked += sorted(others)

    async def open_tables(self, server: Server, *, with_private: bool = True) -> list[TableRef]:
        members = await self._executor.execute("SMEMBERS", keys_of(server).open_tables)
        if not with_private:  # Most are private, and it is quicker to tell that than to decode one.
            private = private_ref_prefix(server)
            members = [member for member in members if not member.startswith(private)]
        return [decode_ref(server.platform, member) for member in sorted(members)]

    async def whereabouts(self, server: Server, person: str) -> list[TableRef]:
        key = keys_of(server).declared(stored.WHEREABOUTS.of(person))
        refs = []
        for member in await self._executor.execute("ZRANGE", key, 0, -1):
            with suppress(ValueError, TypeError):  # One damaged entry must not hold up a ban.
                refs.append(decode_ref(server.platform, member))
        return sorted(refs)

    async def listed(self, ref: TableRef) -> frozenset[str]:
        return codec.decode_listed(await self._executor.execute("HGET", _key(ref), "listed"))


def _key(ref: TableRef) -> str:
    return keys_of(ref.server).of_table("table", ref)
