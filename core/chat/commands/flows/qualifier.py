"""An entrant's private table in a tournament's qualifier."""

from collections.abc import Iterable, Sequence
from typing import Self

from core.chat.commands.flows.private import PrivateTable
from core.chat.dispatch.call import Call
from core.chat.message import Block
from core.chat.text.catalogue import Fact
from core.chat.views import parts
from core.chat.views.qualifier import qualifier_prompts
from core.game.actions import Action
from core.game.rules import Rules
from core.house.model.place import TableRef
from core.house.model.tournament import Tournament
from core.house.tables.kinds import QUALIFIER
from core.house.tables.snapshot import Played, Snapshot


class QualifierTable(PrivateTable):
    kind = QUALIFIER
    address_parts = 1
    yields_to_seat = False

    def __init__(self, call: Call, tournament: Tournament) -> None:
        super().__init__(call)
        self._tournament = tournament
        self._qualifiers = call.house.qualifiers

    @classmethod
    async def at(cls, call: Call, *address: str) -> Self:
        return cls(call, await call.tournament(*address))

    @classmethod
    async def of_caller(cls, call: Call) -> Sequence[Self]:
        begun = await call.begun_tournaments()
        return [cls(call, each) for each in begun if each.is_qualifying(call.person)]

    def control(self, button: str) -> str:
        return f"{self.control_name(button)}:{self._tournament.id}"

    def title(self, table: Snapshot) -> str:
        return self.call.locale.text(
            "Qualifier · hand {number} of {hands}",
            number=parts.hand_number(table),
            hands=self._tournament.terms.hands,
        )

    def prompts(self, table: Snapshot) -> Iterable[Fact]:
        return qualifier_prompts(table, self._tournament, self.call.locale)

    def funds(self, table: Snapshot) -> float:
        spots = table.live_round.spots if table.live_round else ()
        staked = sum(spot.insurance + sum(hand.wager for hand in spot.hands) for spot in spots)
        return table.view.sitting.stacks[self.call.person] - staked

    @property
    def ref(self) -> TableRef:
        return self._tournament.qualifier_table(self.call.person)

    async def rules(self) -> Rules:
        return self._tournament.rules

    async def act(self, action: Action, stamp: str | None = None) -> Played:
        return await self._qualifiers.act(self.call.request, self._tournament, action)

    async def sit_down(self) -> Snapshot:
        return await self._qualifiers.sit_down(self.call.request, self._tournament)

    async def current(self) -> Snapshot:
        return await self.sit_down()

    async def open(self) -> None:
        table = await self.sit_down()
        await self.call.reply(await self.message(table))
        await self._qualifiers.note_run(self._tournament, self.call.person, table)

    async def serve_command(self, typed: str) -> None:
        if typed:
            await self.sit_down()
        await super().serve_command(typed)

    async def rewrite(self, table: Snapshot, remarks: Sequence[Block] = ()) -> None:
        try:
            await super().rewrite(table, remarks)
        finally:
            await self._qualifiers.note_run(self._tournament, self.call.person, table)
