"""A table that loads but cannot be played, and one whose bots have no solution yet."""

import json
import threading

import pytest

from adapters.redis.layout.keys import keys_of
from core.game import dealer
from core.game.actions import Join
from core.game.moves import Move
from core.house.model.place import TableRef
from core.house.store import stored
from core.house.store.errors import Unreadable
from core.house.store.request import Request
from tests.faults.simulator.platform import ADMIN
from tests.faults.small_world import PLACE

pytestmark = pytest.mark.usefixtures("usual_clock")

KEYS = keys_of(PLACE.server)


async def spoil(redis, change):
    state = json.loads(await redis.hget(KEYS.of("table", "lobby"), "state"))
    change(state)
    await redis.hset(KEYS.of("table", "lobby"), "state", json.dumps(state))


def lose_the_cards(state):
    state["shoe"]["order"] = "??" * 312


def lose_the_turn(state):
    state["round"]["spot_index"] = 5


def inflate_the_bet(state):
    state["round"]["spots"][0]["hands"][0]["bet"] = 400


def shrink_the_bet(state):
    state["round"]["spots"][0]["hands"][0]["bet"] = 50


@pytest.fixture(params=[lose_the_cards, lose_the_turn, inflate_the_bet, shrink_the_bet])
async def broken(request, world, cards, redis):
    cards.stack("TS 9D 6H 7C  TH")
    await world.type("p1", "join 100")
    await world.type("p2", "bet 50")
    await spoil(redis, request.param)


@pytest.mark.usefixtures("broken")
@pytest.mark.parametrize("how", ["timer", "close", "reset"])
async def test_it_fails_the_audit_and_is_set_aside(world, house, redis, clock, caplog, how):
    assert "table in lobby" in dict((await house.audit.check(PLACE.server)).discrepancies)
    if how == "timer":
        await world.wait(30)
    elif how == "close":
        assert "every stake has gone back" in str((await world.type(ADMIN, "admin close")).refusal)
        assert [act.act for act in await house.moderation.log(PLACE.server)] == ["close"]
    else:
        assert not (await world.press(ADMIN, f"reset:{int(clock())}")).refusal
    assert [await world.chips(person) for person in ("p1", "p2")] == [(1000, 0)] * 2
    assert await redis.exists(KEYS.of("aside", "lobby"))
    assert [record.channel for record in caplog.records if "set aside" in record.msg] == ["lobby"]
    await world.type("p1", "join")
    assert await world.matches_store()


@pytest.mark.parametrize("line", ["hit", "leave"])
async def test_a_move_that_raises_is_no_way_out_of_a_losing_hand(
    world, cards, monkeypatch, caplog, line
):
    cards.stack("TS TD 6H KC")
    await world.type("p1", "join 100")
    before = await world.table()
    with monkeypatch.context() as patch:
        patch.setattr(dealer.Dealer, "_advance", lambda _: 1 / 0)
        assert "went wrong" in str((await world.type("p1", line)).refusal)
    assert "ZeroDivisionError" in caplog.text
    assert await world.table() == before
    await world.wait(30)
    assert await world.chips("p1") == (900, 0)


async def test_a_damaged_configuration_voids_no_round(world, cards, redis):
    cards.stack("TS TD 6H KC")
    await world.type("p1", "join 100")
    await redis.hset(KEYS.config, "json", '{"overrides": {"lobby": {"decks": 99}}}')
    await world.wait(30)
    assert await world.chips("p1") == (900, 100)


async def test_a_damaged_profile_leaves_the_table_unlocked(world, redis):
    await world.type("p1", "join")
    await redis.hset(KEYS.declared(stored.PROFILE.of("p2")), "json", "{broken")
    with pytest.raises(Unreadable):
        await world.houses[0].tables.act(Request("r1", PLACE, "p2"), Join("p2"))
    assert not await redis.exists(KEYS.of_table("lock", TableRef(PLACE)))


async def test_a_damaged_record_is_reported_as_damage(world, redis):
    key = stored.SHOE.of("abc")
    await redis.set(KEYS.declared(key), '{"seed": 1}')
    with pytest.raises(Unreadable, match="a stored shoe is damaged"):
        await world.houses[0].store.read(PLACE.server, [key])


@pytest.fixture
async def solver_is_busy(world, cards):
    """A bot is next to move, and the second process has yet to solve the table's rules."""
    cards.stack("TS 6S 6D  9H 5H TC  9C TH")
    for line in ("join", "bots add", "bet 100"):
        await world.type("p1", line)
    gate = threading.Event()
    world.houses[1].worker.run(lambda: gate.wait(30), "an admin")
    yield gate
    gate.set()


async def stand(world):
    buttons = [each.id for row in next(world.channel.tables()).message.controls for each in row]
    stand = next(each for each in buttons if each.endswith(Move.STAND))
    assert not (await world.press("p1", stand, at=1)).refusal


async def test_no_move_waits_for_a_solve_and_the_bots_follow(world, solver_is_busy):
    await stand(world)
    assert (await world.table()).waiting_for == ["bot:basic:1"]
    solver_is_busy.set()
    await world.settle()
    assert (await world.table()).view.round.spots[1].hands[0].ending == "doubled"
    assert await world.chips("p1") == (1100, 0)
    assert await world.matches_store()


@pytest.mark.usefixtures("solver_is_busy")
async def test_if_that_process_dies_another_lets_them_move(world, clock):
    await stand(world)
    clock.advance(30)
    await world.chats[0].scheduler.sweep()
    assert (await world.table()).view.round.spots[1].hands[0].ending == "doubled"


@pytest.mark.parametrize("how", ["timer", (ADMIN, "admin close"), ("p2", "join")])
async def test_the_stakes_of_a_lost_table_go_back(world, cards, redis, how):
    cards.stack("TS TD 6H KC")
    await world.type("p1", "join 100")
    await redis.delete(KEYS.of("table", "lobby"))
    await (world.wait(30) if how == "timer" else world.type(*how))
    assert await world.chips("p1") == (1000, 0)
