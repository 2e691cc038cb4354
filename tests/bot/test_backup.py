import asyncio
import gzip
import os
import time
from itertools import count

import pytest
from click.testing import CliRunner

from adapters.redis import archive
from adapters.redis.keys import Keys
from adapters.redis.restore import replace_store
from adapters.redis.store import RedisStore
from bot.cli import upcard
from bot.commands.backup import back_up
from bot.commands.restore import restore
from bot.errors import Failure
from bot.settings import Settings
from bot.wiring import open_redis
from core.game.actions import PlaceBet, Play
from core.game.bets import Amounts
from core.game.moves import Move
from core.house.desk import Request
from core.house.house import House
from core.house.place import Place, Server
from core.house.store import StoreUnavailable
from tests.fakes.redis import RedisNodes

KEYS = Keys(Server("discord", "1"))
ODD = 'é♠ "quoted" \\ / \n\r\0\u2028 \U0001f0a1'
FAR_OFF_MS = 4_102_444_800_000


def at(url):
    return Settings(_env_file=None, redis_url=url)


async def fill(client):
    """Every type, with values that JSON, Lua or a batch's edge could spoil."""
    await client.hset(KEYS.balances, mapping={f"wallet:{n}": 2**60 + n for n in range(601)})
    await client.rpush(KEYS.admin_log, ODD, "", *range(1100))
    await client.sadd(KEYS.open_tables, ODD, "lobby")
    await client.zadd(KEYS.timers, {ODD: float("inf"), **{str(n): n / 3 for n in range(601)}})
    await client.set(KEYS.of("round", "1"), ODD, pxat=FAR_OFF_MS)
    await client.set("upcard:vault:slack", "")
    for number in range(20):
        await client.set(Keys(Server("slack", str(number))).config, number)


async def contents(client):
    readers = {
        "string": client.get,
        "hash": client.hgetall,
        "list": lambda key: client.lrange(key, 0, -1),
        "set": client.smembers,
        "zset": lambda key: client.zrange(key, 0, -1, withscores=True),
    }
    return {
        key: (await readers[await client.type(key)](key), await client.ttl(key) > 0)
        async for key in client.scan_iter()
        if key != "upcard:format"
    }


@pytest.fixture
async def saved(redis, redis_url, tmp_path):
    await fill(redis)
    await back_up(at(redis_url), tmp_path / "saved")
    return tmp_path / "saved"


async def test_a_backup_leads_from_the_embedded_server_to_a_cluster_and_on(
    redis, redis_url, tmp_path
):
    embedded = Settings(_env_file=None, upcard_data_dir=tmp_path / "data")
    async with open_redis(embedded) as client:
        await fill(client)
        await back_up(embedded, tmp_path / "first")
    with RedisNodes() as cluster:
        await restore(at(cluster.url), tmp_path / "first")
        await restore(at(cluster.url), tmp_path / "first", overwrite=True)
        await back_up(at(cluster.url), tmp_path / "second")
    await restore(at(redis_url), tmp_path / "second")

    restored = await contents(redis)
    seconds_left = await redis.ttl(KEYS.of("round", "1"))
    assert abs((await redis.time())[0] + seconds_left - FAR_OFF_MS / 1000) < 5
    await redis.flushall()
    await fill(redis)
    assert restored == await contents(redis)


async def test_backups_made_during_play_add_up_and_can_be_played_on(redis, redis_url, tmp_path):
    requests, is_open = count(), True

    async def move(house, place):
        table, player = await house.tables.look(place), f"p{place.channel}"
        round_ = table and table.view.round
        action = PlaceBet(player, Amounts("min"))
        if round_ and round_.phase != "over":
            action = Play(player, Move.DECLINE if round_.phase == "offers" else Move.STAND)
        await house.tables.act(Request(str(next(requests)), place, player), action)

    async def play(place):
        while is_open:
            await move(house, place)

    house = House(RedisStore(redis), time.time)
    places = [Place(Server("slack", str(number % 2)), str(number)) for number in range(8)]
    await asyncio.gather(*(move(house, place) for place in places))
    players = asyncio.gather(*map(play, places))
    files = [tmp_path / str(number) for number in range(3)]
    sizes = [await back_up(at(redis_url), file) for file in files]
    is_open = False
    await players
    await house.coach.catch_up()

    assert sizes[0] < sizes[-1]
    for file in files:
        await restore(at(redis_url), file, overwrite=True)
        await asyncio.gather(*(move(house, place) for place in places))
        statements = await house.audit.run()
        assert [(each.wallets, each.discrepancies) for each in statements] == [(4, [])] * 2
        await house.coach.catch_up()


async def test_the_file_is_private_and_holds_no_lock_and_no_stranger(redis, redis_url, tmp_path):
    await redis.mset({KEYS.config: "{}", KEYS.of("lock", "lobby"): "token", "other:key": "theirs"})
    assert await back_up(at(redis_url), tmp_path / "saved") == 1
    assert os.listdir(tmp_path) == ["saved"]  # noqa: PTH208
    assert (tmp_path / "saved").stat().st_mode & 0o777 == 0o600


async def test_a_failed_or_empty_backup_leaves_the_last_one_alone(saved, redis, redis_url):
    before = saved.read_bytes()
    await redis.xadd(KEYS.of("stream", "1"), {"of": "a kind that Upcard never writes"})
    with pytest.raises(Failure, match="cannot back up a stream"):
        await back_up(at(redis_url), saved)
    await redis.flushall()
    with pytest.raises(Failure, match="holds no data"):
        await back_up(at(redis_url), saved)
    with pytest.raises(Failure, match="Cannot write"):
        await back_up(at(redis_url), saved.parent / "missing" / "saved")
    assert [file.read_bytes() for file in saved.parent.iterdir()] == [before]


async def test_data_is_replaced_only_when_asked_and_only_upcards(saved, redis, redis_url):
    original = await contents(redis)
    await redis.mset({KEYS.config: "newer", "other:key": "theirs", "upcardigan": "theirs"})
    changed = await contents(redis)
    with pytest.raises(Failure, match="--overwrite"):
        await restore(at(redis_url), saved)
    assert await contents(redis) == changed
    await restore(at(redis_url), saved, overwrite=True)
    theirs = dict.fromkeys(("other:key", "upcardigan"), ("theirs", False))
    assert await contents(redis) == original | theirs


async def test_a_restore_does_not_run_under_a_running_bot(saved, redis_url):
    async with open_redis(at(redis_url)):
        with pytest.raises(Failure, match="Another Upcard process"):
            await restore(at(redis_url), saved, overwrite=True)


def edited(change):
    return lambda data: gzip.compress(change(gzip.decompress(data)))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "not an Upcard backup"),
        (lambda data: b"REDIS0011", "not an Upcard backup"),
        (lambda data: data[: len(data) // 2], "damaged or cut"),
        (gzip.decompress, "unzipped"),
        (lambda data: data[:-1], "damaged or cut"),
        (lambda data: data[:2000] + bytes([data[2000] ^ 1]) + data[2001:], "damaged or cut"),
        (edited(lambda text: text.replace(b"lobby", b"lobbi")), "damaged or cut"),
        (edited(lambda text: text[: text.rindex(b'{"sha256')]), "damaged or cut"),
        (edited(lambda text: text.replace(b'_backup":1', b'_backup":2')), "newer Upcard"),
        (edited(lambda text: text.replace(b'_format":2', b'_format":3')), "newer Upcard"),
    ],
)
async def test_a_spoilt_file_changes_nothing(saved, redis, redis_url, spoil, message):
    saved.write_bytes(spoil(saved.read_bytes()))
    changes = (await redis.info())["rdb_changes_since_last_save"]
    with pytest.raises(Failure, match=message):
        await restore(at(redis_url), saved, overwrite=True)
    assert (await redis.info())["rdb_changes_since_last_save"] == changes


async def test_a_file_that_names_a_key_of_someone_elses_is_refused(redis, redis_url, tmp_path):
    with (tmp_path / "saved").open("wb") as file, archive.ArchiveWriter(file) as writer:
        writer.write(archive.Text.model_construct(key="other:key", type="string", value="mine"))
    with pytest.raises(Failure, match="damaged"):
        await restore(at(redis_url), tmp_path / "saved")
    assert not await redis.keys()


async def test_an_interrupted_restore_is_not_played_on_or_saved(saved, redis, redis_url):
    def interrupted(file):
        yield from list(archive.read_archive(file))[:-1]
        raise StoreUnavailable

    original = await contents(redis)
    with saved.open("rb") as file, pytest.raises(StoreUnavailable):
        await replace_store(redis, interrupted(file), 2, overwrite=True)
    with pytest.raises(Failure, match="has not finished"):
        await open_redis(at(redis_url)).__aenter__()
    with pytest.raises(Failure, match="has not finished"):
        await back_up(at(redis_url), saved)
    await restore(at(redis_url), saved, overwrite=True)
    assert await contents(redis) == original
    assert await redis.get("upcard:format") == "2"


def test_the_commands_say_what_they_did(saved, redis_url, own_folder):
    runner = CliRunner(env={"REDIS_URL": redis_url})
    assert runner.invoke(upcard, ["backup", "file"]).output == "Saved 26 keys to file.\n"
    refused = runner.invoke(upcard, ["restore", "file"])
    assert (refused.exit_code, refused.stdout) == (1, "")
    restored = runner.invoke(upcard, ["restore", "file", "--overwrite"])
    assert restored.output == "Restored 26 keys from file.\n"


async def test_a_file_that_is_no_backup_is_not_overwritten(redis, redis_url, tmp_path):
    await fill(redis)
    (precious := tmp_path / "rules.toml").write_text("decks = 2")
    with pytest.raises(Failure, match="is not a backup"):
        await back_up(at(redis_url), precious)
    assert precious.read_text() == "decks = 2"
