"""The kinds of table. A kind says whose chips are played, who sees the table, and by which rules.

Other code asks a kind's purse and audience. Code that has only a `TableRef` can also tell whether
the table is in a channel.
"""

from collections.abc import Callable
from dataclasses import dataclass

from core.game.actions import Action, StartHeat
from core.game.rules import Rules
from core.game.state import TableState
from core.game.view import TableView
from core.house.model import refusals
from core.house.model.calendar import DAY_SECONDS
from core.house.model.config import Config
from core.house.model.person import Profile, personal_table
from core.house.model.place import Place, Server, TableRef
from core.house.store.protocol import LockedTable
from core.house.tables.audiences import Audience, Channel, Private
from core.house.tables.purses import Purse, Stack, Wallet

SOLO, QUALIFIER = "solo", "qualifier"


@dataclass(frozen=True)
class Kind:
    purse: Purse
    audience: Audience
    rules: Callable[[Config, Place, Profile], Rules] = lambda config, at, _: config.rules_at(at)
    """Returns the rules for play from a wallet that a person asks for in a place."""
    check_offered: Callable[[Config], None] = lambda _: None
    """Raises a `Refusal` if the server takes no new player or bet at this kind of table."""

    def rules_at(self, config: Config, place: Place, profile: Profile) -> Rules:
        """Return the rules for a bet that the profile's person asks for in that place."""
        return self.audience.adapt(self.rules(config, place, profile))

    def rules_for(self, locked: LockedTable) -> Rules | None:
        """Return the rules that the table must take on, or None if it keeps those that it has.

        A heat brings its own. A private table's depend on who asks and where, so an action of the
        house's leaves them alone.
        """
        request = locked.request
        if not self.purse.is_personal_money or (request.ref.is_private and not request.asked_in):
            return None
        return self.rules_at(
            locked.config, request.asked_in or request.place, locked.person.profile
        )

    def view(self, state: TableState) -> TableView:
        """Return what people may see of the table."""
        return self.purse.seal(self.audience.view(state))


def _solo_rules(config: Config, place: Place, profile: Profile) -> Rules:
    return config.solo_rules_at(place, profile.solo_game)


def _check_solo_offered(config: Config) -> None:
    if not config.settings.solo:
        raise refusals.NoSolo


KINDS = {
    "": Kind(Wallet(), Channel()),
    SOLO: Kind(Wallet(), Private(idle_seconds=DAY_SECONDS), _solo_rules, _check_solo_offered),
    # The tournament closes and drops this table. The idle limit is for a damaged tournament.
    QUALIFIER: Kind(Stack(), Private(idle_seconds=14 * DAY_SECONDS, is_personal=False)),
}
"""Each kind of table, by the first word of a table's slot. A channel's table has no slot."""
_FINAL = Kind(Stack(), Channel())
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
