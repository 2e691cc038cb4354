"""A table as the store keeps it. It holds secrets, so only a `Snapshot` leaves the house."""

from collections.abc import Mapping
from typing import NamedTuple

from core.game.seats import is_bot
from core.game.state import TableState
from core.house.model.person import Person
from core.house.model.posted import Posted
from core.house.model.shop import WornTitle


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
    titles: Mapping[str, WornTitle]
    """The titles that the people at the table wore when each of them last acted there."""

    def titles_after(self, state: TableState, actor: Person) -> Mapping[str, WornTitle]:
        """Return the titles to keep once that person has acted, and left the table in that state.

        Only the people whom the state names are kept, so an erasure that clears the state is whole.
        """
        if state.is_closed or not (self.titles or actor.profile.worn):
            return {}
        named, worn = people_named(state), {**self.titles, actor.id: actor.profile.worn}
        return {person: title for person, title in worn.items() if title and person in named}


def people_named(state: TableState) -> set[str]:
    """Return everyone whose id a table holds, and so whom `Leave` or `ClearResult` would remove."""
    shown, sitting = state.round or state.last_round, state.sitting
    named = [seat.player for seat in state.seats]
    named += [waiter.player for waiter in state.waiting_list]
    named += [spot.player for spot in shown.spots] if shown else ()
    named += *state.strikes_away, *sitting.nets, *(sitting.heat.players if sitting.heat else ())
    return {player for player in named if not is_bot(player)}
