"""Playing at a private table, which is shown only in the answers to its player's interactions.

Nothing refreshes a private message. So a click on an outdated button is answered with the table as
it is, and a player whose answer was lost can ask again.
"""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from core.chat.commands.flows.advice import advice
from core.chat.commands.flows.bet_form import cut_words, main_bet
from core.chat.commands.flows.flow import TableFlow
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import key
from core.chat.message import Block, Message, Text
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.refusal_words import explain
from core.chat.views.buttons import MOVE_NAMES, private_buttons
from core.chat.views.private import private_message
from core.game.actions import Action, Decision, Join, PlaceBet, Play, TakeHint
from core.game.bets import Amounts
from core.game.refusals import AlreadyDealt, Refusal, StaleDecision
from core.game.rules import Rules
from core.house.model.person import personal_table
from core.house.model.place import TableRef
from core.house.model.refusals import RulesChanged
from core.house.tables.kinds import KINDS, personal_tables
from core.house.tables.snapshot import Played, Snapshot

PRIVATE_TABLES: list[type["PrivateTable"]] = []
"""Every subclass of `PrivateTable`, so that a typed move can find a hand at any of them."""


class PrivateTable(TableFlow):
    """The flow of a person's own table of some kind. A subclass supplies the words."""

    yields_to_seat: ClassVar[bool] = True
    """True if the typed moves of someone who is seated in the channel are never for this table."""

    def __init_subclass__(cls) -> None:
        PRIVATE_TABLES.append(cls)

    @classmethod
    async def of_caller(cls, call: Call) -> Sequence[Self]:
        """Return the tables of this kind at which the caller may be playing."""
        return [cls(call)]

    @abstractmethod
    def title(self, table: Snapshot) -> str: ...

    @abstractmethod
    def prompts(self, table: Snapshot) -> Iterable[Fact]:
        """Return the lines that say what the table is waiting for."""

    @property
    def ref(self) -> TableRef:
        return personal_table(self.call.server, self.kind, self.call.person)

    async def look(self) -> Snapshot | None:
        return await self.call.house.tables.look_unless_damaged(self.ref)

    async def has_hand(self) -> bool:
        table = await self.look()
        return bool(table and table.live_round)

    async def rules(self) -> Rules:
        call = self.call
        status = await call.house.dailies.status(call.server, call.person)
        return KINDS[self.kind].rules_at(status.config, call.place, status.person.profile)

    async def act(self, action: Action, stamp: str | None = None) -> Played:
        """Take an action in the house. `stamp` is the `rules_stamp` of a bet's button."""
        request = self.call.request.at(self.ref)._replace(shown_rules=stamp)
        return await self.call.house.tables.act(request, action)

    async def sit_down(self) -> Snapshot:
        """Open the table if need be, and bring it up to date with its rules."""
        return self.call.note_result(await self.act(Join(self.call.person))).table

    async def current(self) -> Snapshot:
        """Return the table to show after an outdated click, and reopen it if it has closed."""
        if (table := await self.look()) and not table.view.is_closed:
            return table
        return await self.sit_down()

    def funds(self, table: Snapshot) -> float:
        """Return the chips that the player can stake, or infinity if the table does not tell."""
        return math.inf

    async def message(self, table: Snapshot, remarks: Sequence[Block] = ()) -> Message:
        locale = self.call.locale
        buttons = private_buttons(table, self.control, self.funds(table), locale)
        return private_message(
            table, self.title(table), self.prompts(table), remarks, buttons, locale
        )

    async def rewrite(self, table: Snapshot, remarks: Sequence[Block] = ()) -> None:
        """Show the table in place of the message that was clicked."""
        await self.call.rewrite(await self.message(table, remarks))

    async def open(self) -> None:
        """Show the table in a new private message."""
        await self.call.reply(await self.message(await self.sit_down()))

    async def serve_command(self, typed: str) -> None:
        """Serve the kind's own command: alone, with a move, or with a bet."""
        if not typed:
            await self.open()
        elif key(typed) in MOVE_NAMES:
            await self.play_word(key(typed))
        else:
            await self.bet(main_bet(self.call, typed))

    async def bet(
        self, amounts: Amounts | None, decision: Decision | None = None, stamp: str | None = None
    ) -> None:
        call = self.call
        bet = PlaceBet(call.person, amounts, decision, call.interaction.id)
        if played := await self._act_unless_outdated(bet, stamp):
            await self.rewrite(played.table, self.remarks(cut_words(played, call.person)))

    async def play(self, move: Play) -> None:
        if played := await self._act_unless_outdated(move):
            await self.rewrite(played.table)

    async def hint(self, decision: Decision | None = None) -> None:
        if played := await self._act_unless_outdated(TakeHint(self.call.person, decision)):
            await self.rewrite(played.table, await advice(self.call, played))

    def remarks(self, phrases: Sequence[Phrase]) -> list[Block]:
        return [Text(self.call.locale.lines(phrases))] if phrases else []

    async def _act_unless_outdated(self, action: Action, stamp: str | None = None) -> Played | None:
        """Take the action. If the table has moved on, show the table instead and return None."""
        call = self.call
        try:
            return call.note_result(await self.act(action, stamp))
        except (RulesChanged, StaleDecision, AlreadyDealt) as refusal:
            await call.locales.look_up(call.server)
            table = await (self.sit_down() if isinstance(refusal, RulesChanged) else self.current())
            await self.rewrite(table, self.remarks([_outdated_words(refusal)]))
            return None


def own_tables(call: Call) -> list[PrivateTable]:
    """Return the flow for the caller's personal table of each kind, such as solo."""
    kinds = {ref.kind for ref in personal_tables(call.server, call.person)}
    return [flow(call) for flow in PRIVATE_TABLES if flow.kind in kinds]


async def own_table_with_hand(call: Call) -> PrivateTable | None:
    """Return a personal table at which the caller has a hand in play, if there is one."""
    for table in own_tables(call):
        if await table.has_hand():
            return table
    return None


def _outdated_words(refusal: Refusal) -> Phrase:
    if isinstance(refusal, StaleDecision):
        return Phrase("That button was for an earlier moment. This is where things stand.")
    if isinstance(refusal, AlreadyDealt):
        return Phrase("Finish this hand first. No new bet was placed.")
    return explain(refusal)
