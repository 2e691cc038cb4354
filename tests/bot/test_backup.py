import gzip
import io
import json
import os
from hashlib import sha256

import pytest
from click.testing import CliRunner

from adapters.redis.backup import archive
from adapters.redis.layout.keys import Keys
from bot.cli import upcard
from bot.commands.backup import back_up
from bot.commands.restore import restore
from bot.errors import Failure
from bot.settings import Settings
from bot.wiring import open_redis
from core.house.model.place import Server
from core.house.store import stored
from tests.bot.stores import at, contents

KEYS = Keys(Server("discord", "1"))
ODD = 'é♠ "quoted" \\ / \n\r\0\u2028 \U0001f0a1'
FAR_OFF_MS = 4_102_444_800_000


async def fill(client):
    """Every type, with values that JSON, Lua or a batch's edge could spoil."""
    await client.hset(KEYS.balances, mapping={f"wallet:{n}": 2**60 + n for n in range(2601)})
    await client.rpush(KEYS.declared(stored.ADMIN_LOG.of()), ODD, "", *range(1100))
    await client.sadd(KEYS.open_tables, ODD, "lobby")
    await client.zadd(KEYS.timers, {ODD: float("inf"), **{str(n): n / 3 for n in range(601)}})
    await client.set(KEYS.of("round", "1"), ODD, pxat=FAR_OFF_MS)
    await client.set("upcard:vault:slack", "")
    for number in range(20):
        await client.set(Keys(Server("slack", str(number))).config, number)


@pytest.fixture
async def saved(redis, redis_url, tmp_path):
    await fill(redis)
    await back_up(at(redis_url), tmp_path / "saved")
    return tmp_path / "saved"


async def test_a_backup_leads_from_the_embedded_server_to_a_cluster_and_on(
    redis, redis_url, cluster_url, tmp_path
):
    embedded = Settings(_env_file=None, upcard_data_dir=tmp_path / "data")
    async with open_redis(embedded) as client:
        await fill(client)
        await back_up(embedded, tmp_path / "first")
    await restore(at(cluster_url), tmp_path / "first")
    await restore(at(cluster_url), tmp_path / "first", overwrite=True)
    await back_up(at(cluster_url), tmp_path / "second")
    await restore(at(redis_url), tmp_path / "second")

    restored = await contents(redis)
    seconds_left = await redis.ttl(KEYS.of("round", "1"))
    assert abs((await redis.time())[0] + seconds_left - FAR_OFF_MS / 1000) < 5
    await redis.flushall()
    await fill(redis)
    assert restored == await contents(redis)


async def test_the_file_is_private_and_holds_no_lock_and_no_stranger(redis, redis_url, tmp_path):
    await redis.mset({KEYS.config: "{}", KEYS.of("lock", "lobby"): "token", "other:key": "theirs"})
    assert await back_up(at(redis_url), tmp_path / "saved") == (1, None)
    assert os.listdir(tmp_path) == ["saved"]  # noqa: PTH208
    assert (tmp_path / "saved").stat().st_mode & 0o777 == 0o600


async def test_a_failed_or_empty_backup_leaves_the_last_one_alone(saved, redis, redis_url):
    before = saved.read_bytes()
    await redis.xadd(KEYS.of("stream", "1"), {"of": "a kind that Upcard never writes"})
    with pytest.raises(Failure, match="cannot back up a stream"):
        await back_up(at(redis_url), saved)
    await redis.flushall()
    await redis.sadd(KEYS.applications, "a bot that has only started")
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


async def test_a_restore_does_not_run_under_a_running_bot(saved, redis_url, short_marks):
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
        (edited(lambda text: text.replace(b'_format":3', b'_format":4')), "newer Upcard"),
    ],
)
async def test_a_spoilt_file_changes_nothing(saved, redis, redis_url, spoil, message):
    saved.write_bytes(spoil(saved.read_bytes()))
    changes = (await redis.info())["rdb_changes_since_last_save"]
    with pytest.raises(Failure, match=message):
        await restore(at(redis_url), saved, overwrite=True)
    assert (await redis.info())["rdb_changes_since_last_save"] == changes


def written(*entries):
    lines = "".join(f"{json.dumps(each)}\n" for each in [{"upcard_backup": 1}, *entries]).encode()
    return gzip.compress(lines + json.dumps({"sha256": sha256(lines).hexdigest()}).encode())


def entry(kind, *value, **more):
    return {"key": KEYS.balances, "type": kind, "value": value, **more}


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([], "holds no data"),
        ([{"key": "upcard:format", "type": "string", "value": "1"}], "holds no data"),
        ([entry("hash", "house", "1", "wallet:1")], "line 2 holds half a pair"),
        ([entry("zset", "p1", "1"), entry("zset", "p2")], "line 3 holds half a pair"),
        *(
            ([entry("zset", "p1", score)], "a score that is no number")
            for score in ("many", "nan", "", " 1", "1_0", "1e999", "1e-999", "१")
        ),
        ([entry("list", "a"), entry("set", "a")], "both a list and a set"),
        ([entry("list", "a", expires_at_ms=2**63)], "line 2 holds no key"),
        ([entry("list", "a" * 2000)], "line 2 is longer than any"),
        ([entry("list", *"a" * 200)], "line 2 is longer than any"),
    ],
)
async def test_what_redis_would_reject_is_found_before_anything_changes(
    redis, redis_url, tmp_path, monkeypatch, entries, message
):
    monkeypatch.setattr(archive, "LONGEST_LINE", 1500)
    monkeypatch.setattr(archive, "MOST_ITEMS", 100)
    await redis.set(KEYS.config, "kept")
    (tmp_path / "file").write_bytes(written(*entries))
    with pytest.raises(Failure, match=message) as failure:
        await restore(at(redis_url), tmp_path / "file", overwrite=True)
    assert "\n" not in failure.value.message
    assert await redis.keys() == [KEYS.config]


def test_an_endless_line_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr(archive, "LONGEST_LINE", 1500)
    file = io.BytesIO(gzip.compress(b'{"upcard_backup":1}\n') + gzip.compress(b"a" * 2**20) * 1000)
    with pytest.raises(archive.BadArchive, match="line 2 is longer"):
        list(archive.read_archive(file))
    assert file.tell() < len(file.getvalue()) / 4


async def test_a_file_that_names_a_key_of_someone_elses_is_refused(redis, redis_url, tmp_path):
    with (tmp_path / "saved").open("wb") as file, archive.ArchiveWriter(file) as writer:
        writer.write(archive.Text.model_construct(key="other:key", type="string", value="mine"))
    with pytest.raises(Failure, match="damaged"):
        await restore(at(redis_url), tmp_path / "saved")
    assert not await redis.keys()


def test_the_commands_say_what_they_did(saved, redis_url, own_folder, own_logging):
    runner = CliRunner(env={"REDIS_URL": redis_url})
    said = runner.invoke(upcard, ["backup", "file"]).output.splitlines()
    assert said == ["Saved 26 keys to file.", "The store is at REDIS_URL."]
    refused = runner.invoke(upcard, ["restore", "file"])
    assert (refused.exit_code, refused.stdout) == (1, "")
    said = runner.invoke(upcard, ["restore", "file", "--overwrite"]).output.splitlines()
    assert said[:2] == ["Restored 26 keys from file.", "The store is at REDIS_URL."]
    assert "later bans, breaks and erasures" in said[2]
    assert "before-restore" in said[3]


async def test_the_earlier_file_is_kept_and_a_much_larger_one_for_good(saved, redis, redis_url):
    large = saved.read_bytes()
    assert await back_up(at(redis_url), saved) == (26, saved.with_suffix(".previous"))
    assert saved.with_suffix(".previous").read_bytes() == large

    large = saved.read_bytes()
    await redis.flushall()
    await redis.set(KEYS.config, "{}")
    _, kept = await back_up(at(redis_url), saved)
    for _ in range(3):
        await back_up(at(redis_url), saved)
    assert kept.read_bytes() == large
    assert sorted(saved.parent.iterdir()) == [saved, kept, saved.with_suffix(".previous")]


async def test_a_file_that_is_no_backup_is_not_overwritten(redis, redis_url, tmp_path):
    await fill(redis)
    (precious := tmp_path / "rules.toml").write_text("decks = 2")
    with pytest.raises(Failure, match="is not a backup"):
        await back_up(at(redis_url), precious)
    assert precious.read_text() == "decks = 2"
