"""Reads many people at once, and keeps the imports that await their confirmation."""

from collections.abc import Sequence

from adapters.redis.client.caller import Caller, Script
from adapters.redis.layout.at_once import at_once
from adapters.redis.layout.codec import decode_person
from adapters.redis.layout.keys import STAKED, WALLET, keys_of
from core.house.people.person import Person
from core.house.place import Server

_HOLD = Script("hold")


class RedisTransfers:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    async def people(self, server: Server, ids: Sequence[str]) -> list[Person]:
        keys = keys_of(server)
        chips = [
            ("HMGET", keys.balances, *(account + each for each in ids))
            for account in (WALLET, STAKED)
        ]
        reads = [("HGET", keys.profile(each), "json") for each in ids]
        wallets, staked, *profiles = await at_once(self._caller, *chips, *reads)
        return list(map(decode_person, ids, wallets, staked, profiles))

    async def hold(self, server: Server, admin: str, token: str, rows: str, seconds: int) -> None:
        await self._caller.run(_HOLD, [_key(server, admin)], token, rows, seconds)

    async def held(self, server: Server, admin: str, token: str) -> str | None:
        rows: str | None = await self._caller.call("HGET", _key(server, admin), token)
        return rows

    async def drop(self, server: Server, admin: str, token: str) -> None:
        await self._caller.call("HDEL", _key(server, admin), token)


def _key(server: Server, admin: str) -> str:
    keys = keys_of(server)
    return keys.of("import", keys.pseudonym(admin))
