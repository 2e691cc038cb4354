"""Reads what a server keeps: balances, ledgers, statistics, history and its admins' choices."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain

from adapters.redis.client.batches import BATCH, batched
from adapters.redis.client.caller import Caller, Script
from adapters.redis.layout import codec
from adapters.redis.layout.at_once import at_once
from adapters.redis.layout.erasures import note_erasure
from adapters.redis.layout.keys import (
    HOUSE,
    LASTING_KINDS,
    STAKE,
    STAKED,
    WALLET,
    encode_ref,
    keys_of,
    read_stake_account,
    stake_account,
)
from core.game.records import RetiredShoe, RoundRecord
from core.house.chips.ledger import LASTING, LedgerLine
from core.house.people.boards import Board, Placing, Standings
from core.house.people.champions import Honours
from core.house.people.news import News
from core.house.people.person import Person
from core.house.place import Server, TableRef
from core.house.servers.config import Config
from core.house.store.changes import AdminAct
from core.house.store.protocol import BookedTable, Holdings, UnreadableLedger
from core.house.tables.results import PastRound

_STANDINGS = Script("standings")
_REWRITE = Script("rewrite")


class RedisBooks:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    async def config(self, server: Server) -> Config:
        return codec.decode_config(await self._caller.call("HGET", keys_of(server).config, "json"))

    async def person(self, server: Server, person: str) -> Person:
        chips, profile = await at_once(self._caller, *_person_reads(server, person))
        return codec.decode_person(person, chips[0], chips[1], profile)

    async def names(self, server: Server, people: Sequence[str]) -> dict[str, str]:
        names = await self._caller.call("HMGET", keys_of(server).names, *people)
        return {person: name for person, name in zip(people, names, strict=True) if name}

    async def people(self, server: Server) -> AsyncIterator[str]:
        async for account, _ in self._caller.scan_hash(keys_of(server).balances, WALLET):
            yield account.removeprefix(WALLET)

    async def ledger(self, server: Server, person: str) -> tuple[Person, list[LedgerLine]]:
        chips, profile, lines = await at_once(
            self._caller,
            *_person_reads(server, person),
            ("LRANGE", keys_of(server).of("ledger", person), 0, -1),
        )
        return codec.decode_person(person, chips[0], chips[1], profile), _ledger_lines(lines)

    async def older_lines(self, server: Server, person: str) -> list[LedgerLine]:
        reads = [("ZRANGE", keys_of(server).of(kind, person), 0, -1) for kind in LASTING_KINDS]
        lines = _ledger_lines(chain.from_iterable(await at_once(self._caller, *reads)))
        return sorted(lines, key=lambda line: -line.time)

    async def ranked(self, server: Server, board: Board) -> AsyncIterator[str]:
        key = keys_of(server).board(board)
        for first in range(0, await self._caller.call("ZCARD", key), BATCH):
            for person in await self._caller.call("ZRANGE", key, first, first + BATCH - 1):
                yield person

    async def holdings(self, server: Server) -> Holdings:
        # In no script, which would take four times as long over it.
        balances = await self._caller.call("HGETALL", keys_of(server).balances)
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

    async def table(self, ref: TableRef, people: Iterable[str]) -> BookedTable:
        keys, channel, asked = keys_of(ref.server), ref.place.channel, sorted(people)
        # Whose stakes to read is only known from a first reading, so read until the two agree.
        while True:
            text, is_open, *stakes = await at_once(
                self._caller,
                ("HGET", keys.of_table("table", ref), "state"),
                ("SISMEMBER", keys.open_tables, encode_ref(ref)),
                *(
                    ("HGET", keys.balances, stake_account(channel, ref.slot, each))
                    for each in asked
                ),
            )
            state = codec.decode_state(text or "")
            holders = [*state.seats, *(state.round.spots if state.round else ())] if state else []
            if not (others := {each.player for each in holders}.difference(asked)):
                booked = {who: int(n) for who, n in zip(asked, stakes, strict=True) if n}
                return BookedTable(state, bool(is_open), booked)
            asked += sorted(others)

    async def admin_log(self, server: Server) -> list[AdminAct]:
        entries = await self._caller.call("LRANGE", keys_of(server).admin_log, 0, -1)
        return [codec.ADMIN_ACT.validate_json(entry) for entry in entries]

    async def tallies(self, server: Server, person: str) -> dict[str, float]:
        stats = await self._caller.call("HGETALL", keys_of(server).of("stats", person))
        return {name: float(value) for name, value in stats.items()}

    async def standings(
        self, server: Server, board: Board, now: float, rows: range, person: str = ""
    ) -> Standings:
        keys = keys_of(server)
        names = [keys.board(board), keys.bans, keys.excluded(board)]
        arguments = person, keys.pseudonym(person), now, rows.start, len(rows)
        found, own, size, is_excluded = await self._caller.run(_STANDINGS, names, *arguments)
        return Standings([*map(_placing, found)], own and _placing(own), size, bool(is_excluded))

    async def bans(self, server: Server, now: float) -> dict[str, float]:
        query = keys_of(server).bans, f"({now}", "+inf", "WITHSCORES"
        (found,) = await at_once(self._caller, ("ZRANGEBYSCORE", *query))
        return dict(zip(found[::2], map(float, found[1::2]), strict=True))

    async def honours(self, server: Server) -> list[Honours]:
        entries = await self._caller.call("LRANGE", keys_of(server).champions, 0, -1)
        return [codec.HONOURS.validate_json(entry) for entry in entries]

    async def history(self, server: Server, person: str) -> list[PastRound]:
        lines = await self._caller.call("LRANGE", keys_of(server).of("history", person), 0, -1)
        return [codec.PAST_ROUND.validate_json(line) for line in lines]

    async def news(self, server: Server, person: str) -> list[News]:
        items = await self._caller.call("LRANGE", keys_of(server).of("news", person), 0, -1)
        news = []
        for item in items:
            with suppress(ValueError):  # Every command asks, and none may fail for it.
                news.append(codec.NEWS.validate_json(item))
        return news

    async def drop_news(self, server: Server, person: str, news: News) -> None:
        item = codec.NEWS.dump_json(news).decode()
        await self._caller.call("LREM", keys_of(server).of("news", person), -1, item)

    async def rounds(self, server: Server, ids: Sequence[str]) -> list[RoundRecord]:
        return [codec.ROUND.validate_json(r) for r in await self._records(server, "round", ids)]

    async def shoe(self, server: Server, fingerprint: str) -> RetiredShoe | None:
        found = await self._records(server, "shoe", [fingerprint])
        return codec.SHOE.validate_json(found[0]) if found else None

    async def recent_shoes(self, ref: TableRef) -> list[RetiredShoe]:
        server = ref.server
        names = await self._caller.call("LRANGE", keys_of(server).of_table("shoes", ref), 0, -1)
        return [codec.SHOE.validate_json(s) for s in await self._records(server, "shoe", names)]

    async def unname(self, server: Server, person: str, *, as_admin: bool) -> None:
        keys, about = keys_of(server), '"about":' + json.dumps(person, ensure_ascii=False)

        def in_log(line: str) -> str:
            act = codec.ADMIN_ACT.validate_json(line)
            unnamed = act.without(person, as_admin=as_admin)
            return line if unnamed == act else codec.ADMIN_ACT.dump_json(unnamed).decode()

        def in_champions(line: str) -> str:
            honours = codec.HONOURS.validate_json(line)
            unnamed = honours.without(person)
            return line if unnamed == honours else codec.HONOURS.dump_json(unnamed).decode()

        def in_gifts(line: str) -> str:
            return line.replace(about, '"about":null')

        await self._rewrite("LRANGE", keys.admin_log, in_log)
        await self._rewrite("LRANGE", keys.champions, in_champions)
        for partner in await self._caller.call("SMEMBERS", keys.of("partners", person)):
            # In this order, since a line moves from the one to the other.
            await self._rewrite("LRANGE", keys.of("ledger", partner), in_gifts)
            await self._rewrite("ZRANGE", keys.of(LASTING["gift"], partner), in_gifts)
            await self._rewrite("LRANGE", keys.of("news", partner), in_gifts)
            await self._caller.call("SREM", keys.of("partners", partner), person)
        await self._caller.call("DEL", keys.of("partners", person))
        await note_erasure(self._caller, keys.erasure)

    async def _rewrite(self, reader: str, key: str, edit: Callable[[str], str]) -> None:
        lines = await self._caller.call(reader, key, 0, -1)
        if pairs := [(old, new) for old in lines if (new := edit(old)) != old]:
            await self._caller.run(_REWRITE, [key], *chain.from_iterable(pairs))

    async def _records(self, server: Server, kind: str, names: Sequence[str]) -> list[str]:
        keys = [keys_of(server).of(kind, name) for name in names]
        return (
            [record for record in await self._caller.call("MGET", *keys) if record] if keys else []
        )


def _person_reads(server: Server, person: str) -> list[Sequence[str]]:
    keys = keys_of(server)
    return [
        ("HMGET", keys.balances, WALLET + person, STAKED + person),
        ("HGET", keys.profile(person), "json"),
    ]


def _placing(row: tuple[int, str, str]) -> Placing:
    rank, person, score = row
    return Placing(rank, person, float(score))


def _ledger_lines(lines: Iterable[str]) -> list[LedgerLine]:
    try:
        return [codec.LEDGER_LINE.validate_json(line) for line in lines]
    except ValueError:
        raise UnreadableLedger from None
