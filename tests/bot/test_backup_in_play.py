"""Backups of a store that will not sit still."""

import asyncio
import time
from contextlib import asynccontextmanager
from itertools import count

import pytest
from redis.asyncio import RedisCluster

from adapters.redis.backup import pause, save
from adapters.redis.backup.pause import Pause
from adapters.redis.backup.save import Backup
from adapters.redis.client.connection import connect
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT_KEY
from adapters.redis.layout.keys import ACCOUNT_KINDS, keys_of
from adapters.redis.store import RedisStore
from bot.commands.backup import back_up
from bot.errors import Failure
from core.game.actions import PlaceBet, Play
from core.game.bets import Amounts
from core.game.moves import Move
from core.house.house import House
from core.house.model.place import Place, Server, TableRef
from core.house.store import queues, stored
from core.house.store.request import Request
from tests.bot.stores import at, contents, load_exactly
from tests.fakes.redis import RedisServer
from tests.fakes.terminal import fake_terminal
from tests.scenarios.tournaments import WIN, begin, qualify

HOME = Server("terminal", "home")
REQUESTS = map(str, count())


@pytest.fixture
def clock():
    """Redis's own, by which a pause ends, and a way to jump ahead of it."""

    def clock():
        return time.time() + clock.ahead

    clock.ahead = 0
    return clock


async def move(house, place):
    table, player = await house.tables.look(TableRef(place)), f"p{place.channel}"
    round_ = table and table.view.round
    action = PlaceBet(player, Amounts("min"))
    if round_ and round_.phase != "over":
        action = Play(player, Move.DECLINE if round_.phase == "offers" else Move.STAND)
    await house.tables.act(Request(next(REQUESTS), place, player), action)


async def give(house, server=HOME):
    """To someone new, whose keys no earlier scan can have found."""
    request = Request(next(REQUESTS), Place(server, "lobby"), "giver")
    await house.wallets.give(request, f"new{request.id}", 1)


async def test_no_gift_or_round_is_half_in_the_file(house, redis, redis_url, tmp_path, monkeypatch):
    monkeypatch.setattr(save, "_COMMAND_ITEMS", 10)
    monkeypatch.setattr(queues, "BRIEF_PAUSE_SECONDS", 8)
    is_open = True

    async def play(place):
        while is_open:
            await move(house, place)
            await give(house, place.server)

    servers = [Server("slack", "0"), Server("slack", "1")]
    places = [Place(servers[number % 2], str(number)) for number in range(4)]
    await asyncio.gather(*(move(house, place) for place in places))
    players = asyncio.gather(*map(play, places))
    files = [tmp_path / str(number) for number in range(2)]
    await redis.config_resetstat()
    sizes = [(await back_up(at(redis_url), file))[0] for file in files]
    is_open = False
    await players
    await house.settled()

    assert sizes[0] < sizes[-1]
    assert "cmdstat_keys" not in await redis.info("commandstats")
    for file in files:
        await load_exactly(redis_url, file)
        for place in places:
            rounds = (await house.stats.record(place.server, f"p{place.channel}")).rounds
            table = (await house.store.tables.read(TableRef(place)))[0].state.shoe.table
            assert len(await redis.keys(f"*:round:{table}-*")) == rounds
        assert await house.store.count_open_tables("slack") == len(places)
        await asyncio.gather(*(move(house, place) for place in places))
        assert [each.discrepancies for each in await house.audit.run()] == [[], []]
        await house.settled()


@pytest.fixture
def after_the_scan(monkeypatch):
    def arrange(deed):
        async def survey(*arguments):
            await scan(*arguments)
            await deed()

        scan = Backup._survey
        monkeypatch.setattr(Backup, "_survey", survey)

    return arrange


@pytest.mark.usefixtures("short_ledgers")
async def test_every_kind_of_key_is_found_though_it_came_after_the_scan(
    house, cards, redis, redis_url, tmp_path, after_the_scan
):
    """The play leaves a key of every kind that is declared, and of each that the books have."""

    async def play():
        async with fake_terminal(house) as chat:
            await chat.type("you", "admin set penetration 0")
            await chat.type("you", "admin chips grant @p1 5")
            await chat.type("p1", "give @p2 5")
            await chat.type("you", "admin ban @walletless")
            await house.tenancy.added(HOME, "live")
            for channel in ("lobby", "den"):
                cards.stack("AS 9D KH 7C")
                await chat.type("p1", "join 10", channel=channel)
            await chat.type("you", "admin close", channel="den")
            await chat.type("onlooker", "join", channel="porch")
            cards.stack("AS 9D KH 7C")
            await chat.type("p3", "join 10", channel="attic")
            await chat.type("you", "admin close", channel="attic")
            await redis.delete(keys_of(HOME).declared(stored.HISTORY.of("p3")))
            cards.stack("TS 9D KH 8C")
            await chat.type("p1", "solo 10")
            await chat.type("you", "admin ban @p2")
            question = (await chat.type("you", "admin season end")).last
            await chat.click("you", question, "End the season")
            cards.stack("AS 9D KH 7C")
            await chat.type("p1", "join 10")
            await begin(chat, *(f"q{number}" for number in range(8)))
            await qualify(chat, cards, "q0", 10, [WIN])
        await house.profiles.take_break(Request("rest", Place(HOME, "den"), "p1"), 60)
        await house.dailies.claim(Request("named", Place(HOME, "den"), "p1", {"p1": "Ada"}))
        await house.settled()

    await house.profiles.set_phrase(Request("first", Place(HOME, "lobby"), "p9"), "tall door")
    after_the_scan(play)
    await back_up(at(redis_url), tmp_path / "saved")
    await redis.delete(*await redis.keys("*:request:*"))
    played = await contents(redis)
    await load_exactly(redis_url, tmp_path / "saved")
    await redis.delete(*await redis.keys("*:request:*"))
    assert {keys_of(HOME).of(kind, "p1") for kind in ACCOUNT_KINDS} <= played.keys()
    assert await contents(redis) == played


@asynccontextmanager
async def long_pause(redis, monkeypatch):
    for module in (pause, queues):
        monkeypatch.setattr(module, "BRIEF_PAUSE_SECONDS", 0)
    async with Pause(Executor(redis), HOME):
        yield


async def test_a_paused_server_is_told_and_no_other_waits(house, cards, redis, monkeypatch):
    cards.stack("TS 9D KH 8C")
    async with fake_terminal(house) as chat:
        await chat.type("p1", "join 100")
        async with long_pause(redis, monkeypatch):
            for line in ("stand", "daily", "admin set decks 2"):
                assert "backed up" in (await chat.type("you", line)).text
            assert "900 chips" in (await chat.type("p1", "balance")).text
            assert "daily 500" in (await chat.type("p1", "daily", server="away")).text
        await chat.type("p1", "stand")
        assert "wins 100" in chat.table().text


async def test_its_clocks_stop(house, cards, clock, redis, monkeypatch):
    cards.stack("TS 9D KH 8C")
    async with fake_terminal(house) as chat:
        clock.ahead = -299
        await chat.type("p1", "join 100")
        async with long_pause(redis, monkeypatch):
            clock.ahead = 5
            await chat.type("p1", "balance")  # The terminal fires its timers at each line.
        monkeypatch.undo()
        async with Pause(Executor(redis), HOME):
            pass  # A brief one, which must not wipe out the first.
        clock.ahead = 15
        await chat.type("p1", "balance")
        deadline = (await house.tables.look(TableRef(Place(HOME, "lobby")))).view.deadline
        assert deadline == (float(await redis.hget(keys_of(HOME).pause, "ends_at")) + 300)


async def test_the_pause_of_a_backup_that_died_lapses(house, redis, monkeypatch):
    monkeypatch.setattr(pause, "LEASE_SECONDS", 0.1)
    dead = await Pause(Executor(redis), HOME).__aenter__()
    dead._renewal.cancel()
    await give(house)
    await dead.__aexit__()
    assert not dead.was_unbroken


@pytest.mark.parametrize("changes", [2, 1000])
async def test_a_server_that_cannot_be_paused_is_read_until_it_stands_still(
    house, redis, redis_url, tmp_path, monkeypatch, changes
):
    read, left = Backup._read, iter(range(changes))

    async def disturbed(*arguments):
        async for entry in read(*arguments):
            yield entry
            if entry.key == keys_of(HOME).balances and next(left, None) is not None:
                await give(house)

    await give(house)
    await redis.set(FORMAT_KEY, 1)
    monkeypatch.setattr(Backup, "_read", disturbed)
    if changes > 2:
        monkeypatch.setattr(save, "TIMEOUT_SECONDS", 0)
        with pytest.raises(Failure, match="could not be paused, and kept changing"):
            await back_up(at(redis_url), tmp_path / "saved")
        assert not (tmp_path / "saved").exists()
    else:
        await back_up(at(redis_url), tmp_path / "saved")
        await load_exactly(redis_url, tmp_path / "saved")
        assert [(each.wallets, each.discrepancies) for each in await house.audit.run()] == [(4, [])]


@pytest.mark.parametrize("stage", ["under way", "begun and finished meanwhile"])
async def test_resharding_fails_a_backup_and_the_last_one_stays(
    nodes, tmp_path, monkeypatch, stage
):
    async with connect(nodes.url) as client:
        await give(House(RedisStore(client), time.time))
    await back_up(at(nodes.url), tmp_path / "saved")
    good, key, scan = (tmp_path / "saved").read_bytes(), keys_of(HOME).balances, RedisCluster.scan

    async def scan_while_moving(*arguments, **options):
        monkeypatch.undo()
        next(steps, None)
        next(steps, None)
        return await scan(*arguments, **options)

    steps = nodes.move_slot_of(key)
    if stage == "under way":
        next(steps)
    else:
        monkeypatch.setattr(RedisCluster, "scan", scan_while_moving)
    with pytest.raises(Failure, match="resharded"):
        await back_up(at(nodes.url), tmp_path / "saved")
    next(steps, None)
    assert (tmp_path / "saved").read_bytes() == good
    await back_up(at(nodes.url), tmp_path / "saved")


async def test_so_does_a_restart_that_loses_the_data(tmp_path, after_the_scan):
    with RedisServer(appendonly="no") as server:
        server.call("MSET", "upcard:vault:a", 1, "upcard:vault:b", 2)
        after_the_scan(lambda: asyncio.to_thread(server.restart))
        with pytest.raises(Failure, match="restarted"):
            await back_up(at(server.url), tmp_path / "saved")
