"""Remembers which roles could not be sold, so that buyers' tries cannot flood the admin log."""

from contextlib import suppress

from core.house.model.admin_log import AdminAct
from core.house.model.place import Server
from core.house.model.roles import PERSONAL, FailingRoles, RoleFailure
from core.house.store import stored
from core.house.store.changes import Change, Put, log_act
from core.house.store.context import Context
from core.house.store.errors import Unreadable


async def read_failing_roles(context: Context, server: Server) -> FailingRoles:
    """Return a server's failing roles. After damage there are none, until one fails again."""
    with suppress(Unreadable):
        return await context.read(server, stored.FAILING_ROLES.of()) or FailingRoles()
    return FailingRoles()


def note_failure(failing: FailingRoles, failure: RoleFailure, act: AdminAct) -> list[Change]:
    """Return the changes that remember a role's failure, and log `act` unless that is no news."""
    if failure.problem in PERSONAL:
        return [log_act(act)]
    known, noting = failing.of(failure.role), Put(stored.FAILING_ROLES.of(), failing.after(failure))
    return [noting] if known and known.problem == failure.problem else [noting, log_act(act)]


def note_recovery(failing: FailingRoles, role: str) -> list[Change]:
    """Return the changes that forget a role's failure, so that the next one is logged."""
    return [Put(stored.FAILING_ROLES.of(), failing.without(role))] if failing.of(role) else []
