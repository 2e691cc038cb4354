"""Each kind of play that format 2 added, caught in mid-hand on the server "fair"."""

from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from adapters.redis.client.buckets import BUCKETS
from adapters.redis.client.connection import connect
from adapters.redis.layout.keys import encode_ref, keys_of
from adapters.redis.layout.upgrade import upgrade
from core.house.model.calendar import DAY_SECONDS
from core.house.model.person import personal_table
from core.house.model.place import Place, Server, TableRef
from core.house.store import stored
from core.house.store.boards import RICHEST
from core.house.tables.kinds import SOLO
from tests.bot.stores import contents, load_exactly
from tests.fakes.terminal import Switchboard, fake_terminal

BACKUP = Path(__file__).with_name("store-2.backup")
FAIR = Server("terminal", "fair")


@pytest.fixture
async def chat(house, redis, redis_url):
    await load_exactly(redis_url, BACKUP)
    await upgrade(redis, AsyncMock())
    async with fake_terminal(house) as terminal:
        assert "Sprache: de" in await ask(terminal, "you", "admin settings")
        await ask(terminal, "you", "admin settings language en")
        yield terminal


async def ask(chat, person, line, channel="lobby"):
    return (await chat.type(person, line, channel=channel, server="fair")).text


async def test_what_was_stored_is_there(chat):
    for person, line, expected in [
        ("you", "admin settings", "Streak bonus: 25"),
        ("you", "admin settings", "Time zone: Europe/Berlin"),
        ("p1", "leaderboard champions", "Largest net winner: @p1, +100"),
        ("p2", "balance", "@p1 gave you 5 chips"),
        ("p9", "daily", "banned"),
        ("you", "admin bans", "@p9 (spare): The ban has no end."),
        ("you", "admin settings", "Minimum account age, in days: 7"),
        ("p6", "join", "number 1 on its waiting list"),
    ]:
        assert expected in await ask(chat, person, line)


async def test_every_kind_of_table_plays_on(chat):
    assert "@p3 wins 40" in await ask(chat, "p3", "solo stand")
    assert "Your stack is 1,100" in await ask(chat, "q1", "stand", "cup")

    await ask(chat, "p4", "stick")
    assert "@p4 wins 100" in chat.table("lobby", "fair").text

    for person in "f1", "f2":
        await ask(chat, person, "stand", "final")
    assert any("@f1  stack 1,200" in each.text for each in chat.messages("final", "fair"))


async def test_each_tournament_keeps_its_message_and_pings(
    house, redis, redis_url, clock, monkeypatch
):
    await load_exactly(redis_url, BACKUP)
    await upgrade(redis, AsyncMock())
    tournaments = await house.tournaments.running(FAIR)
    clock.now = max(each.seen_at for each in tournaments) + 1
    post, edit = AsyncMock(), AsyncMock()
    monkeypatch.setattr(Switchboard, "post", post)
    monkeypatch.setattr(Switchboard, "edit", edit)
    async with fake_terminal(house) as terminal:
        await terminal.chats[0].scheduler.sweep()
        await terminal.chats[0].settled()
    assert {each.place for each in tournaments} <= {it.args[0] for it in edit.call_args_list}
    post.assert_not_called()


async def test_the_upgrade_ranks_staked_chips_and_drops_only_names_without_wallets(
    house, redis, redis_url
):
    await load_exactly(redis_url, BACKUP)
    keys, before = keys_of(FAIR), await contents(redis)
    await redis.hset(keys.names, mapping={"p1": "Ada", "forgotten": "Gone"})
    await redis.sadd(keys.prefix + "banned", "p9")
    await upgrade(redis, AsyncMock())

    assert await redis.hgetall(keys.names) == {"p1": "Ada"}
    p3 = await house.context.person(FAIR, "p3")
    assert (p3.staked, await redis.zscore(keys.declared(RICHEST), "p3")) == (40, p3.wallet + 40)
    after = await contents(redis)
    changed = {
        key.rpartition(":")[2]
        for key in before | after
        if before.get(key) != after.get(key) and ":whereabouts:" not in key
    }
    of_tournaments = {"tournaments", "cup", "final", "terminal"}  # The last is their timers.
    assert changed - {"banned"} == {"richest", "bans", "names", "lobby", "den", *of_tournaments}


async def test_the_upgrade_lists_open_and_closed_tables_for_their_people_past_any_damage(
    house, redis, redis_url
):
    await load_exactly(redis_url, BACKUP)
    keys = keys_of(FAIR)
    lobby, final, shut = (TableRef(Place(FAIR, name)) for name in ("lobby", "final", "shut"))
    await redis.copy(keys.of_table("table", final), keys.of_table("table", shut))
    await redis.expire(keys.of_table("table", shut), 100)
    await redis.zadd(keys.prefix + "closed", {encode_ref(shut): 0, "[garbled": 0})
    await upgrade(redis, AsyncMock())

    found = {who: await house.tables.naming(FAIR, who) for who in ("p3", "p4", "p6", "f1")}
    assert found == {"p3": [], "p4": [lobby], "p6": [lobby], "f1": [final, shut]}
    assert not await redis.exists(keys.prefix + "closed")


async def test_a_damaged_profile_stops_no_upgrade(redis, redis_url):
    await load_exactly(redis_url, BACKUP)
    keys = keys_of(FAIR)
    await redis.sadd(keys.prefix + "banned", "p9")
    for person in "p3", "p9":
        await redis.hset(keys.declared(stored.PROFILE.of(person)), "json", "{broken")
    await upgrade(redis, AsyncMock())
    assert await redis.zrange(keys.declared(stored.BANS.of()), 0, -1) == ["p9"]


async def test_a_solo_hand_that_has_no_time_of_dealing_stands_a_day_after_its_bet(
    chat, house, clock
):
    table = (await house.store.tables.read(personal_table(FAIR, SOLO, "p3")))[0].state
    clock.now = table.seats[0].active_at + DAY_SECONDS - 1
    await ask(chat, "p3", "hint")
    assert (await house.tables.look(personal_table(FAIR, SOLO, "p3"))).due_at == clock.now + 1


async def test_on_a_cluster_the_upgrade_shuts_format_2_out_of_every_bucket(cluster_url):
    await load_exactly(cluster_url, BACKUP)
    async with connect(cluster_url) as client:
        await upgrade(client, AsyncMock())
        stamps = [await client.get(key) async for key in client.scan_iter("upcard:*format")]
    assert stamps == ["3"] * (BUCKETS + 1)
