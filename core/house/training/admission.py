"""Who may train, and where."""

from typing import NamedTuple

from core.house.model import refusals
from core.house.model.config import Config
from core.house.model.person import Person
from core.house.store.changes import Change
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.admission import check_may_bet, unless_barred_since


class Admitted(NamedTuple):
    person: Person
    config: Config

    @property
    def guard(self) -> Change:
        """A change that makes a commit conflict after a ban, a break or an erasure since."""
        return unless_barred_since(self.person)


async def admit(context: Context, request: Request) -> Admitted:
    """Refuse someone who is banned, on a break, or in a channel where play is not allowed."""
    person = await context.person(request.server, request.person)
    config = await context.config(request.server)
    check_may_bet(person.profile, context.clock())
    if not config.access.allows(request.place):
        raise refusals.WrongChannel(config.access.channels)
    return Admitted(person, config)
