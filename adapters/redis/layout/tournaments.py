"""Reads tournaments."""

from collections.abc import Iterable

from adapters.redis.client.caller import Caller
from adapters.redis.layout import codec
from adapters.redis.layout.at_once import at_once
from adapters.redis.layout.keys import decode_ref, keys_of, stake_account
from core.house.place import Server, TableRef
from core.house.tournaments.tournament import Tournament


class RedisTournaments:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    async def read(self, ref: TableRef) -> Tournament | None:
        return codec.decode_tournament(*await self._caller.call(*_reading(ref)))

    async def on(self, server: Server) -> list[TableRef]:
        members = await self._caller.call("SMEMBERS", keys_of(server).tournaments)
        return [decode_ref(server.platform, member) for member in sorted(members)]

    async def is_recent_entrant(self, server: Server, person: str, now: float) -> bool:
        until = await self._caller.call("ZSCORE", keys_of(server).recent_entrants, person)
        return float(until or 0) > now

    async def with_stakes(
        self, ref: TableRef, people: Iterable[str]
    ) -> tuple[Tournament | None, dict[str, int]]:
        balances, asked = keys_of(ref.server).balances, sorted(people)
        # Whose stakes to read is only known from a first reading, so read until the two agree.
        while True:
            accounts = [stake_account(ref.place.channel, ref.slot, each) for each in asked]
            reads = [("HGET", balances, account) for account in accounts]
            stored, *stakes = await at_once(self._caller, _reading(ref), *reads)
            tournament = codec.decode_tournament(*stored)
            if not (others := set(tournament.entrants if tournament else ()).difference(asked)):
                return tournament, {who: int(n) for who, n in zip(asked, stakes, strict=True) if n}
            asked += sorted(others)


def _reading(ref: TableRef) -> tuple[str, ...]:
    return "HMGET", keys_of(ref.server).tournament(ref), "mark", "json"
