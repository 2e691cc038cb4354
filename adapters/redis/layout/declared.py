"""Reading whatever `stored.py` declares, by its shape.

A document is a hash of its JSON and its tags, and a record is a string of compressed JSON. A log is
a list, a ranking is a sorted set, and counters are a hash.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, TypeVar, cast

from adapters.redis.client.executor import Executor, Script
from adapters.redis.layout import codec
from adapters.redis.layout.at_once import at_once
from adapters.redis.layout.keys import HOUSE, decode_name, keys_of
from core.house.model.boards import Placing, Standings
from core.house.model.place import Server
from core.house.store import stored
from core.house.store.boards import Board
from core.house.store.declarations import (
    Counters,
    Declaration,
    Document,
    Key,
    Log,
    Name,
    Ranking,
    Record,
)

T = TypeVar("T")

_STANDINGS = Script("standings")
_REWRITE = Script("rewrite")


class DeclaredReader:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    async def read(self, server: Server, keys: Sequence[Key[T]]) -> list[T]:
        replies = await at_once(self._executor, *_readings(server, keys)) if keys else []
        return _decode_all(keys, replies)

    async def read_with_chips(self, server: Server, keys: Sequence[Key[T]]) -> tuple[int, list[T]]:
        # Every chip in play has come from the house, so its balance saves adding up the wallets.
        reads = ("HGET", keys_of(server).balances, HOUSE), *_readings(server, keys)
        house, *replies = await at_once(self._executor, *reads)
        return -int(house or 0), _decode_all(keys, replies)

    async def names(self, server: Server, declaration: Declaration[Any]) -> list[Name]:
        members = await self._executor.execute("SMEMBERS", keys_of(server).index(declaration))
        return [decode_name(server.platform, member) for member in sorted(members)]

    async def score(self, server: Server, ranking: Board, person: str) -> float | None:
        score = await self._executor.execute("ZSCORE", keys_of(server).declared(ranking), person)
        return None if score is None else float(score)

    async def count_ranked(self, server: Server, ranking: Board, least: float) -> int:
        key = keys_of(server).declared(ranking)
        return int(await self._executor.execute("ZCOUNT", key, least, "+inf"))

    async def standings(
        self, server: Server, board: Board, now: float, rows: range, person: str = ""
    ) -> Standings:
        keys = keys_of(server)
        names = [keys.declared(board), keys.declared(stored.BANS.of())]
        names += filter(None, [keys.exclusions(board)])
        arguments = person, keys.pseudonym(person), now, rows.start, len(rows)
        found, own, size, excluded = await self._executor.run_script(_STANDINGS, names, *arguments)
        return Standings([*map(_placing, found)], own and _placing(own), size, bool(excluded))

    async def rewrite(self, server: Server, key: Key[list[T]], edit: Callable[[T], T]) -> None:
        declaration, name = cast(Log[T], key.declaration), keys_of(server).declared(key)
        texts = await self._executor.execute("LRANGE", name, 0, -1)
        edits = {
            text: codec.encode(declaration, new)
            for text, old in codec.decode_entries(declaration, texts)
            if (new := edit(old)) != old
        }
        await replace_lines(self._executor, name, [(t, edits[t]) for t in texts if t in edits])


async def replace_lines(executor: Executor, key: str, pairs: Sequence[tuple[str, str]]) -> None:
    """Replace each (old, new) pair of lines in a list or a sorted set, by value and not index."""
    if pairs:
        await executor.run_script(_REWRITE, [key], *chain.from_iterable(pairs))


def _readings(server: Server, keys: Sequence[Key[Any]]) -> list[Sequence[str | int]]:
    return [_reading(key.declaration, keys_of(server).declared(key)) for key in keys]


def _reading(declaration: Declaration[Any], key: str) -> Sequence[str | int]:
    match declaration:
        case Document(tags=tags):
            return "HMGET", key, "json", *list(tags)[:1]
        case Record():
            return "GET", key
        case Log():
            return "LRANGE", key, 0, -1
        case Ranking():
            return "ZRANGE", key, 0, -1, "WITHSCORES"
        case Counters():
            return "HGETALL", key
    raise TypeError(f"{declaration.kind} has no shape to be read by")


def _decode_all(keys: Sequence[Key[T]], replies: Sequence[Any]) -> list[T]:
    return [_decode(key.declaration, reply) for key, reply in zip(keys, replies, strict=True)]


def _decode(declaration: Declaration[Any], reply: Any) -> Any:
    match declaration:
        case Document():
            return codec.decode_document(declaration, *reply)
        case Record():
            return codec.decode_record(declaration, reply)
        case Log():
            return [entry for _, entry in codec.decode_entries(declaration, reply)]
        case Counters():
            return dict(zip(reply[::2], map(_exact_number, reply[1::2]), strict=True))
    return dict(zip(reply[::2], map(float, reply[1::2]), strict=True))


def _exact_number(text: str) -> float:
    return int(text) if text.removeprefix("-").isdecimal() else float(text)


def _placing(row: tuple[int, str, str]) -> Placing:
    rank, person, score = row
    return Placing(rank, person, float(score))
