"""The store's note of a tournament's message and pings, and of who is working on them."""

from dataclasses import dataclass, replace

from core.house.store.protocol import LANDING_SECONDS
from core.house.store.transactions import Request
from core.house.tournaments.clock import draw_at
from core.house.tournaments.phases import Step
from core.house.tournaments.records import Records
from core.house.tournaments.tournament import Shown, Tournament


@dataclass
class Notices:
    records: Records

    def are_due(self, tournament: Tournament) -> bool:
        due_at = draw_at(tournament)
        return due_at is not None and due_at <= self.records.transactions.clock()

    async def claim(self, seen: Tournament) -> Tournament | None:
        """The tournament to draw, unless another process is at it. A failure keeps the claim."""
        is_claimed = False

        def claim(tournament: Tournament, now: float) -> Step:
            nonlocal is_claimed
            if not (is_claimed := self.are_due(tournament)):
                return Step(tournament)
            shown = tournament.shown
            shown = replace(shown, busy_until=now + LANDING_SECONDS, tries=shown.tries + 1)
            return Step(replace(tournament, shown=shown))

        claimed = await self.records.edit(Request.by_house(seen.ref), seen, claim)
        return claimed if is_claimed else None

    async def note(self, claimed: Tournament, shown: Shown) -> bool:
        """False if the claim ran out, and another process has posted something meanwhile."""
        is_ours = False

        def note(tournament: Tournament, now: float) -> Step:
            nonlocal is_ours
            old, seen = tournament.shown, claimed.shown
            if is_ours := (old.message_id, old.ping_ids) == (seen.message_id, seen.ping_ids):
                return Step(replace(tournament, shown=replace(shown, busy_until=0, tries=0)))
            return Step(tournament)

        await self.records.edit(Request.by_house(claimed.ref), claimed, note)
        return is_ours
