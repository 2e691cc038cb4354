"""A table as the store keeps it. It holds secrets, so only a `Snapshot` leaves the house."""

from collections.abc import Mapping
from typing import NamedTuple

from core.game.state import TableState
from core.house.model.posted import Posted


class StoredTable(NamedTuple):
    state: TableState | None
    """The game's state, or None if there is no such table."""
    version: int
    """A counter that rises with each change that people can see."""
    posted: Posted
    balances: Mapping[str, int]
    """The wallets of the last round's players, as that round ended."""
    language: str
    """The language of the request that opened the sitting."""
