"""How one of a server's keys leads to others.

A scan of the whole store is too slow to pause a server for. So a backup scans first, and finds
the keys that have come since by following these from `first_keys`.
"""

import time
from collections.abc import Iterator
from contextlib import suppress

from adapters.redis.backup.archive import Entry, Items, Text
from adapters.redis.layout import codec
from adapters.redis.layout.keys import (
    PERSON_KINDS,
    TABLE_KINDS,
    WALLET,
    Keys,
    decode_ref,
    keys_of,
)
from core.game.shuffle import fingerprint
from core.house.people.boards import Board, kept_boards, season_boards, week_boards
from core.house.people.person import solo_table
from core.house.place import Place, Server, TableRef
from core.house.store.protocol import StoreUnavailable, UnreadableTournament
from core.house.tables.results import round_id

_ROUNDS_BACK = 100
"""From a table, and from each round that the scan missed. One step back would stop at a gap."""


def first_keys(server: Server) -> list[str]:
    keys = keys_of(server)
    named = [keys.config, keys.balances, keys.open_tables, keys.admin_log, keys.applications]
    named += [keys.names, keys.closed_tables, keys.tournaments, keys.champions, keys.bans]
    named.append(keys.recent_entrants)
    return [*named, *_of_boards(keys, kept_boards(1, time.time()))]


def leads_to(entry: Entry, server: Server) -> Iterator[str]:
    """Keys that may exist. A damaged value leads nowhere, and is saved as it is."""
    keys = keys_of(server)
    with suppress(ValueError, TypeError, StoreUnavailable, UnreadableTournament):
        match entry.key.removeprefix(keys.prefix).partition(":")[0], entry:
            case "balances", Items(value=pairs):
                yield from _of_wallets(server, pairs[::2])
            case "tables", Items(value=members):
                for member in members:
                    yield from _of_table(keys, decode_ref(server.platform, member))
            case "config", Items() as stored:
                season = codec.decode_config(stored.as_hash().get("json")).season
                yield from _of_boards(keys, season_boards(season))
            case "tournaments", Items(value=members):
                yield from (keys.tournament(decode_ref(server.platform, each)) for each in members)
            case "tournament", Items() as stored:
                yield from _of_tournament(keys, stored.as_hash())
            case "history", Items(value=lines):
                yield from _of_history(server, lines)
            case "table", Items() as stored:
                yield from _of_state(keys, stored.as_hash())
            case "round", Text(value=record):
                round_ = codec.ROUND.validate_json(record)
                yield keys.of("shoe", fingerprint(round_.shoe))
                yield from _rounds_up_to(keys, round_.table, round_.number)
            case "shoes", Items(value=names):
                yield from (keys.of("shoe", name) for name in names)


def _of_boards(keys: Keys, boards: list[Board]) -> list[str]:
    return [*map(keys.board, boards), *map(keys.excluded, boards)]


def _of_tournament(keys: Keys, fields: dict[str, str]) -> Iterator[str]:
    """A table that has closed is in no list, and may still hold a result."""
    if tournament := codec.decode_tournament(fields.get("mark"), fields.get("json")):
        yield from _of_table(keys, tournament.table)
        for entrant in tournament.entrants if tournament.has_qualifier else ():
            yield keys.of_table("table", tournament.qualifier_table(entrant))


def _of_wallets(server: Server, accounts: list[str]) -> Iterator[str]:
    for account in accounts:
        if account.startswith(WALLET):
            yield from _of_person(server, account.removeprefix(WALLET))


def _of_person(server: Server, person: str) -> list[str]:
    keys = keys_of(server)
    own = [keys.profile(person), *(keys.of(kind, person) for kind in PERSON_KINDS)]
    return [*own, *_of_table(keys, solo_table(server, person))]


def _of_table(keys: Keys, ref: TableRef) -> list[str]:
    return [keys.of_table(kind, ref) for kind in TABLE_KINDS]


def _of_history(server: Server, lines: list[str]) -> Iterator[str]:
    keys = keys_of(server)
    history = [codec.PAST_ROUND.validate_json(line) for line in lines]
    for channel in sorted({past.channel for past in history if past.channel}):
        yield from _of_table(keys, TableRef(Place(server, channel)))
    yield from (keys.of("round", past.id) for past in history)
    yield from _of_boards(keys, week_boards(history[0].time))


def _of_state(keys: Keys, fields: dict[str, str]) -> Iterator[str]:
    if state := codec.decode_state(fields.get("state", "")):
        yield from _rounds_up_to(keys, state.shoe.table, state.round_number)


def _rounds_up_to(keys: Keys, table: str, last: int) -> list[str]:
    return [keys.of("round", round_id(table, n)) for n in range(last, 0, -1)[:_ROUNDS_BACK]]
