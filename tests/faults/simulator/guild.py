"""The servers' roles in memory, and one process's unreliable way to them."""

from collections import defaultdict
from functools import partial

from core.chat.platform import Undelivered
from core.house.model.role_facts import Role, RoleFacts
from core.house.model.roles import Member
from core.house.titles.role_service import RoleRefused, RolesUnavailable

VIP, CHAMPION = "vip", "champion"
OWNER = "you"
BY_HAND = "p6"
"""The person whom the owner has given both roles, which the bot must never remove."""


class Guild:
    def __init__(self):
        self.may_give_roles = True
        self.held = defaultdict(set, {BY_HAND: {VIP, CHAMPION}})  # by person
        self._joined_at = defaultdict(int)

    @property
    def rejoined(self):
        return [person for person, joined_at in self._joined_at.items() if joined_at]

    def facts(self):
        permissions = frozenset({"manage_roles"} if self.may_give_roles else ())
        roles = {"everyone": Role(0), VIP: Role(1), CHAMPION: Role(2), "bot": Role(3, permissions)}
        return RoleFacts(roles, "everyone", OWNER, ["bot"], {})

    def member(self, person):
        return Member(person, self._joined_at[person], frozenset(self.held[person]))

    def change(self, how, person, role):
        """Return the refusal, if any, since a request may land when nobody waits for it."""
        if not self.may_give_roles:
            return RoleRefused("no permission")
        how(self.held[person], role)
        return None

    def rejoin(self, person):
        self._joined_at[person] += 1
        self.held[person].clear()

    def holders(self, role):
        return {person for person, roles in self.held.items() if role in roles}


class RoleLine:
    """One process's `RoleService`."""

    def __init__(self, guilds, request):
        self._guilds = guilds
        self._request = request

    async def facts(self, server):
        return await self._ask("role facts", self._guilds[server].facts)

    async def member(self, server, person):
        return await self._ask("member", partial(self._guilds[server].member, person))

    async def give(self, server, person, role):
        await self._change("give role", server, set.add, person, role)

    async def take(self, server, person, role):
        await self._change("take role", server, set.discard, person, role)

    def permission_link(self, server):
        return "https://chat.example/allow"

    async def _change(self, step, server, *details):
        if refusal := await self._ask(step, partial(self._guilds[server].change, *details)):
            raise refusal

    async def _ask(self, step, effect):
        try:
            return await self._request(step, effect)
        except Undelivered as error:
            raise RolesUnavailable(str(error)) from None
