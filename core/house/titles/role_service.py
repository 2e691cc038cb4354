"""The port: what the house needs of a platform that has roles."""

from dataclasses import dataclass
from typing import Protocol

from core.house.model.place import Server
from core.house.model.role_facts import RoleFacts
from core.house.model.roles import Member, RoleProblem

LATEST_ARRIVAL_SECONDS = 60
"""How long after `give` or `take` is called its request may take effect, even if it has failed."""


class RolesUnavailable(Exception):
    """The platform did not answer, or did not confirm a request. A retry may work."""


@dataclass
class RoleRefused(Exception):
    """A role cannot be given or removed until somebody changes something. Nothing was done."""

    problem: RoleProblem


class RoleService(Protocol):
    """A platform's roles. No answer is cached, and any request may raise `RolesUnavailable`."""

    async def facts(self, server: Server) -> RoleFacts: ...

    async def member(self, server: Server, person: str) -> Member | None:
        """Return the person as a member, or None if the person is not in the server."""

    async def give(self, server: Server, person: str, role: str) -> None:
        """Give the role, which is idempotent. Raise `RoleRefused`."""

    async def take(self, server: Server, person: str, role: str) -> None:
        """Remove the role, which is idempotent. Raise `RoleRefused`."""

    def permission_link(self, server: Server) -> str:
        """Return the URL at which an admin lets the bot manage the server's roles."""
