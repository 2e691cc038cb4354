"""Rewinds tables after a restore or a salvage, so that none deals a card that someone has seen.

The store keeps the backup's format, so the tables are edited in place and not through the house,
which writes only the newest format. No other process may be using the store.
"""

import json
import logging
import math
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

from adapters.redis.client.executor import Executor
from adapters.redis.errors import WrongKeyType
from adapters.redis.layout import codec, ledger_lines, whereabouts
from adapters.redis.layout.declared import replace_lines
from adapters.redis.layout.keys import encode_timer, keys_of, owner_of
from core.game.rewinding import discard_known_cards
from core.game.shuffle import CardSource
from core.house.model.ledger import return_stake
from core.house.model.news import CalledOffBet
from core.house.model.place import Server, TableRef
from core.house.store.changes import Append, Change
from core.house.store.errors import StoreUnavailable
from core.house.store.protocol import Store
from core.house.store.stored import NEWS

log = logging.getLogger(__name__)

_TOLD_SINCE_FORMAT = 3
"""The release of an earlier format could not read the news of a called-off bet."""


async def call_off_rounds(
    executor: Executor, store: Store, store_format: int, cards: CardSource, now: float
) -> int:
    """Rewind every table and return its stakes. Return how many rounds were in progress."""
    tables: dict[Server, set[str]] = {}
    async for key in executor.scan("upcard:*:table:"):
        server, kind = owner_of(key)
        if server and kind == "table":
            tables.setdefault(server, set()).add(key)
    rounds = 0
    for server, table_keys in tables.items():
        were_playing = set()
        for key in table_keys:
            with _unless_damaged(server):
                if await _rewind(executor, key, cards, now):
                    were_playing.add(key)
        rounds += len(were_playing)
        with _unless_damaged(server):
            open_tables = await store.tables.open_tables(server)
            await _wake(executor, open_tables, were_playing, now)
            # A round that is called off may have been all that named a player who had left.
            if store_format >= whereabouts.SINCE_FORMAT:
                for ref in open_tables:
                    await whereabouts.relist(executor, ref)
        # A server that is half deleted takes no commit, and needs none.
        with _unless_damaged(server):
            if await executor.execute("ZSCORE", keys_of(server).servers, server.id) != -math.inf:
                refunded = await _return_stakes(store, store_format, server, table_keys, now)
                if store_format < ledger_lines.ARRAYS_SINCE_FORMAT:
                    await _keep_ledgers_as_objects(executor, server, refunded)
    return rounds


@contextmanager
def _unless_damaged(server: Server) -> Iterator[None]:
    """Log and swallow an error from damaged data, so that other servers are still restored."""
    try:
        yield
    except (ValueError, TypeError, WrongKeyType):
        log.warning("A server's data is damaged, so run an audit", extra={"server": str(server)})


async def _wake(
    executor: Executor, tables: list[TableRef], were_playing: set[str], now: float
) -> None:
    """Make tables' timers due, to refresh channels' messages and redeal tournaments' hands."""
    for ref in tables:
        keys = keys_of(ref.server)
        if not ref.is_private or keys.of_table("table", ref) in were_playing:
            await executor.execute("ZADD", keys.timers, now, encode_timer(ref.timer))


async def _rewind(executor: Executor, key: str, cards: CardSource, now: float) -> bool:
    """Discard the cards of a table that may be known. Return True if a round was in progress.

    A table that cannot be read is left alone, since it deals nothing anyway.
    """
    stored, version = await executor.execute("HMGET", key, "state", "version")
    state = None
    with suppress(StoreUnavailable):
        state = codec.decode_state(stored or "")
    if state is None:
        return False
    was_playing, before = bool(state.live_round), codec.STATE.dump_python(state, mode="json")
    discard_known_cards(state, cards, now)
    after = codec.STATE.dump_python(state, mode="json")
    # The other fields stay as they were written, since an older release refuses a newer rule.
    changed = {name: value for name, value in after.items() if value != before.get(name)}
    rewound = json.dumps(json.loads(stored) | changed)
    await executor.execute("HSET", key, "state", rewound, "version", int(version or 0) + 1)
    return was_playing


async def _return_stakes(
    store: Store, store_format: int, server: Server, tables: set[str], now: float
) -> set[str]:
    """Refund every stake that is booked at these tables, with news of it. Return who was refunded.

    A tournament's buy-ins stay booked.
    """
    refunded = set[str]()
    for ref, stakes in (await store.books.holdings(server)).stakes.items():
        if keys_of(server).of_table("table", ref) in tables:
            changes: list[Change] = []
            for person, chips in stakes.items():
                changes.append(return_stake(ref, person, chips, "bet returned"))
                if store_format >= _TOLD_SINCE_FORMAT:
                    changes.append(Append(NEWS.of(person), CalledOffBet(chips)))
            await store.commit(server, secrets.token_hex(8), now, changes)
            refunded.update(stakes)
    return refunded


async def _keep_ledgers_as_objects(executor: Executor, server: Server, people: set[str]) -> None:
    """Rewrite those people's refunds in the shape that a store of format 1 or 2 holds."""
    for person in people:
        key = keys_of(server).of("ledger", person)
        refunds = takewhile(ledger_lines.is_array, await executor.execute("LRANGE", key, 0, -1))
        pairs = [(text, ledger_lines.as_object(person, text)) for text in refunds]
        await replace_lines(executor, key, pairs)
