"""The start script of compose.yaml's Valkey, against the real server and real files.

A folder stands for the volume, and a process group for the container.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import RedisError
from redis.retry import Retry

from tests.fakes.redis import HOST, free_port, server_program, wait_until

ROOT = Path(__file__).parents[3]
SERVICE = (ROOT / "compose.yaml").read_text().split("\n  valkey:\n")[1]
OLD_COMMAND = "valkey-server --appendonly yes --appendfsync always --maxmemory-policy noeviction"
GIVE = "redis.call('DECRBY', 'giver', ARGV[1]) redis.call('INCRBY', 'taker', ARGV[1])"
DAY_SECONDS = 24 * 60 * 60


def setting(name):
    return re.search(rf"^ +{name}: \[(.*)\]$", SERVICE, re.MULTILINE)[1].split(", ")


def entrypoint():
    source, target = re.search(r"- (\./\S+):(\S+):ro", SERVICE).groups()
    return [str(ROOT / source) if word == target else word for word in setting("entrypoint")]


def encoded(*commands):
    return "".join(
        f"*{len(words)}\r\n" + "".join(f"${len(word)}\r\n{word}\r\n" for word in words)
        for words in map(str.split, commands)
    ).encode()


COMMIT = encoded("MULTI", "DECRBY giver 700", "INCRBY taker 700", "EXEC")
HALF_COMMIT = encoded("MULTI", "DECRBY giver 700")


class Service:
    def __init__(self, folder):
        self.data, self._bin, self._output = folder / "data", folder / "bin", folder / "output"
        self.log = self.data / "appendonlydir"
        self.manifest = self.log / "appendonly.aof.manifest"
        self.record = self.data / "log.sizes"
        self.port = free_port()
        self._process = None
        self.data.mkdir()
        self._bin.mkdir()
        program = server_program()
        addresses = {
            "server": f"--bind {HOST} --port {self.port}",
            "cli": f"-h {HOST} -p {self.port}",
        }
        for tool in ("server", "cli", "check-aof", "check-rdb"):
            real = shlex.quote(str(program.with_name(program.name.replace("server", tool))))
            address = addresses.get(tool, "")
            self.install(f"valkey-{tool}", f'exec {real} {address} "$@"')

    def install(self, name, line):
        (self._bin / name).write_text(f"#!/bin/sh\n{line}\n")
        (self._bin / name).chmod(0o755)

    def shorten_minutes(self):
        self.install("sleep", f'[ "$1" != 60 ] || set 0.05; exec {shutil.which("sleep")} "$1"')

    def _spawn(self, command, output):
        return subprocess.Popen(
            command,
            cwd=self.data,
            env={"PATH": f"{self._bin}{os.pathsep}{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def launch(self, command=None):
        with self._output.open("wb") as output:
            self._process = self._spawn(command or entrypoint() + setting("command"), output)

    def start(self):
        """Returns when the script has written the record, the last step of a start."""
        before = self._record_time()
        self.launch()
        wait_until(lambda: self._record_time() != before or self._process.poll() is not None)
        assert self._process.poll() is None, self.output

    def start_as_before(self):
        self.launch(OLD_COMMAND.split())
        wait_until(self._answers)

    def refusal(self):
        """Start, expect a failure that changes no file, and return the output."""
        before = contents(self.data)
        self.launch()
        wait_until(lambda: self._process.poll() is not None or self._answers())
        assert self._process.poll() == 1, self.output
        assert contents(self.data) == before
        return self.output

    def run(self, *command):
        with self._spawn(command, subprocess.PIPE) as process:
            output = process.communicate()[0].decode()
        return process.returncode, output

    def follow(self, advice, heading):
        """Run the script as the commands under a heading do. Returns all of those commands."""
        commands = re.findall(r"  docker compose (.*)", advice.split(heading)[1].split("\n\n")[0])
        for command in commands:
            if command.startswith("run --rm valkey "):
                status, output = self.run(*entrypoint(), *command.split()[3:])
                assert status == 0, output
        return commands

    def salvage(self):
        self.follow(self.refusal(), "To go on without a backup")
        self.start()

    def stop(self):
        self._process.terminate()
        assert self._process.wait(30) == 0, self.output

    def wait(self):
        return self._process.wait(30)

    def kill(self):
        if self._process and self._process.returncode is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            wait_until(lambda: not self._answers())

    def call(self, *command):
        retry = Retry(NoBackoff(), 0)
        with Redis(HOST, self.port, decode_responses=True, protocol=2, retry=retry) as client:
            return client.execute_command(*command)

    def give(self, *amounts):
        for amount in amounts:
            self.call("EVAL", GIVE, 0, amount)

    def rewrite(self):
        before = set(self.log.glob("*.base.*"))
        self.call("BGREWRITEAOF")
        wait_until(lambda: not any(path.exists() for path in before))

    def append(self, data):
        with self.newest.open("ab") as file:
            file.write(data)

    @property
    def chips(self):
        return tuple(int(chips or 0) for chips in self.call("MGET", "giver", "taker"))

    @property
    def output(self):
        return self._output.read_text(errors="replace")

    @property
    def newest(self):
        return max(self.log.glob("*.incr.aof"))

    @property
    def copies(self):
        return {path.name: path.read_bytes() for path in files_in(self.data / "damaged")}

    def _record_time(self):
        return self.record.exists() and self.record.stat().st_mtime_ns

    def _answers(self):
        with suppress(RedisError):
            return self.call("DBSIZE") >= 0
        return False


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def contents(folder):
    return {path: path.read_bytes() for path in files_in(folder)}


@pytest.fixture
def empty(tmp_path):
    service = Service(tmp_path)
    yield service
    service.kill()


@pytest.fixture(scope="module")
def volumes(tmp_path_factory):
    """One volume before and after the script first ran. The base file holds the 1,000 chips."""
    folder = tmp_path_factory.mktemp("volumes")
    service = Service(folder)
    try:
        service.start_as_before()
        service.call("SET", "giver", 1000)
        service.rewrite()
        service.give(1, 2, 3)
        service.stop()
        shutil.copytree(service.data, folder / "old")
        service.start()
        service.give(4)
        service.stop()
    finally:
        service.kill()
    return folder


@pytest.fixture
def old(empty, volumes):
    """A volume that the earlier command wrote, with chips of (994, 6)."""
    shutil.copytree(volumes / "old", empty.data, dirs_exist_ok=True)
    return empty


@pytest.fixture
def used(empty, volumes):
    """A volume after a clean stop, with chips of (990, 10)."""
    shutil.copytree(volumes / "data", empty.data, dirs_exist_ok=True)
    return empty


def test_a_new_volume_gets_a_healthy_server_with_the_safe_options(empty):
    empty.start()
    options = {
        "appendonly": "yes",
        "appendfsync": "always",
        "aof-load-truncated": "no",
        "maxmemory-policy": "noeviction",
        "save": "",
        "crash-log-enabled": "no",
    }
    assert {name: empty.call("CONFIG", "GET", name)[1] for name in options} == options
    assert empty.run("sh", "-c", setting("test")[1])[0] == 0
    assert "\n    user: valkey\n" in SERVICE


def test_an_old_volume_keeps_its_chips_and_loses_its_stale_copies(old):
    stale = [old.data / "temp-rewriteaof-7.aof", old.log / "temp-appendonly.aof.manifest"]
    for path in stale:
        path.write_text("an erased person")
    assert (old.data / "dump.rdb").exists()
    old.start()
    assert old.chips == (994, 6)
    assert not any(path.exists() for path in [*stale, old.data / "dump.rdb"])


@pytest.mark.parametrize(
    "tail",
    [
        *(COMMIT[:size] for size in (1, len(HALF_COMMIT), len(HALF_COMMIT) + 20, -1)),
        bytes(4096),
        HALF_COMMIT + HALF_COMMIT,
        encoded("MULTI", "SET name EXEC"),
    ],
    ids=len,
)
def test_an_unfinished_commit_is_dropped_whole_and_stays_dropped(used, tail):
    used.append(tail)
    damaged = used.newest.read_bytes()
    used.start()
    assert "Cut an unfinished commit" in used.output
    used.give(5)
    used.kill()
    used.start()
    assert used.chips == (985, 15)
    assert used.copies == {used.newest.name: damaged}


@pytest.mark.parametrize("tail", [b"", COMMIT[:-20]], ids=["whole", "cut short"])
def test_the_commits_after_an_old_nested_multi_are_kept(old, tail):
    old.append(2 * (encoded("MULTI", "SET half applied") + COMMIT))
    loadable = old.newest.read_bytes()
    old.append(tail)
    old.start()
    assert old.chips == (994 - 1400, 6 + 1400)
    assert old.newest.read_bytes() == loadable
    assert bool(old.copies) == bool(tail)


def cut_in_half(service):
    os.truncate(service.newest, service.newest.stat().st_size // 2)


def drop_last_commit(service):
    os.truncate(service.newest, service.newest.read_bytes().rindex(encoded("MULTI")))


def zero_the_end(service):
    service.newest.write_bytes(service.newest.read_bytes()[:-20] + bytes(20))


def damage_the_middle(service):
    service.newest.write_bytes(service.newest.read_bytes().replace(b"$1\r\n2", bytes(5), 1))


def damage_the_base(service):
    (base,) = service.log.glob("*.base.*")
    base.write_bytes(base.read_bytes().replace(b"giver", b"given"))


def delete_the_newest(service):
    service.newest.unlink()


def delete_the_manifest(service):
    service.manifest.unlink()


def shorten_the_manifest(service):
    service.manifest.write_text(service.manifest.read_text().splitlines(keepends=True)[0])


def delete_the_log(service):
    shutil.rmtree(service.log)


@pytest.mark.parametrize(
    ("harm", "finding", "salvaged"),
    [
        (cut_in_half, "and once held", (997, 3)),
        (drop_last_commit, "and once held", (994, 6)),
        (zero_the_end, "incr.aof is damaged", (994, 6)),
        (damage_the_base, "base.rdb is damaged", (0, 0)),
        (delete_the_newest, "incr.aof is missing", (1000, 0)),
        (delete_the_manifest, "manifest is missing", (990, 10)),
        (shorten_the_manifest, "no longer lists", (990, 10)),
        (delete_the_log, "manifest is missing", (0, 0)),
    ],
)
def test_a_loss_is_refused_until_the_log_is_salvaged(used, harm, finding, salvaged):
    harm(used)
    damaged = {path.name: path.read_bytes() for path in files_in(used.data)}
    advice = used.refusal()
    assert finding in advice
    assert used.follow(advice, "To go on without a backup") == [
        "stop",
        "run --rm valkey salvage",
        "run --rm upcard salvage",
        "up --detach",
    ]
    used.start()
    assert used.chips == salvaged
    assert used.copies == damaged


@pytest.mark.parametrize(
    ("harm", "salvaged"),
    [(damage_the_middle, (999, 1)), (delete_the_manifest, (994, 6)), (delete_the_log, (994, 6))],
)
def test_some_losses_are_refused_without_a_record(old, harm, salvaged):
    harm(old)
    old.salvage()
    assert old.chips == salvaged


def test_damage_in_an_earlier_file_is_no_tail(used):
    used.append(HALF_COMMIT)
    later = used.log / "appendonly.aof.3.incr.aof"
    later.write_bytes(COMMIT)
    used.manifest.write_text(f"{used.manifest.read_text()}file {later.name} seq 3 type i\n")
    used.salvage()
    assert used.chips == (990, 10)


def test_a_rebuilt_manifest_leaves_out_the_files_that_a_rewrite_replaced(used):
    replaced = contents(used.log)
    used.start()
    used.rewrite()
    used.give(5)
    used.kill()
    for path, data in replaced.items():
        path.write_bytes(data)
    used.manifest.unlink()
    used.salvage()
    assert used.chips == (985, 15)


def test_a_log_that_was_never_rewritten_needs_no_base_file(empty):
    empty.start()
    empty.give(5)
    empty.kill()
    next(empty.log.glob("*.base.*")).unlink()
    empty.salvage()
    assert empty.chips == (-5, 5)


def test_setting_the_files_aside_leaves_an_empty_store_for_a_restore(old):
    delete_the_manifest(old)
    damaged = {path.name: path.read_bytes() for path in files_in(old.data)}
    commands = old.follow(old.refusal(), "To go back to a backup")
    assert commands == ["stop", "run --rm valkey set-aside", "run --rm upcard restore"]
    old.start()
    assert old.call("DBSIZE") == 0
    assert old.copies == damaged


def test_a_rewrite_since_the_record_is_no_loss(used):
    used.start()
    used.rewrite()
    used.give(5)
    used.kill()
    used.start()
    assert used.chips == (985, 15)


def test_each_minute_renews_the_record_and_deletes_old_copies(used):
    used.shorten_minutes()
    used.start()
    for days in (29, 31):
        folder = used.data / "damaged" / str(days)
        folder.mkdir(parents=True)
        os.utime(folder, (time.time() - days * DAY_SECONDS,) * 2)
    used.give(5)
    wait_until(lambda: f" {used.newest.stat().st_size}\n" in used.record.read_text())
    wait_until(lambda: not folder.exists())
    assert folder.with_name("29").exists()

    drop_last_commit(used)  # A loss under a running server must not lower the record.
    wait_until(lambda: "not recorded" in used.output)
    used.stop()
    assert "and once held" in used.refusal()


def test_the_script_ends_when_the_server_dies(used):
    used.start()
    os.kill(used.call("INFO")["process_id"], signal.SIGKILL)
    assert used.wait() == 128 + signal.SIGKILL


def test_a_failure_of_another_kind_cuts_nothing(old):
    old.append(HALF_COMMIT + COMMIT)
    old.install("valkey-server", "echo Out of memory; exit 1")
    assert "salvage" not in old.refusal()


def test_a_disk_that_takes_no_write_is_named_as_the_cause(used):
    used.append(HALF_COMMIT)
    before = contents(used.data)
    # A limit on the size of files binds root too, unlike a folder's permissions.
    limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh"]
    status, output = used.run(*limited, *entrypoint(), *setting("command"))
    assert status == 1
    assert "The disk is full" in output
    assert "docker compose" not in output
    assert contents(used.data) == before
