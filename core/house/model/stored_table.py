"""A table as the store keeps it. It holds secrets, so only a `Snapshot` leaves the house."""

from collections.abc import Mapping
from typing import NamedTuple

from core.game.seats import is_bot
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
    listed: frozenset[str]
    """The people whose `WHEREABOUTS` had the table when it was read."""


def people_named(state: TableState) -> set[str]:
    """Return everyone whose id a table holds, and so whom `Leave` or `ClearResult` would remove."""
    shown, sitting = state.round or state.last_round, state.sitting
    named = [seat.player for seat in state.seats]
    named += [waiter.player for waiter in state.waiting_list]
    named += [spot.player for spot in shown.spots] if shown else ()
    named += *state.strikes_away, *sitting.nets, *(sitting.heat.players if sitting.heat else ())
    return {player for player in named if not is_bot(player)}
