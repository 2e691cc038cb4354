"""The title that a person wears beside their name.

It is kept in the person's profile, which a table's lock loads anyway. Each action copies it from
there to the table, so that showing a table reads nobody else's profile.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from core.game.refusals import Refusal
from core.house.model import refusals
from core.house.model.place import Server
from core.house.model.shop import WornTitle
from core.house.store.changes import Change, save_profile
from core.house.store.context import Context
from core.house.store.errors import StoreUnavailable, Unreadable
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.titles.shops import Shops, Storefront


@dataclass
class Wearing:
    context: Context
    shops: Shops
    tables: Tables

    async def worn_by(self, server: Server, people: Sequence[str]) -> dict[str, WornTitle]:
        """Return the titles that those people wear, by person."""
        found, now = [], self.context.clock()
        with suppress(Unreadable):  # One damaged profile must not hide a whole board.
            found = await self.context.store.books.people(server, people) if people else []
        return {each.id: worn for each in found if (worn := each.profile.worn_at(now))}

    async def wear(self, request: Request, title_id: str | None) -> WornTitle | None:
        """Put on a title of the person's, and return it. With None, take any title off."""

        async def decide(now: float) -> tuple[WornTitle | None, list[Change]]:
            front, worn = await self.shops.storefront(request.server, request.person), None
            if title_id is not None and (worn := front.wearable(title_id)) is None:
                raise _why_not_held(front, title_id)
            if worn == front.person.profile.worn:
                return worn, []
            wearer = front.person._replace(profile=replace(front.person.profile, worn=worn))
            return worn, [save_profile(wearer.id, wearer.profile, wearer.keep_seconds(now))]

        worn = await self.context.transact(request, decide)
        await self.show_at_tables(request.server, request.person)
        return worn

    async def show_at_tables(self, server: Server, person: str) -> None:
        """Copy a person's title to the channels' open tables that name the person."""
        with suppress(refusals.Busy, StoreUnavailable):  # The person's next move copies it too.
            for ref in await self.tables.naming(server, person):
                table = await self.tables.look_unless_damaged(ref)
                if table and not table.view.is_closed:
                    await self.tables.act_if_possible(ref, None, person=person)


def _why_not_held(front: Storefront, title_id: str) -> Refusal:
    if (ended := front.ended_rental(title_id)) and ended.until:
        return refusals.RentalEnded(ended.listing, ended.until)
    return refusals.NotHeld()
