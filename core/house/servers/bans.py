"""Bans people from the game. A ban is stored in the profile, so it outlasts `me forget`.

A ban hides the person's scores and removes none, so lifting it needs nothing rebuilt. A ban with
an end needs no timer, since every check compares that end with the time.
"""

from dataclasses import dataclass
from typing import NamedTuple

from core.house.model.admin_log import AdminAct
from core.house.model.place import Server
from core.house.people.removal import Removal
from core.house.scheduling.jobs import Jobs
from core.house.store import stored
from core.house.store.changes import Change, Rank, log_act, save_profile
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.titles.roles import Roles


class Ban(NamedTuple):
    person: str
    until: float
    """When the ban ends, or infinity for a ban with no end."""
    reason: str


@dataclass
class Bans:
    """Sets, lifts and lists bans."""

    context: Context
    jobs: Jobs
    roles: Roles

    async def ban(self, request: Request, whom: str, until: float, reason: str) -> bool:
        """Ban a person, or move their ban's end. Return False if it had that end already.

        Either way the person loses any seat. A ban that is moved without a reason keeps its old
        reason.
        """
        if not reason:
            bans = await self.in_force(request.place.server)
            reason = next((ban.reason for ban in bans if ban.person == whom), "")
        is_changed = await self._set(request, whom, until, reason)
        await self.jobs.finish(Removal(place=request.place, person=whom))
        return is_changed

    async def unban(self, request: Request, whom: str) -> bool:
        """Lift a person's ban. Return False if the person was not banned."""
        return await self._set(request, whom, 0, "")

    async def in_force(self, server: Server) -> list[Ban]:
        """Return the bans in force, soonest to end first.

        A ban's reason is known only for as long as the admin log keeps the ban's entry.
        """
        acts = reversed(await self.context.read(server, stored.ADMIN_LOG.of()))
        reasons = {act.about: act.note for act in acts if act.act == "ban"}
        ends = await self.context.bans(server)
        return [Ban(person, until, reasons.get(person, "")) for person, until in ends.items()]

    async def _set(self, request: Request, whom: str, until: float, note: str) -> bool:
        async def decide(now: float) -> tuple[bool, list[Change]]:
            person = await self.context.person(request.place.server, whom)
            removal = Removal(place=request.place, person=whom).begin(now) if until else []
            if max(person.profile.banned_until, now) == max(until, now):
                return False, removal
            person = person._replace(profile=person.profile.with_ban(until))
            act, ends_at = "ban" if until else "unban", person.profile.ban_ends_at
            return True, [
                save_profile(whom, person.profile, person.keep_seconds(now)),
                Rank(stored.BANS.of(), whom, until),
                log_act(AdminAct(now, request.person, act, about=whom, note=note, until=ends_at)),
                *removal,
                *self.roles.owe(request.server, whom, now),  # A ban suspends the champion's role.
            ]

        return await self.context.transact(request, decide)
