"""Playing at the channel's own table, which everyone sees."""

from contextlib import suppress
from functools import partial

from core.chat.commands.flows.advice import advice
from core.chat.commands.flows.cannot_post import (
    CannotShow,
    check_may_post,
    check_shown,
    show_privately,
)
from core.chat.commands.flows.flow import TableFlow
from core.chat.commands.flows.notices import (
    SEATED,
    bet_notices,
    bet_receipt,
    seat_notices,
    tell_notices,
)
from core.chat.dispatch.call import Call
from core.chat.message import Message
from core.chat.text.catalogue import Phrase
from core.chat.text.terms import label_of
from core.game.actions import BreakSilence, Decision, Join, PlaceBet, Play, TakeHint, WithdrawBet
from core.game.bets import Amounts
from core.game.refusals import (
    AlreadyDealt,
    NoBet,
    NoLastBet,
    OutsideLimits,
    Refusal,
    ShortOfChips,
    TableFull,
)
from core.game.rules import Rules
from core.game.view import TableView
from core.house.model.refusals import RulesChanged
from core.house.store.errors import AlreadyDone, StoreUnavailable
from core.house.tables.snapshot import Snapshot


class ChannelTable(TableFlow):
    kind = ""

    @classmethod
    def control_name(cls, button: str) -> str:
        return "bet-form" if button == "form" else button

    async def look(self) -> Snapshot | None:
        return await self.call.table()

    async def rules(self) -> Rules:
        return await self.call.table_rules()

    async def take_seat(self, *, wanted_to_bet: bool = False) -> None:
        """Take a seat or a place on the waiting list, and say what the table does not show."""
        call = self.call
        check_may_post(call)
        notices = partial(seat_notices, call, wanted_to_bet)
        played = await call.act(Join(call.person), may_repost=True, has_reply=notices)
        await check_shown(call)
        await tell_notices(call, played, notices(played), SEATED)

    async def bet(
        self, amounts: Amounts | None, decision: Decision | None = None, stamp: str | None = None
    ) -> None:
        bet = PlaceBet(self.call.person, amounts, decision, self.call.interaction.id)
        await self.place(bet, stamp or None)

    async def place(self, bet: PlaceBet, stamp: str | None = None) -> None:
        """Place a bet. If the table cannot be shown, a bet that is not dealt yet is returned."""
        call = self.call
        check_may_post(call)
        notices = partial(bet_notices, call)
        try:
            played = await call.act(bet, shown_rules=stamp, may_repost=True, has_reply=notices)
        except TableFull:
            await self.take_seat(wanted_to_bet=True)
            return
        except RulesChanged:
            await call.house.tables.act_if_possible(call.ref, None)
            await _break_silence(call)
            raise
        except (NoLastBet, OutsideLimits, ShortOfChips):
            await _break_silence(call)
            raise
        if failure := await call.failure_to_show():
            if not played.has_dealt and await _take_back(call, played.table.view):
                raise CannotShow(call, failure)
            await show_privately(call, failure)
        await tell_notices(call, played, notices(played), bet_receipt(call.person, played))

    async def open_bet_form(self, decision: str) -> None:
        await super().open_bet_form(decision)
        await _break_silence(self.call)

    async def play(self, move: Play) -> None:
        played = await self.call.act(move)
        self.call.receipt = Phrase(
            "Your move was <b>{move}</b>. The table shows what came of it.",
            move=label_of(move.move, (played.table.round_on_show or played.table.view).rules),
        )
        if failure := await self.call.failure_to_show():
            await show_privately(self.call, failure)

    async def hint(self, decision: Decision | None = None) -> None:
        call = self.call
        call.interaction.expect_reply()
        played = await call.house.tables.act(call.request, TakeHint(call.person, decision))
        await call.reply(Message(await advice(call, played), call.locale.text("Hint")))


async def _break_silence(call: Call) -> None:
    """Mark the person as present, so that the table waits for the bet that they are trying."""
    with suppress(AlreadyDone, Refusal, StoreUnavailable):
        await call.act_as_step(BreakSilence(call.person), "heard")


async def _take_back(call: Call, before: TableView) -> bool:
    """Withdraw the bet just placed. Return True if it is back in the wallet, undealt."""
    try:
        await call.act_as_step(WithdrawBet(call.person), "unseen")
    except AlreadyDealt:
        return False
    except NoBet:  # The table has closed and returned it, or its round is over already.
        table = await call.table()
        return table is None or _rounds_dealt(table.view) == _rounds_dealt(before)
    return True


def _rounds_dealt(view: TableView) -> int:
    return view.round_number - (view.round is None)
