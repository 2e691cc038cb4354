"""Reads that must stay right, and cheap, where there is much of one thing."""

from adapters.redis.backup.archive import Items
from adapters.redis.backup.related_keys import leads_to
from adapters.redis.layout import codec, timers
from adapters.redis.layout.keys import encode_timer, keys_of
from adapters.redis.store import RedisStore
from core.house.model.history import PastRound
from core.house.model.place import Place, Server, Timer
from core.house.store import stored

HOME, OTHER = Server("terminal", "home"), Server("terminal", "other")
PAST = PastRound("table", 1, "", time=0, seat=0, staked=10, net=10)


async def test_other_servers_timers_hide_none_of_a_servers_own(redis, monkeypatch):
    monkeypatch.setattr(timers, "_DUE_PER_BUCKET", 2)
    own = Timer(Place(HOME), "job", "own")
    others = {encode_timer(Timer(Place(OTHER), "job", str(each))): each for each in range(5)}
    await redis.zadd(keys_of(HOME).timers, others | {encode_timer(own): 9})
    assert await RedisStore(redis).timers.due_in(HOME, 10) == [own]


def test_a_backup_names_a_days_keys_for_one_history_only():
    line = codec.encode(stored.HISTORY, PAST)
    history = Items(key=keys_of(HOME).declared(stored.HISTORY.of("p1")), type="list", value=[line])
    days_done = set()
    first, second = (list(leads_to(history, HOME, days_done)) for _ in range(2))
    assert keys_of(HOME).declared(stored.ACTIVITY.of("0")) in first
    assert second == [keys_of(HOME).declared(stored.ROUND.of(PAST.id))]
