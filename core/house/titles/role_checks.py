"""Refuses the sale of a title whose role would not arrive, before any chips are taken."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.place import Place, Server
from core.house.model.roles import UNFORESEEABLE, RoleFailure, RoleProblem
from core.house.model.shop import Listing
from core.house.store.changes import Change
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.titles.failing_roles import note_failure, note_recovery, read_failing_roles
from core.house.titles.role_service import RoleService, RolesUnavailable
from core.house.titles.roles import Roles

CHECK_SECONDS = 3
"""How long a purchase waits for the platform to tell of the role and the buyer."""
REFUSAL_SECONDS = 10 * 60
"""How long a role is off sale after a refusal that no check can foresee."""


@dataclass
class RoleChecks:
    context: Context
    roles: Roles

    async def check(self, server: Server, person: str, listing: Listing, *, is_final: bool) -> None:
        """Refuse a purchase whose role is known to be out of the buyer's reach.

        While the platform is away a purchase may go ahead, since a refusal would undo it. One that
        `is_final` is never undone, so its buyer must be seen to have the role.
        """
        if not (listing.role and (service := self.roles.services.get(server.platform))):
            return
        known = (await read_failing_roles(self.context, server)).of(listing.role)
        is_recent = known and self.context.clock() < known.at + REFUSAL_SECONDS
        if known and is_recent and known.problem in UNFORESEEABLE:
            raise refusals.RoleUndeliverable(listing, known.problem)
        has_role = False
        with suppress(RolesUnavailable):
            has_role = await self._check_with(service, server, person, listing)
        if is_final and not has_role:
            raise refusals.RoleUnconfirmed

    async def _check_with(
        self, service: RoleService, server: Server, person: str, listing: Listing
    ) -> bool:
        """Refuse the purchase for any cause that the platform shows. True if the role is held."""
        role, config = listing.role, await self.context.config(server)
        try:
            async with asyncio.timeout(CHECK_SECONDS):
                member, facts = await service.member(server, person), await service.facts(server)
        except TimeoutError:
            raise RolesUnavailable("The platform did not answer in time") from None
        problem = facts.problem_giving(role, config.access.manager_roles)
        await self._note(server, listing, problem)
        if problem or not member:
            raise refusals.RoleUndeliverable(listing, problem or "left")
        return role in member.roles or await self._give_again(server, person, listing)

    async def _give_again(self, server: Server, person: str, listing: Listing) -> bool:
        """Have a role that the buyer lacks given again, if it is due. True if that has worked."""
        if not (before := (await self.roles.grants(server, person)).get(listing.role)):
            return False
        await self.roles.look_again(server, person)
        await self.roles.wait_for(server, person)
        if not (grant := (await self.roles.grants(server, person)).get(listing.role)):
            return False
        if problem := "taken away" if grant.is_taken_away else grant.problem:
            raise refusals.RoleUndeliverable(listing, problem)
        return grant != before and grant.state == "given"

    async def _note(self, server: Server, listing: Listing, problem: RoleProblem | None) -> None:
        """Store what a check has found, and tell the admin log of a new problem."""

        async def decide(now: float) -> tuple[None, list[Change]]:
            failing, role = await read_failing_roles(self.context, server), listing.role
            known = failure.problem if (failure := failing.of(role)) else None
            if problem == known:
                return None, []
            if problem is None:  # Only a grant that works ends an unforeseeable problem.
                return None, [] if known in UNFORESEEABLE else note_recovery(failing, role)
            act = AdminAct.automatic(now, "role refused", role_problem=(problem, role))
            return None, note_failure(failing, RoleFailure(role, problem, now), act)

        await self.context.transact(Request.by_house(Place(server)), decide)
