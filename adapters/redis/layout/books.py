"""Reads people's accounts: their balances, ledgers and display names."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from adapters.redis.client.batches import batched
from adapters.redis.client.executor import Executor
from adapters.redis.layout import codec, ledger_lines
from adapters.redis.layout.at_once import at_once
from adapters.redis.layout.declared import replace_lines
from adapters.redis.layout.keys import (
    HOUSE,
    LASTING_KINDS,
    STAKE,
    STAKED,
    WALLET,
    keys_of,
    read_stake_account,
    stake_account,
)
from core.house.model.ledger import LASTING, LedgerLine
from core.house.model.person import Person
from core.house.model.place import Server, TableRef
from core.house.store import stored
from core.house.store.batches import in_batches
from core.house.store.errors import Unreadable
from core.house.store.protocol import Holdings

_LEDGERS_A_READ = 25
"""Few enough that reading so many full ledgers does not hold Redis up."""


class _StoredLedger(NamedTuple):
    """One person's account and ledger, as Redis holds them."""

    person: str
    wallet: str | None
    staked: str | None
    profile: str | None
    lines: list[str]

    def decode(self) -> tuple[Person, list[LedgerLine]]:
        person = codec.decode_person(self.person, self.wallet, self.staked, self.profile)
        return person, _decode_lines(self.person, self.lines)


class RedisBooks:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    async def people(
        self, server: Server, ids: Sequence[str], *, with_profiles: bool = True
    ) -> list[Person]:
        reads = _reads_of_people(server, ids, with_profiles=with_profiles)
        wallets, staked, *profiles = await at_once(self._executor, *reads)
        return list(map(codec.decode_person, ids, wallets, staked, profiles or [None] * len(ids)))

    async def wallet_owners(self, server: Server) -> AsyncIterator[str]:
        async for account, _ in self._executor.scan_hash(keys_of(server).balances, WALLET):
            yield account.removeprefix(WALLET)

    async def names(self, server: Server, people: Sequence[str]) -> dict[str, str]:
        names = await self._executor.execute("HMGET", keys_of(server).names, *people)
        return {person: name for person, name in zip(people, names, strict=True) if name}

    async def ledger(self, server: Server, person: str) -> tuple[Person, list[LedgerLine]]:
        (stored_ledger,) = await self._read_ledgers(server, [person])
        return stored_ledger.decode()

    async def ledgers(
        self, server: Server, people: Iterable[str]
    ) -> AsyncIterator[tuple[str, tuple[Person, list[LedgerLine]] | None]]:
        for some in in_batches(people, _LEDGERS_A_READ):
            for each in await self._read_ledgers(server, some):
                try:
                    yield each.person, each.decode()
                except Unreadable:
                    yield each.person, None

    async def older_lines(self, server: Server, person: str) -> list[LedgerLine]:
        reads = [("ZRANGE", keys_of(server).of(kind, person), 0, -1) for kind in LASTING_KINDS]
        lines = _decode_lines(person, chain.from_iterable(await at_once(self._executor, *reads)))
        return sorted(lines, key=lambda line: -line.time)

    async def holdings(self, server: Server) -> Holdings:
        # A plain command, since a script would take four times as long.
        balances = await self._executor.execute("HGETALL", keys_of(server).balances)
        held = Holdings(int(balances.get(HOUSE, 0)), {}, {}, {})
        for accounts in batched(balances.items()):
            for account, chips in accounts:
                if account.startswith(WALLET):
                    held.wallets[account.removeprefix(WALLET)] = int(chips)
                elif account.startswith(STAKED):
                    held.staked[account.removeprefix(STAKED)] = int(chips)
                elif account.startswith(STAKE):
                    ref, person = read_stake_account(server, account)
                    held.stakes.setdefault(ref, {})[person] = int(chips)
            await asyncio.sleep(0)  # So that clicks do not wait for a large server's accounts.
        return held

    async def stakes(self, ref: TableRef) -> dict[str, int]:
        prefix = stake_account(ref.place.channel, ref.slot, "")
        accounts = self._executor.scan_hash(keys_of(ref.server).balances, prefix)
        return {account.removeprefix(prefix): int(chips) async for account, chips in accounts}

    async def gift_partners(self, server: Server, person: str) -> list[str]:
        key = keys_of(server).of("partners", person)
        return sorted(await self._executor.execute("SMEMBERS", key))

    async def redact_gifts(self, server: Server, person: str) -> None:
        keys = keys_of(server)
        for partner in await self.gift_partners(server, person):
            # The ledger first, since a line may move from there to the lasting set meanwhile.
            for reader, kind in ("LRANGE", "ledger"), ("ZRANGE", LASTING["gift"]):
                lines = await self._executor.execute(reader, key := keys.of(kind, partner), 0, -1)
                edits = ((old, ledger_lines.without_party(old, person)) for old in lines)
                pairs = [(old, new) for old, new in edits if new != old]
                await replace_lines(self._executor, key, pairs)
            await self._executor.execute("SREM", keys.of("partners", partner), person)
        await self._executor.execute("DEL", keys.of("partners", person))

    async def _read_ledgers(self, server: Server, ids: Sequence[str]) -> Iterable[_StoredLedger]:
        wallets, staked, *rest = await at_once(
            self._executor,
            *_reads_of_people(server, ids, with_profiles=True),
            *(("LRANGE", keys_of(server).of("ledger", each), 0, -1) for each in ids),
        )
        return map(_StoredLedger, ids, wallets, staked, rest[: len(ids)], rest[len(ids) :])


def _reads_of_people(
    server: Server, ids: Sequence[str], *, with_profiles: bool
) -> list[Sequence[str]]:
    """Return the commands that read those people's wallets, their stakes, and each profile."""
    keys = keys_of(server)
    chips = [
        ("HMGET", keys.balances, *(account + each for each in ids)) for account in (WALLET, STAKED)
    ]
    profiles = [keys.declared(stored.PROFILE.of(each)) for each in ids if with_profiles]
    return [*chips, *(("HGET", key, "json") for key in profiles)]


def _decode_lines(person: str, lines: Iterable[str]) -> list[LedgerLine]:
    try:
        return [ledger_lines.decode(person, line) for line in lines]
    except ValueError:
        raise Unreadable("ledger") from None
