"""Barring a person from the game. The ban is in their profile, so it outlasts being forgotten."""

from dataclasses import dataclass, replace

from core.house.store.changes import AdminAct, Change, HideFromBoards, SaveProfile
from core.house.store.transactions import Request, Transactions
from core.house.tables.open_tables import Display
from core.house.tournaments.exits import Exits


@dataclass
class Bans:
    transactions: Transactions
    exits: Exits

    async def ban(self, request: Request, whom: str, reason: str, display: Display) -> bool:
        """False if they were banned already. Either way they are left with no seat."""
        is_new = await self._set(request, whom, reason, is_banned=True)
        await self.exits.leave_everything(request, whom, display)
        return is_new

    async def unban(self, request: Request, whom: str) -> bool:
        """False if they were not banned."""
        return await self._set(request, whom, "", is_banned=False)

    async def _set(self, request: Request, whom: str, note: str, *, is_banned: bool) -> bool:
        async def decide(now: float) -> tuple[bool, list[Change]]:
            person = await self.transactions.store.books.person(request.place.server, whom)
            if person.profile.is_banned == is_banned:
                return False, []
            person = person._replace(profile=replace(person.profile, is_banned=is_banned))
            act = "ban" if is_banned else "unban"
            return True, [
                SaveProfile(whom, person.profile, person.keep_seconds(now)),
                HideFromBoards(whom, is_hidden=is_banned and person.wallet is not None),
                AdminAct(now, request.person, act, about=whom, note=note),
            ]

        return await self.transactions.run(request, decide)
