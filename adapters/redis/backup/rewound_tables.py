"""After a restore or a salvage, no table may deal a card that someone has seen since.

The store keeps the backup's format, so the tables are edited in place and not through the house,
which writes only the newest format. No other process may be using the store.
"""

import json
import secrets
from contextlib import suppress

from adapters.redis.client.caller import Caller
from adapters.redis.layout import codec
from adapters.redis.layout.keys import encode_ref, keys_of, owner_of
from core.game.rewinding import discard_known_cards
from core.game.shuffle import CardSource
from core.house.chips.ledger import Movement
from core.house.place import Server, TableRef
from core.house.store.protocol import Store, StoreUnavailable


async def call_off_rounds(caller: Caller, store: Store, cards: CardSource, now: float) -> int:
    """Gives the number of rounds that were in progress."""
    tables: dict[Server, set[str]] = {}
    async for key in caller.scan("upcard:*:table:"):
        server, kind = owner_of(key)
        if server and kind == "table":
            tables.setdefault(server, set()).add(key)
    rounds = 0
    for server, table_keys in tables.items():
        were_playing = {key for key in table_keys if await _rewind(caller, key, cards, now)}
        await _return_stakes(store, server, table_keys, now)
        for ref in await store.tables.open_tables(server):
            keys = keys_of(server)
            if not ref.is_private or keys.of_table("table", ref) in were_playing:
                # The timer redraws a channel's message, and deals a tournament's hand again.
                await caller.call("ZADD", keys.timers, now, encode_ref(ref))
        rounds += len(were_playing)
    return rounds


async def _rewind(caller: Caller, key: str, cards: CardSource, now: float) -> bool:
    """True if a round was in progress. A table that cannot be read deals nothing anyway."""
    stored, version = await caller.call("HMGET", key, "state", "version")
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
    await caller.call("HSET", key, "state", rewound, "version", int(version or 0) + 1)
    return was_playing


async def _return_stakes(store: Store, server: Server, tables: set[str], now: float) -> None:
    """By the books. A tournament's buy-ins lie at no table, so they stay."""
    for ref, stakes in (await store.books.holdings(server)).stakes.items():
        if keys_of(server).of_table("table", ref) in tables:
            returns = [_returned(ref, person, chips) for person, chips in stakes.items()]
            await store.commit(server, secrets.token_hex(8), now, returns)


def _returned(ref: TableRef, person: str, chips: int) -> Movement:
    channel, slot = ref.place.channel, ref.slot
    return Movement(person, "table", "wallet", chips, "bet returned", channel, slot=slot)
