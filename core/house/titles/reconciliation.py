"""One pass that compares a person's roles with their titles, and gives or removes the difference.

The store and the platform share no transaction. So each request is stored as an intent before it
is sent, and confirmed afterwards. After a crash between the two, the member's roles tell whether
the request arrived, and no opposite request is sent for as long as the first still could.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Literal

from core.house.model.admin_log import AdminAct
from core.house.model.calendar import DAY_SECONDS
from core.house.model.config import Config
from core.house.model.news import PurchaseUndone
from core.house.model.person import Person
from core.house.model.place import Server
from core.house.model.roles import GivenRoles, Grant, Member, RoleFailure, RoleProblem
from core.house.model.shop import Holding
from core.house.store import stored
from core.house.store.changes import Append, Change, Delete, Put, log_act, save
from core.house.store.context import Context
from core.house.store.errors import Conflict
from core.house.tables.admission import IMPORT_JOB, RESET_JOB, unless_rewriting_wallets
from core.house.titles.belongings import undo_purchase
from core.house.titles.entitlement import read_belongings, read_entitlement
from core.house.titles.failing_roles import note_failure, note_recovery, read_failing_roles
from core.house.titles.role_service import (
    LATEST_ARRIVAL_SECONDS,
    RoleRefused,
    RoleService,
    RolesUnavailable,
)

Commits = AsyncGenerator[list[Change], None]
"""Yields the changes of one commit after another, and resumes only if the commit was made."""

DOUBT_SECONDS = 2 * LATEST_ARRIVAL_SECONDS
_RETRY_REFUSED_SECONDS = DAY_SECONDS
"""How often a refused role is looked at again, in case an admin has removed the cause."""
_RETRY_REFUND_SECONDS = 30
_NOBODY_HAS_IT: tuple[RoleProblem, ...] = "gone", "left"
_REWRITING_WALLETS = RESET_JOB, IMPORT_JOB


@dataclass
class Reconciliation:
    context: Context
    service: RoleService
    server: Server
    person: Person
    config: Config
    grants: dict[str, Grant]
    """The person's grants as they are stored, by role."""
    now: float
    """When the pass began, which is before the platform was asked anything."""
    wake_times: list[float] = field(default_factory=list)
    """The times at which another pass is needed. The list is complete once `commits` has ended."""

    async def commits(self) -> Commits:
        server, person = self.server, self.person
        entitled = await read_entitlement(self.context, server, person, self.config, self.now)
        roles = sorted(entitled.roles | entitled.paid_for | self.grants.keys())
        member = await self.service.member(server, person.id) if roles else None
        for role in roles:
            grant = self.grants.get(role, Grant(role)).as_seen(member, self.now)
            grant = grant.after_win(entitled.won_at.get(role, 0))
            yield self._save(grant)
            update = self._give if role in entitled.roles else self._take
            async with aclosing(update(grant, member)) as commits:
                async for changes in commits:
                    yield changes
        self.wake_times.append(entitled.changes_at)
        for grant in self.grants.values():
            if grant.in_doubt_until > self.now:
                self.wake_times.append(grant.in_doubt_until)
            if grant.problem and grant.problem not in _NOBODY_HAS_IT:
                self.wake_times.append(self.now + _RETRY_REFUSED_SECONDS)

    async def _give(self, grant: Grant, member: Member | None) -> Commits:
        role = grant.role
        if grant.state in ("given", "by hand"):
            yield self._save(replace(grant, problem=None))
            if member and role in member.roles:
                yield await self._complete_purchases(role)
            elif await self._refundable(role):
                yield await self._undo_purchase(role, await self._why_missing(role, member)) or []
        elif any(not each.is_held_at(self.now) for each in await self._refundable(role)):
            # Giving the role would make this earlier rental final too. The next pass gives it.
            yield await self._undo_purchase(role, "too late") or []
        elif not grant.must_wait("giving", self.now):
            async with aclosing(self._send_grant(grant, member)) as commits:
                async for changes in commits:
                    yield changes

    async def _send_grant(self, grant: Grant, member: Member | None) -> Commits:
        role = grant.role
        try:
            if not member:
                raise RoleRefused("left")
            facts = await self.service.facts(self.server)
            if problem := facts.problem_giving(role, self.config.access.manager_roles):
                raise RoleRefused(problem)
            yield self._save_intent(grant, "giving")
            self._check_on_time(role)
            await self.service.give(self.server, member.id, role)
        except RoleRefused as refusal:
            undoing = await self._undo_purchase(role, refusal.problem)
            if undoing is None:
                yield self._report(grant, refusal.problem)
            else:
                yield [*self._save(grant), *undoing]
        else:
            yield [
                *self._save(replace(grant, state="given", problem=None)),
                *await self._complete_purchases(role),
                *note_recovery(await read_failing_roles(self.context, self.server), role),
            ]

    async def _why_missing(self, role: str, member: Member | None) -> RoleProblem:
        """Return why a person no longer has a role that they had."""
        if not member:
            return "left"
        return "taken away" if role in (await self.service.facts(self.server)).roles else "gone"

    async def _take(self, grant: Grant, member: Member | None) -> Commits:
        role, absent = grant.role, replace(grant, state="absent", problem=None, is_taken_away=False)
        if grant.must_wait("taking", self.now):
            return
        if grant.state == "absent" or grant.is_taken_away:  # A rental may have ended undelivered.
            yield await self._undo_purchase(role, "too late") or []
        else:
            yield await self._complete_purchases(role)
        if grant.state == "by hand" or not member or role not in member.roles:
            yield self._save(absent)
            return
        try:
            if problem := (await self.service.facts(self.server)).problem_taking(role):
                raise RoleRefused(problem)
            yield self._save_intent(grant, "taking")
            self._check_on_time(role)
            await self.service.take(self.server, member.id, role)
        except RoleRefused as refusal:
            if refusal.problem in _NOBODY_HAS_IT:
                yield self._save(absent)
            elif self.person.is_forgotten:  # A retry would need the person's id to be kept.
                yield [*self._save(absent), self._log_refusal(role, refusal.problem, about=None)]
            else:
                yield self._report(grant, refusal.problem)
        else:
            yield self._save(absent)

    def _save(self, grant: Grant) -> list[Change]:
        """Return the changes that store the grant, which are none if it is stored already."""
        grants = self.grants | {grant.role: grant}
        if not grant.is_worth_keeping(self.now):
            del grants[grant.role]
        if grants == self.grants:
            return []
        self.grants, key = grants, stored.GIVEN_ROLES.of(self.person.id)
        return [Put(key, GivenRoles(tuple(grants.values()))) if grants else Delete(key)]

    def _save_intent(self, grant: Grant, action: Literal["giving", "taking"]) -> list[Change]:
        until = self.context.clock() + DOUBT_SECONDS
        return self._save(replace(grant, state=action, in_doubt_until=until))

    def _check_on_time(self, role: str) -> None:
        """Raise an error if the process has stalled, so that a request could outlast its intent."""
        if self.context.clock() + LATEST_ARRIVAL_SECONDS > self.grants[role].in_doubt_until:
            raise RolesUnavailable("The request was held up for too long to be sent")

    def _report(self, grant: Grant, problem: RoleProblem) -> list[Change]:
        """Return the changes that store a lasting failure, and log it unless it is known."""
        changes = self._save(replace(grant, problem=problem))
        if problem != grant.problem:
            changes.append(self._log_refusal(grant.role, problem, about=self.person.id))
        return changes

    def _log_refusal(self, role: str, problem: RoleProblem, about: str | None) -> Change:
        now = self.context.clock()
        act = AdminAct.automatic(now, "role refused", about=about, role_problem=(problem, role))
        return log_act(act)

    async def _complete_purchases(self, role: str) -> list[Change]:
        """Return the changes that make the purchases of a role final."""
        belongings = await read_belongings(self.context, self.server, self.person.id)
        final = belongings.made_final(role)
        return [] if final == belongings else [save(stored.BELONGINGS.of(self.person.id), final)]

    async def _refundable(self, role: str) -> list[Holding]:
        belongings = await read_belongings(self.context, self.server, self.person.id)
        return belongings.refundable_with(role)

    async def _undo_purchase(self, role: str, problem: RoleProblem) -> list[Change] | None:
        """Return the changes that refund the role's first purchase to end, or None if none is owed.

        A reset or an import would overwrite the refund, so during those the changes are empty.
        """
        context, server, now = self.context, self.server, self.context.clock()
        belongings = await read_belongings(context, server, self.person.id)
        if not (holding := next(iter(belongings.refundable_with(role)), None)):
            return None
        if any(await context.store.read(server, [*map(stored.JOB.of, _REWRITING_WALLETS)])):
            self.wake_times.append(now + _RETRY_REFUND_SECONDS)
            return []
        self.wake_times.append(now)  # The person's entitlement has changed.
        person, listing = await context.person(server, self.person.id), holding.listing
        act = AdminAct.automatic(
            now, "purchase undone", about=person.id, note=listing.note, role_problem=(problem, role)
        )
        failing = await read_failing_roles(context, server)
        return [
            *unless_rewriting_wallets(Conflict),
            *undo_purchase(person, belongings, holding),
            Append(stored.NEWS.of(person.id), PurchaseUndone(listing, holding.refundable, problem)),
            *note_failure(failing, RoleFailure(role, problem, now), act),
        ]
