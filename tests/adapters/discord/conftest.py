import pytest

from tests.adapters.discord.script import Stage
from tests.fakes.discord import fake_discord
from tests.fakes.discord.real_time import movable_time


@pytest.fixture
async def offline():
    """The fake, with no bot connected."""
    async with fake_discord(settled=_at_once) as (fake, client):
        yield Stage(fake, client)


@pytest.fixture
async def stage(offline):
    await offline.start()
    return offline


async def _at_once():
    """A script leaves nothing running in the background."""


@pytest.fixture
def real_time(monkeypatch):
    return movable_time(monkeypatch)
