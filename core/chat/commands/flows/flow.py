"""What the chat can do at a table of any kind, and the buttons that every kind has."""

from abc import ABC, abstractmethod
from functools import partial
from typing import ClassVar, Self

from core.chat.commands.flows.bet_form import main_bet, open_bet_form, read_amounts
from core.chat.dispatch.call import Call
from core.chat.dispatch.overload import Priority
from core.chat.dispatch.routes import Handler, Route, Routes
from core.chat.message import Usage
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.views.buttons import MOVE_NAMES, decode_decision, decode_move, decode_stamped
from core.game.actions import Decision, Play
from core.game.bets import Amount, Amounts
from core.game.games import game_of
from core.game.refusals import DoubleClick
from core.game.rules import Rules
from core.house.tables.snapshot import Snapshot


class TableFlow(ABC):
    """One person's play at one table, for the length of one call."""

    kind: ClassVar[str]
    """The name of the table's kind in the house. The ids of the table's buttons start with it."""
    address_parts: ClassVar[int] = 0
    """How many parts of a button's id say which table of the kind is meant."""

    def __init__(self, call: Call) -> None:
        self.call = call

    @classmethod
    async def at(cls, call: Call, *address: str) -> Self:
        """Return the flow for the table that the `address` parts of a button's id name."""
        return cls(call)

    @classmethod
    def control_name(cls, button: str) -> str:
        """Return the route name for a button: "bet", "other", "form", "play" or "hint"."""
        return f"{cls.kind}-{button}"

    def control(self, button: str) -> str:
        """Return the part of that button's id that comes before the decision."""
        return self.control_name(button)

    @abstractmethod
    async def look(self) -> Snapshot | None: ...

    @abstractmethod
    async def rules(self) -> Rules:
        """Return the rules that a new bet would be played by."""

    @abstractmethod
    async def bet(
        self, amounts: Amounts | None, decision: Decision | None = None, stamp: str | None = None
    ) -> None:
        """Place a bet and show the table. A button passes its decision and `rules_stamp`."""

    @abstractmethod
    async def play(self, move: Play) -> None:
        """Make a move and show the table."""

    @abstractmethod
    async def hint(self, decision: Decision | None = None) -> None: ...

    async def rules_in_play(self) -> Rules:
        """Return the rules of the round in play or, with none, those of a new bet."""
        table = await self.look()
        return table.live_round.rules if table and table.live_round else await self.rules()

    async def open_bet_form(self, decision: str) -> None:
        await open_bet_form(self.call, f"{self.control('form')}:{decision}", await self.rules())

    async def play_word(self, word: str, insurance: Amount = "max") -> None:
        """Make the move that was typed.

        Another game's word is refused, since "buy" may mean chips and must not double a bet.
        """
        move = MOVE_NAMES[word]
        if word != move and word != game_of(await self.rules_in_play()).word_for(move):
            raise Declined(
                "This game has no move {typed}. {command} lists its moves.",
                typed=quoted(word),
                command=Usage("help"),
            )
        await self.play(Play(self.call.person, move, insurance=insurance))


def add_buttons(routes: Routes, flow: type[TableFlow]) -> None:
    """Register the routes for one kind of table's bet, move and hint buttons, and its bet form."""
    for button, route in _BUTTONS.items():
        routes.controls[flow.control_name(button)] = route._replace(
            handler=partial(_press, flow, route.handler),
            id_parts=flow.address_parts + route.id_parts,
        )


async def _press(flow: type[TableFlow], press: Handler, call: Call, *id_parts: str) -> None:
    address, rest = id_parts[: flow.address_parts], id_parts[flow.address_parts :]
    await press(await flow.at(call, *address), *rest)


async def _press_bet(table: TableFlow, decision: str, amount: str) -> None:
    await table.bet(main_bet(table.call, amount), *decode_stamped(decision))


async def _press_other(table: TableFlow, decision: str) -> None:
    await table.open_bet_form(decision)


async def _submit_form(table: TableFlow, decision: str) -> None:
    await table.bet(read_amounts(table.call), *decode_stamped(decision))


async def _press_move(table: TableFlow, decision: str, move: str) -> None:
    call = table.call
    action = Play(call.person, decode_move(move), decode_decision(decision))
    action.pressed_at = call.interaction.pressed_at
    try:
        await table.play(action)
    except DoubleClick as second:
        if second.after is not action.move:
            raise


async def _press_hint(table: TableFlow, decision: str) -> None:
    await table.hint(decode_decision(decision))


_BUTTONS = {
    "bet": Route(_press_bet, id_parts=2, locks_first=True, priority=Priority.BET),
    "other": Route(_press_other, id_parts=1, priority=Priority.BET),
    "form": Route(_submit_form, id_parts=1, priority=Priority.BET),
    "play": Route(_press_move, id_parts=2, locks_first=True, priority=Priority.MOVE),
    "hint": Route(_press_hint, id_parts=1),
}
"""Each button's route, for a handler that takes the table, and an id from the decision on."""
