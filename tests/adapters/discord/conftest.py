import asyncio

import pytest

from adapters.discord.gateway import Gateway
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


@pytest.fixture
def quick_identify(monkeypatch):
    """Spare the five seconds that discord.py leaves between two logins."""
    monkeypatch.setattr(Gateway, "before_identify_hook", lambda *_, **__: asyncio.sleep(0))


async def _at_once():
    """A script leaves nothing running in the background."""


@pytest.fixture
def real_time(monkeypatch):
    return movable_time(monkeypatch)
