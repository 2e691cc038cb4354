"""Acting at several of a server's tables for one request, and having each one redrawn."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from core.game.actions import Action
from core.game.refusals import Refusal
from core.house.place import TableRef
from core.house.store.changes import Change
from core.house.store.protocol import AlreadyDone
from core.house.store.transactions import Request
from core.house.tables.acting import Tables
from core.house.tables.snapshot import Played


class Display(Protocol):
    """The house's one way to have a table redrawn."""

    async def show(self, played: Played) -> object: ...


@dataclass
class OpenTables:
    """`step` names an action among those of its request, so that each is done once."""

    tables: Tables
    request: Request
    display: Display

    async def act_at(
        self, ref: TableRef, action: Action, step: str, along: Sequence[Change] = ()
    ) -> Played:
        part = f"{step}/{ref.place.channel}/{ref.slot}".removesuffix("/")
        request = self.request.at(ref).part(part)
        played = await self.tables.act(request, action, along)
        if played.draw:
            await self.display.show(played)
        return played

    async def act_everywhere(
        self,
        action: Action,
        step: str,
        also: Iterable[TableRef] = (),
        along: Callable[[TableRef], Change] | None = None,
    ) -> None:
        """At each table that will have it."""
        refs = [*also, *await self.tables.store.tables.open_tables(self.request.place.server)]
        for ref in {(ref.place.channel, ref.slot): ref for ref in refs}.values():
            with suppress(Refusal, AlreadyDone):
                await self.act_at(ref, action, step, [along(ref)] if along else [])
