from itertools import count
from types import SimpleNamespace

import pytest

from core.game.actions import Deal
from core.house.model.place import Place, Server
from core.house.scheduling.scheduler import CLAIM_SECONDS
from core.house.store.errors import StoreUnavailable
from core.house.store.request import Request

HOME = Server("test", "home")
LOBBY = Place(HOME, "lobby")


@pytest.fixture
def by():
    """A fresh request by someone."""
    ids = count()
    return lambda person, place=LOBBY: Request(f"request-{next(ids)}", place, person)


async def deal(house, request, bet):
    """Place a bet, and deal if that is due, as if the table had been shown."""
    played = await house.tables.act(request, bet)
    if played.table.is_deal_due(house.clock()):
        return await house.tables.act(request.part("deal"), Deal(played.table.view.decision))
    return played


def dying_after(commits, house):
    """The house as a process that loses its store for good after so many commits."""
    commit, made = house.store.commit, count()

    async def commit_or_die(*arguments):
        if next(made) >= commits:
            raise StoreUnavailable
        return await commit(*arguments)

    house.store.commit = commit_or_die
    return house


async def fire_timers(house, clock, seconds=CLAIM_SECONDS):
    """Lets that much time pass, and has the scheduler do whatever falls due."""
    clock.advance(seconds)
    platform = SimpleNamespace(name=HOME.platform, is_ready=True, serves=lambda server: True)
    await house.scheduler(platform).sweep()
    await house.settled()
