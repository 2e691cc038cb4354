"""The kinds of table. A kind says whose chips are played, who sees the table, and by which rules.

This is the only place that tells one kind from another.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from core.game.actions import Action, StartHeat
from core.game.rules import Rules
from core.game.state import TableState
from core.game.view import TableView
from core.house.model import refusals
from core.house.model.calendar import DAY_SECONDS
from core.house.model.config import Config
from core.house.model.person import personal_table
from core.house.model.place import Place, Server, TableRef
from core.house.store.protocol import LockedTable
from core.house.tables.audiences import Audience, Channel, Private
from core.house.tables.purses import Purse, Stack, Wallet

SOLO, QUALIFIER = "solo", "qualifier"


@dataclass(frozen=True)
class Kind:
    purse: Purse
    audience: Audience
    rules: Callable[[Config, Place], Rules] | None
    """Returns the rules for play that is asked for in a place. With None, a heat brings its own."""
    check_offered: Callable[[Config], None] = lambda _: None
    """Raises a `Refusal` if the server takes no new player or bet at this kind of table."""

    def rules_for(self, locked: LockedTable) -> Rules | None:
        """Return the rules that the table must take on, or None to keep its present rules."""
        request = locked.request
        return self.rules(locked.config, request.asked_in or request.place) if self.rules else None

    def view(self, state: TableState) -> TableView:
        """Return what people may see of the table."""
        return self.purse.seal(self.audience.view(state))


@lru_cache(maxsize=256)
def private_rules(rules: Rules) -> Rules:
    """Return the rules for a private table, which has a new shoe for every round.

    Rules that concern only a shared table take their defaults, so that a private table announces no
    change of them.
    """
    shared = {"seats", "bet_seconds", "turn_seconds", "pace"}
    return Rules.model_validate(rules.model_dump(exclude=shared) | {"penetration": 0})


def _check_solo_offered(config: Config) -> None:
    if not config.settings.solo:
        raise refusals.NoSolo


KINDS = {
    "": Kind(Wallet(), Channel(), Config.rules_at),
    SOLO: Kind(
        Wallet(),
        Private(idle_seconds=DAY_SECONDS),
        lambda config, place: private_rules(config.rules_at(place)),
        _check_solo_offered,
    ),
    # The tournament closes and drops this table. The idle limit is for a damaged tournament.
    QUALIFIER: Kind(Stack(), Private(idle_seconds=14 * DAY_SECONDS, is_personal=False), None),
}
"""Each kind of table, by the first word of a table's slot. A channel's table has no slot."""
_FINAL = Kind(Stack(), Channel(), None)
"""The kind of a channel's table while a tournament's final is played there."""


def kind_of(ref: TableRef, state: TableState | None, action: Action | None = None) -> Kind:
    is_heat = isinstance(action, StartHeat) or (state and state.live_heat)
    return _FINAL if is_heat and not ref.slot else KINDS[ref.kind]


def personal_tables(server: Server, person: str) -> list[TableRef]:
    """Return every private table that is this person's own, whether or not it is stored."""
    return [
        personal_table(server, name, person)
        for name, kind in KINDS.items()
        if isinstance(kind.audience, Private) and kind.audience.is_personal
    ]
