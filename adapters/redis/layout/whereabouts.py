"""Keeps each person's list of the channels' tables that name them.

A list is a sorted set of tables, each scored by when its key expires, and the list expires with
the last of them. A table's hash has the people who list it, in the field "listed". So a commit can
tell who has come or gone, and a table whose state is damaged can still be taken off their lists.

The lists are trusted. If one is deleted by hand, a ban, a break or an erasure leaves that person's
seats to time out, and the audit does not notice.
"""

import json
from collections.abc import Callable, Set
from contextlib import suppress

from adapters.redis.client.executor import Executor, Script
from adapters.redis.layout import codec
from adapters.redis.layout.keys import encode_ref, keys_of
from core.house.model.place import TableRef
from core.house.model.stored_table import people_named
from core.house.store import stored
from core.house.store.errors import StoreUnavailable

SINCE_FORMAT = 3

_RELIST = Script("relist")


def plan_listing(
    ref: TableRef, listed: Set[str], named: Set[str], index: Callable[[str], int]
) -> dict[str, object]:
    """Return the plan by which the scripts' `list_table` moves a table from `listed` to `named`.

    `index` gives a key's position in the script's KEYS.
    """
    keys = keys_of(ref.server)

    def lists_of(people: Set[str]) -> list[int]:
        return [index(keys.declared(stored.WHEREABOUTS.of(person))) for person in sorted(people)]

    return {
        "table": index(keys.of_table("table", ref)),
        "member": encode_ref(ref),
        "listed": codec.encode_listed(named),
        "on": lists_of(named),
        "off": lists_of(listed - named),
    }


async def relist(executor: Executor, ref: TableRef) -> None:
    """Bring the lists up to date with a table whose state no commit of this format has written.

    A private table is on no list. A table that cannot be read is left for its timer to set aside.
    """
    if ref.is_private:
        return
    key, state = keys_of(ref.server).of_table("table", ref), None
    text, listed = await executor.execute("HMGET", key, "state", "listed")
    with suppress(StoreUnavailable):
        state = codec.decode_state(text or "")
    if state is None:
        return
    indexes: dict[str, int] = {}

    def index(key: str) -> int:
        return indexes.setdefault(key, len(indexes) + 1)

    plan = plan_listing(ref, codec.decode_listed(listed), people_named(state), index)
    await executor.run_script(_RELIST, list(indexes), text, json.dumps(plan))
