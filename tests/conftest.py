import asyncio
import gc
import logging
import os
import secrets
import sys

import pytest
from cachetools import cached

from adapters.redis.client.connection import connect
from adapters.redis.layout import presence
from adapters.redis.store import RedisStore
from bot.logs import OWN_PACKAGES
from core.house.coaching import solutions
from core.house.house import House
from tests.fakes.chance import ManualClock, RiggedCards
from tests.fakes.redis import RedisNodes, RedisServer, server_program


def pytest_xdist_auto_num_workers():
    """One more than the cores, since each spends some of its time waiting."""
    return (os.cpu_count() or 1) + 1


def pytest_collection():
    gc.set_threshold(50_000)


def pytest_collection_finish():
    """Or each full collection would search the libraries and every test."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """The manual's commands take longest. Last, they would leave the other workers idle."""
    items.sort(key=lambda item: item.path.name != "test_docs.py")


@pytest.fixture(scope="session", autouse=True)
def _own_environment():
    """Keep the developer's tokens and proxies out of reach of every test."""
    programs = server_program().parent  # The one download, which may need the proxy.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{programs}")
        for name in list(os.environ):
            upper = name.upper()
            is_setting = upper.startswith(("DISCORD_", "SLACK_", "UPCARD_", "REDIS_URL"))
            if is_setting or upper.endswith("_PROXY"):
                patch.delenv(name)
        yield


@pytest.fixture(autouse=True)
def _own_data_folder(monkeypatch, tmp_path_factory):
    """Or a test would find the backups of the one before. It is made only if it is needed."""
    folder = tmp_path_factory.getbasetemp() / f"data-{secrets.token_hex(4)}"
    monkeypatch.setenv("UPCARD_DATA_DIR", str(folder))


@pytest.fixture(scope="session", autouse=True)
def _compile_once_per_run(tmp_path_factory):
    """Where Python may not write bytecode, each child would spend seconds compiling libraries."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        yield


@pytest.fixture(scope="session")
def redis_url():
    """One server for the whole run, or one for each pytest-xdist worker."""
    with RedisServer() as server:
        yield server.url


@pytest.fixture(scope="session")
def _nodes():
    with RedisNodes() as nodes:
        yield nodes


@pytest.fixture
def nodes(_nodes):
    """A Cluster, which is empty. A test leaves it whole."""
    for node in _nodes.nodes:
        node.call("FLUSHALL")
    return _nodes


@pytest.fixture
def cluster_url(nodes):
    return nodes.url


@pytest.fixture
async def redis(redis_url):
    """A client of that server, which is empty."""
    async with connect(redis_url) as client:
        await client.flushall()
        yield client


@pytest.fixture(scope="session", autouse=True)
def _solve_once_per_run():
    """Each test has a new house, whose cache would solve the same rules again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solutions, "solve", cached({}, key=solutions.odds_key)(solutions.solve))
        yield


@pytest.fixture
def short_ledgers(monkeypatch):
    for module in ("adapters.redis.layout.commit", "core.house.chips.audit"):
        monkeypatch.setattr(f"{module}.LEDGER_LINES", 4)


@pytest.fixture
def usual_clock(monkeypatch):
    """A lone player gets only `turn_seconds`, so that a test of the clock needs no second one."""
    monkeypatch.setattr("core.game.state.ALONE_SECONDS", 0)


@pytest.fixture
def quick_identify(monkeypatch):
    """Spare the five seconds that discord.py leaves between two logins."""
    hook = "adapters.discord.gateway.Gateway.before_identify_hook"
    monkeypatch.setattr(hook, lambda *_, **__: asyncio.sleep(0))


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
def cards():
    return RiggedCards()


@pytest.fixture
async def house(redis, clock, cards):
    """Whatever a test does to it, its chips must add up afterwards."""
    house = House(RedisStore(redis), clock, cards)
    yield house
    await house.settled()
    assert [found for each in await house.audit.run() for found in each.discrepancies] == []


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    """An empty current folder, so that no developer's .env is read."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def own_logging(monkeypatch):
    """Undo whatever `start_logging` does."""
    monkeypatch.setattr(logging.root, "handlers", [])
    levels = {name: logging.getLogger(name).level for name in ("", *OWN_PACKAGES)}
    yield
    logging.captureWarnings(False)
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)


@pytest.fixture
def short_marks(monkeypatch):
    """So that this process's marks are seen to be alive, or dead, in under a second."""
    monkeypatch.setattr(presence, "LIFE_SECONDS", 0.9)
    monkeypatch.setattr(presence, "POLL_SECONDS", 0.02)
