"""Each person's list of the tables that name them, and the commands that visit only those."""

import math

import pytest

from adapters.redis.backup.rewound_tables import call_off_rounds
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT
from adapters.redis.layout.commit import Commit
from adapters.redis.layout.keys import encode_ref, keys_of
from core.game.actions import Close, Join, Leave, PlaceBet, Play, Tick
from core.game.bets import Amounts
from core.game.moves import Move
from core.house.house import House
from core.house.model import refusals
from core.house.model.place import Place, TableRef
from core.house.store import stored
from core.house.store.stored import CLOSED_TABLE_SECONDS
from tests.core.house.conftest import HOME, LOBBY, deal

KEYS = keys_of(HOME)
LIST, TABLE = KEYS.declared(stored.WHEREABOUTS.of("p1")), KEYS.of_table("table", TableRef(LOBBY))
THREAD, FULL, SHUT = Place(HOME, "thread", "lobby"), Place(HOME, "full"), Place(HOME, "shut")
BLACKJACK, LOW_CARDS = "AS 9D KH 7C", "2S 3S 9D 2H 3H 8C 2D"


async def places_of(house, person):
    return [ref.place for ref in await house.tables.naming(HOME, person)]


@pytest.fixture
async def visits(house, by, cards, monkeypatch):
    """p1 sits in a thread, waits at a full table and is in a closed one's result, among others.

    Gives the channels whose tables are locked or read from now on.
    """
    for number in range(20):
        await house.tables.act(by("other", Place(HOME, str(number))), Join("other"))
        if number % 2:
            await house.tables.act(by("you", Place(HOME, str(number))), Close())
    cards.stack(BLACKJACK)
    await deal(house, by("p1", SHUT), PlaceBet("p1", Amounts(10)))
    await house.tables.act(by("you", SHUT), Close())
    for person in *"abcdefg", "p1":
        await house.tables.act(by(person, FULL), Join(person))
    await house.tables.act(by("p1", THREAD), Join("p1"))
    await house.settled()

    visited, tables = set(), house.store.tables
    lock, read = tables.lock, tables.read
    monkeypatch.setattr(tables, "lock", lambda it, token: visited.add(it.place) or lock(it, token))
    monkeypatch.setattr(tables, "read", lambda ref: visited.add(ref.place) or read(ref))
    return visited


@pytest.mark.parametrize("command", ["ban", "break", "forget"])
async def test_only_the_persons_tables_are_visited(house, by, visits, redis, command):
    match command:
        case "ban":
            await house.bans.ban(by("you"), "p1", math.inf, "")
        case "break":
            await house.profiles.take_break(by("p1"), 60)
        case "forget":
            await house.erasures.forget(by("p1"))
    assert visits == {THREAD, FULL, SHUT, Place(HOME)}  # The last has the solo table.
    assert await places_of(house, "p1") == ([] if command == "forget" else [SHUT])
    for place in THREAD, FULL, *([SHUT] if command == "forget" else []):
        assert '"p1"' not in str(await redis.hgetall(KEYS.of_table("table", TableRef(place))))


async def test_a_ban_holds_against_a_seat_that_is_being_taken(house, by, monkeypatch):
    await house.tables.act(by("p2"), Join("p2"))
    lock = house.store.tables.lock

    async def lock_and_ban(request, token):
        monkeypatch.undo()
        locked = await lock(request, token)
        await House(house.store, house.clock).bans.ban(by("you"), "p1", math.inf, "")
        return locked

    monkeypatch.setattr(house.store.tables, "lock", lock_and_ban)
    with pytest.raises(refusals.Banned):
        await house.tables.act(by("p1"), Join("p1"))


async def test_a_bet_and_a_move_touch_no_list(house, by, cards, monkeypatch):
    await house.tables.act(by("p1"), Join("p1"))
    used, keys = [], Commit.keys.fget
    monkeypatch.setattr(Commit, "keys", property(lambda it: used.extend(keys(it)) or keys(it)))
    cards.stack("2S 9D 2H 8C 2D")
    await deal(house, by("p1"), PlaceBet("p1", Amounts(10)))
    for move in Move.HIT, Move.STAND:
        await house.tables.act(by("p1"), Play("p1", move))
    assert TABLE in used
    assert LIST not in used


async def test_a_list_lasts_as_long_as_the_last_of_its_tables(house, by, cards, redis):
    cards.stack(BLACKJACK)
    await deal(house, by("p1"), PlaceBet("p1", Amounts(10)))
    await house.tables.act(by("p1", THREAD), Join("p1"))
    await house.tables.act(by("you"), Close())
    assert await redis.ttl(LIST) == -1

    await redis.zadd(LIST, {encode_ref(TableRef(SHUT)): 1})  # A table that has expired.
    await house.tables.act(by("p1", THREAD), Leave("p1"))
    assert await places_of(house, "p1") == [LOBBY]
    assert await redis.pttl(TABLE) <= await redis.pttl(LIST) + 100
    assert await redis.ttl(LIST) <= CLOSED_TABLE_SECONDS + 1

    await house.tables.act(by("p1"), Join("p1"))
    assert await redis.ttl(LIST) == -1


async def test_a_new_sitting_takes_the_table_off_the_last_ones_lists(house, by, cards, redis):
    cards.stack(BLACKJACK)
    await deal(house, by("p1"), PlaceBet("p1", Amounts(10)))
    await house.tables.act(by("you"), Close())
    await house.tables.act(by("p2"), Join("p2"))
    assert not await redis.exists(LIST)


async def test_a_table_that_is_set_aside_leaves_every_list(house, by, redis):
    await house.tables.act(by("p1"), Join("p1"))
    await redis.hset(TABLE, "state", "{broken")
    await house.tables.act_if_possible(TableRef(LOBBY), Tick())
    assert await redis.exists(LIST, TABLE) == 0


async def test_a_tables_next_commit_mends_damage_to_who_lists_it(house, by, redis):
    await house.tables.act(by("p1"), Join("p1"))
    await redis.hset(TABLE, "listed", "[broken")
    await redis.delete(LIST)
    await house.tables.act(by("p2"), Join("p2"))
    assert await places_of(house, "p1") == [LOBBY]


async def test_a_restore_unlists_someone_whom_only_a_round_in_play_named(
    house, by, cards, clock, redis
):
    cards.stack(LOW_CARDS)
    await house.tables.act(by("p2"), Join("p2"))
    for person in "p1", "p2":
        await deal(house, by(person), PlaceBet(person, Amounts(10)))
    await house.tables.act(by("p1"), Leave("p1"))
    assert await places_of(house, "p1") == [LOBBY]
    await call_off_rounds(Executor(redis), house.store, FORMAT, cards, clock())
    assert (await places_of(house, "p1"), await places_of(house, "p2")) == ([], [LOBBY])


async def test_a_damaged_entry_of_the_list_stops_no_ban(house, by, redis):
    await house.tables.act(by("p1"), Join("p1"))
    await redis.zadd(LIST, {"[garbled": math.inf})
    await house.bans.ban(by("you"), "p1", math.inf, "")
    assert not (await house.tables.look(TableRef(LOBBY))).has_seated("p1")
