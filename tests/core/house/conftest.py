from itertools import count

import pytest

from core.house.place import Place, Server
from core.house.store.transactions import Request

HOME = Server("test", "home")
LOBBY = Place(HOME, "lobby")


@pytest.fixture
def by():
    """A fresh request by someone."""
    ids = count()
    return lambda person, place=LOBBY: Request(f"request-{next(ids)}", place, person)
