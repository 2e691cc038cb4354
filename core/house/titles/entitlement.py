"""Which roles a person should have, by the titles that the person has bought or won."""

import math
from typing import NamedTuple

from core.house.model.config import Config
from core.house.model.person import Person
from core.house.model.place import Server
from core.house.model.shop import Belongings
from core.house.store import stored
from core.house.store.context import Context


class Entitlement(NamedTuple):
    roles: set[str]
    paid_for: set[str]
    """The roles of purchases that would be refunded, since those roles have yet to be given."""
    won_at: dict[str, float]
    """For the champion's role, if that is among `roles`, the time of the person's latest win."""
    changes_at: float
    """When a rental or a champion's ban next ends, or infinity."""


async def read_belongings(context: Context, server: Server, person: str) -> Belongings:
    return await context.read(server, stored.BELONGINGS.of(person)) or Belongings()


async def read_entitlement(
    context: Context, server: Server, person: Person, config: Config, now: float
) -> Entitlement:
    belongings = await read_belongings(context, server, person.id)
    with_roles = [each for each in belongings.holdings if each.listing.role]
    held = [each for each in with_roles if each.is_held_at(now)]
    roles, ends = {each.listing.role for each in held}, [each.until or math.inf for each in held]
    crown, won_at = config.settings.champion_role, {}
    if crown and (won := await context.store.score(server, stored.CROWNED.of(), person.id)):
        if person.profile.is_banned_at(now):
            ends.append(person.profile.banned_until)
        else:
            roles.add(crown)
            won_at[crown] = won
    paid_for = {each.listing.role for each in with_roles if each.refundable}
    return Entitlement(roles, paid_for, won_at, min(ends, default=math.inf))
