"""Finds a server's keys by following references from one key to others.

A scan of the whole store is too slow to pause a server for. So a backup scans first, and finds
the keys that have come since by following references from `first_keys`. Most keys follow from the
declarations. Only tables, rounds and shoes are found by the references that are spelled out here.

No reference leads to a self-contained thing, or to the news and titles of someone who has no
wallet. The scan finds those keys, and a backup lacks one only if it was created between the scan
and the pause.
"""

import time
from collections.abc import Iterator
from contextlib import suppress

from adapters.redis.backup.archive import Entry, Items, Text
from adapters.redis.layout import codec
from adapters.redis.layout.keys import (
    ACCOUNT_KINDS,
    TABLE_KINDS,
    WALLET,
    Keys,
    decode_name,
    decode_ref,
    keys_of,
)
from core.game.shuffle import fingerprint
from core.house.model.calendar import DAY_SECONDS
from core.house.model.config import DEFAULT_CONFIG, Config
from core.house.model.history import round_id
from core.house.model.place import Place, Server, TableRef
from core.house.store import stored
from core.house.store.declarations import DECLARATIONS
from core.house.store.errors import StoreUnavailable
from core.house.tables.kinds import personal_tables

_ROUNDS_BACK = 100
"""How many earlier rounds are tried for each round found. Trying one would stop at a gap."""


def first_keys(server: Server) -> list[str]:
    """Return the keys that any server may have, from which the references are followed."""
    keys = keys_of(server)
    named = [keys.balances, keys.names, keys.open_tables, keys.applications]
    indexes = [keys.index(each) for each in DECLARATIONS if each.index]
    return [*named, *indexes, *_of_server(keys, DEFAULT_CONFIG, time.time())]


def leads_to(entry: Entry, server: Server, days_done: set[float]) -> Iterator[str]:
    """Yield the keys that may exist, given this entry. A damaged value leads to no more keys.

    `days_done` gathers the days whose keys have been yielded, since thousands of histories end on
    the same few days.
    """
    keys = keys_of(server)
    kind = entry.key.removeprefix(keys.prefix).partition(":")[0]
    with suppress(ValueError, TypeError, StoreUnavailable):
        for each in DECLARATIONS:
            if each.index == kind and isinstance(entry, Items):
                names = (decode_name(server.platform, member) for member in entry.value)
                yield from (keys.declared(each.of(name)) for name in names)
        yield from _referred_to(kind, entry, server, days_done)


def _referred_to(kind: str, entry: Entry, server: Server, days_done: set[float]) -> Iterator[str]:
    keys = keys_of(server)
    match kind, entry:
        case "balances", Items(value=pairs):
            yield from _of_wallets(server, pairs[::2])
        case "bans", Items(value=pairs):  # A banned person may have no wallet.
            yield from (keys.declared(stored.PROFILE.of(person)) for person in pairs[::2])
        case "tables", Items(value=members):
            yield from _of_tables(server, members)
        case "whereabouts", Items(value=pairs):
            yield from _of_tables(server, pairs[::2])
        case "config", Items() as config:
            yield from _of_server(
                keys, codec.decode_config(config.as_hash().get("json")), time.time()
            )
        case "tournament", Items() as tournament:
            yield from _of_tournament(keys, tournament.as_hash())
        case "history", Items(value=lines):
            yield from _of_history(server, lines, days_done)
        case "table", Items() as table:
            yield from _of_state(keys, table.as_hash())
        case "round", Text(value=record):
            if round_ := codec.decode_record(stored.ROUND, record):
                yield keys.declared(stored.SHOE.of(fingerprint(round_.shoe)))
                yield from _rounds_up_to(keys, round_.table, round_.number)
        case "shoes", Items(value=names):
            yield from (keys.declared(stored.SHOE.of(name)) for name in names)


def _of_server(keys: Keys, config: Config, now: float) -> Iterator[str]:
    for each in DECLARATIONS:
        for key in each.server_keys(config, now) if each.is_backed_up else ():
            yield from filter(None, [keys.declared(key), keys.exclusions(key)])


def _of_wallets(server: Server, accounts: list[str]) -> Iterator[str]:
    keys = keys_of(server)
    personal = [each for each in DECLARATIONS if each.owner == "person" and each.is_backed_up]
    declared = [each for each in personal if not each.is_self_contained]
    for person in (each.removeprefix(WALLET) for each in accounts if each.startswith(WALLET)):
        yield from (keys.of(kind, person) for kind in ACCOUNT_KINDS)
        yield from (keys.declared(each.of(person)) for each in declared)
        for ref in personal_tables(server, person):
            yield from _of_table(keys, ref)


def _of_tournament(keys: Keys, fields: dict[str, str]) -> Iterator[str]:
    """Yield the keys of a tournament's tables. A closed one is unlisted, but may hold a result."""
    if tournament := codec.decode_document(stored.TOURNAMENT, fields.get("json")):
        yield from _of_table(keys, tournament.table)
        for entrant in tournament.entrants if tournament.has_qualifier else ():
            yield keys.of_table("table", tournament.qualifier_table(entrant))


def _of_table(keys: Keys, ref: TableRef) -> list[str]:
    return [keys.of_table(kind, ref) for kind in TABLE_KINDS]


def _of_tables(server: Server, members: list[str]) -> Iterator[str]:
    for member in members:
        yield from _of_table(keys_of(server), decode_ref(server.platform, member))


def _of_history(server: Server, lines: list[str], days_done: set[float]) -> Iterator[str]:
    keys = keys_of(server)
    history = [past for _, past in codec.decode_entries(stored.HISTORY, lines)]
    for channel in sorted({past.channel for past in history if past.channel}):
        yield from _of_table(keys, TableRef(Place(server, channel)))
    yield from (keys.declared(stored.ROUND.of(past.id)) for past in history)
    # Some keys are named by the store's clock, which may differ from ours.
    if history and (day := history[0].time // DAY_SECONDS) not in days_done:
        days_done.add(day)
        yield from _of_server(keys, DEFAULT_CONFIG, day * DAY_SECONDS)


def _of_state(keys: Keys, fields: dict[str, str]) -> Iterator[str]:
    for person in codec.decode_listed(fields.get("listed")):  # A seated person may have no wallet.
        yield keys.declared(stored.WHEREABOUTS.of(person))
    if state := codec.decode_state(fields.get("state", "")):
        yield from _rounds_up_to(keys, state.shoe.table, state.round_number)


def _rounds_up_to(keys: Keys, table: str, last: int) -> list[str]:
    numbers = range(last, 0, -1)[:_ROUNDS_BACK]
    return [keys.declared(stored.ROUND.of(round_id(table, number))) for number in numbers]
