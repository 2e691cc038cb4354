"""Decides whether a hello or a lobby may be posted, so that no process posts one twice."""

from dataclasses import dataclass, field

from core.house.model.calendar import HOUR_SECONDS
from core.house.model.place import Place
from core.house.store import stored
from core.house.store.changes import Change, Put
from core.house.store.context import Context
from core.house.store.request import Request

JUST_ADDED_SECONDS = HOUR_SECONDS
"""For how long after the bot was added to a server it may still say hello there."""


@dataclass
class Greetings:
    """Grants claims to post. A claim is made before the post, so a crash costs a hello at worst."""

    context: Context
    _was_unused: dict[str, bool] = field(default_factory=dict)
    """For each platform, True if the store had no server of it at this process's first claim."""

    async def claim_hello(self, place: Place, added_at: float, *, was_connected: bool) -> bool:
        """Return True, to one caller only, if the bot has just been added and owes a hello.

        An addition that came while the bot was not connected counts only at the very first start,
        as when an owner invites the bot before running it. A store that was upgraded or restored
        may not know of a hello that was said.
        """
        server, key = place.server, stored.GREETED.of()
        if self.context.clock() - added_at > JUST_ADDED_SECONDS:
            return False
        if not (was_connected or await self._is_first_start(server.platform)):
            return False

        async def decide(now: float) -> tuple[bool, list[Change]]:
            greeted = await self.context.read(server, key)
            if greeted is not None and greeted >= int(added_at):
                return False, []
            return True, [Put(key, int(added_at), replaces=str(greeted or ""))]

        return await self.context.transact(Request.by_house(place), decide)

    async def claim_lobby(self, request: Request) -> None:
        """Raise `AlreadyDone` if this request has claimed a lobby before, as on a redelivery."""
        await self.context.commit(request, [])

    async def _is_first_start(self, platform: str) -> bool:
        if platform not in self._was_unused:
            servers = await self.context.store.servers.deletion_times(platform)
            self._was_unused.setdefault(platform, not servers)
        return self._was_unused[platform]
