"""Timers across processes, a store that goes away, a damaged table and repeated requests."""

import pytest

from adapters.redis.client.connection import connect
from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from core.house.house import House
from tests.fakes.redis import DURABLE, RedisServer
from tests.faults.small_world import PLACE, SmallWorld

pytestmark = pytest.mark.usefixtures("usual_clock")

NINETEEN_AGAINST_SEVENTEEN = "Ts 7h 9d Tc"


async def test_a_timer_fires_once_though_two_processes_sweep(world, cards):
    fired = []
    for house in world.houses:
        house.meter.fired_timer = fired.append
    cards.stack(NINETEEN_AGAINST_SEVENTEEN)
    await world.type("p1", "join 100")
    version = (await world.table()).version
    await world.wait(30)
    assert (len(fired), (await world.table()).version) == (1, version + 1)
    assert await world.chips("p1") == (1100, 0)
    assert await world.matches_store()


async def test_the_process_that_fires_a_timer_redraws_what_another_posted(world, cards, clock):
    cards.stack(NINETEEN_AGAINST_SEVENTEEN)
    await world.type("p1", "join 100")
    clock.advance(30)
    await world.chats[1].scheduler.sweep()
    await world.settle()
    assert world.voices[1].requests == ["edit"]
    assert (await world.table()).view.round.phase == "over"
    assert await world.matches_store()


async def test_people_hear_that_the_store_is_away_and_play_resumes_by_itself(cards, clock):
    with RedisServer(**DURABLE) as server:
        async with connect(server.url) as client:
            world = SmallWorld([House(RedisStore(client), clock, cards)], clock)
            cards.stack(NINETEEN_AGAINST_SEVENTEEN)
            await world.type("p1", "join 100")
            server.kill()
            assert "can't reach the chips" in str((await world.type("p1", "play stand")).refusal)
            await world.wait(31)
            server.start()
            await world.wait(1)
            assert (await world.table()).view.deadline == clock() + 30
            assert await world.matches_store()
            await world.type("p1", "play stand")
            await world.settle()
            assert await world.chips("p1") == (1100, 0)


@pytest.mark.parametrize("damage", ['{"rules": {', b"\xff\xfe"], ids=["cut short", "not text"])
async def test_a_damaged_table_is_set_aside_and_the_others_go_on(
    world, cards, redis, caplog, damage
):
    cards.stack(NINETEEN_AGAINST_SEVENTEEN)
    await world.type("p1", "join 100")
    await world.type("p2", "join 50", channel=world.add_channel("den"))
    keys = keys_of(PLACE.server)
    await redis.hset(keys.of("table", "lobby"), "state", damage)
    await world.wait(30)
    assert await world.chips("p1") == (1000, 0)
    assert (await world.chips("p2"))[1] == 0
    assert await redis.exists(keys.of("aside", "lobby"))
    assert [record.channel for record in caplog.records if "set aside" in record.msg] == ["lobby"]
    await world.type("p1", "join")
    assert await world.matches_store()


async def test_a_repeated_command_adds_no_second_bot(world):
    await world.type("p1", "join")
    for process in (0, 1):
        await world.type("p1", "bots add", at=process, request="twice")
    assert len((await world.table()).view.seats) == 2


async def test_a_repeated_forget_goes_on_past_the_steps_that_are_done(world, cards, clock):
    cards.stack("Ts 9s 7h 9d 9c Tc")
    for person, line in ("p1", "join"), ("p2", "join 100"), ("p1", "bet 100"):
        await world.type(person, line)
    forget = f"forget:{int(clock())}"
    for _ in range(2):
        delivery = await world.press("p2", forget, request="twice")
        assert "Nothing is erased yet" in str(delivery.refusal)
