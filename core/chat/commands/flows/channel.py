"""Playing at the channel's own table, which everyone sees."""

from contextlib import suppress
from functools import partial

from core.chat.commands.flows.advice import advice
from core.chat.commands.flows.bet_form import bet_placed, cut_words
from core.chat.commands.flows.cannot_post import (
    CannotShow,
    check_may_post,
    check_shown,
    show_privately,
)
from core.chat.commands.flows.flow import TableFlow
from core.chat.dispatch.call import Call
from core.chat.dispatch.newcomers import welcome_words
from core.chat.live import reposts
from core.chat.message import Message, Text
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.round_words import bet_words
from core.chat.text.terms import label_of
from core.chat.views.buttons import solo_button
from core.chat.views.free_chips import CANNOT_PAY, claim_button, ways_to_chips
from core.chat.views.next_steps import command_button, with_buttons
from core.chat.views.table import link_to
from core.game.actions import BreakSilence, Decision, Join, PlaceBet, Play, TakeHint, WithdrawBet
from core.game.bets import Amounts
from core.game.events import BetReturned, Seated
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
from core.game.seats import WAITING_SECONDS
from core.game.view import TableView
from core.house.model.refusals import RulesChanged
from core.house.store.errors import AlreadyDone, StoreUnavailable
from core.house.tables.snapshot import Played, Snapshot

_SEATED = Phrase("You have a seat. Choose a bet with the table's buttons.")
_ON_THE_LIST = Several(
    "The table is full. You are number {place} on its waiting list, for up to {n} minutes, "
    "and I will ping you when you have a seat.",
    WAITING_SECONDS // 60,
)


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
        notices = partial(_seat_notices, call, wanted_to_bet)
        played = await call.act(Join(call.person), may_repost=True, has_reply=notices)
        await check_shown(call)
        await _tell(call, played, notices(played), _SEATED)

    async def bet(
        self, amounts: Amounts | None, decision: Decision | None = None, stamp: str | None = None
    ) -> None:
        bet = PlaceBet(self.call.person, amounts, decision, self.call.interaction.id)
        await self.place(bet, stamp or None)

    async def place(self, bet: PlaceBet, stamp: str | None = None) -> None:
        """Place a bet. If the table cannot be shown, a bet that is not dealt yet is returned."""
        call = self.call
        check_may_post(call)
        notices = partial(_bet_notices, call)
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
        await _tell(call, played, notices(played), _bet_receipt(call.person, played))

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


def _seat_notices(call: Call, wanted_to_bet: bool, played: Played) -> list[Fact]:
    """Return what the table does not show about the seat that the caller asked for."""
    table, person, notices = played.table, call.person, _welcome(call, played)
    if person in (waiting := table.view.waiting_list):
        notices.append(_ON_THE_LIST.given(place=waiting.index(person) + 1))
    elif _is_short(call, played):
        notices.append(CANNOT_PAY.given(least=table.view.rules.min_bet))
    elif Seated(person) not in played.events:
        notices.append(Phrase("You already have a seat."))
    elif table.live_round:
        notices.append(Phrase("A round is under way. You have a seat for the next one."))
    elif notices:
        notices.append(_SEATED)
    if wanted_to_bet:
        notices.append(Phrase("Your bet was not placed, so no chips were taken."))
    return notices


def _bet_notices(call: Call, played: Played) -> list[Fact]:
    """Return what the table does not show about the bet that the caller placed."""
    placed, welcome = bet_placed(played, call.person), _welcome(call, played)
    notices = [*welcome, *cut_words(played, call.person)]
    if played.table.heat and any(isinstance(event, BetReturned) for event in played.events):
        notices.append(Phrase("Your new bet replaces the last, and is sealed until the deal."))
    if placed.missed_deal:
        late = Phrase("The cards were already out, so your bet ({bet}) is for the next round.")
        notices.append(late.given(bet=bet_words(placed.bet)))
    elif welcome:
        notices.append(_bet_receipt(call.person, played))
    return notices


def _is_short(call: Call, played: Played) -> bool:
    """True if the caller has a seat, but neither a stake there nor the chips for a bet."""
    table = played.table
    seat = next((seat for seat in table.view.seats if seat.player == call.person), None)
    if seat is None or seat.bet or table.heat or played.funds >= table.view.rules.min_bet:
        return False
    return not any(
        spot.player == call.person for spot in (table.view.round.spots if table.view.round else ())
    )


def _bet_receipt(person: str, played: Played) -> Phrase:
    if played.table.heat:
        return Phrase("Your bet is in, and is sealed until the deal.")
    return Phrase(
        "Your bet is in: {bet}. Play your hand with the table's buttons.",
        bet=bet_words(bet_placed(played, person).bet),
    )


def _welcome(call: Call, played: Played) -> list[Fact]:
    """Return a newcomer's welcome, with the chips that they came to the table with."""
    if not played.person.is_new or played.table.heat or call.newcomers.has_met(call.interaction):
        return []
    return [welcome_words(played.person.funds(played.config.settings))]


async def _tell(call: Call, played: Played, notices: list[Fact], receipt: Phrase) -> None:
    """Reply with the notices, and a link to the table if the caller may not see it.

    With no notices and the table in sight, there is no reply but the receipt.
    """
    table, locale, interaction = played.table, call.locale, call.interaction
    call.receipt = receipt
    call.may_welcome = False  # The notices have any welcome.
    if where := await _way_to_table(call, table):
        notices = [*(notices or [receipt]), where]
    if not notices:
        return
    round_ = table.live_round
    must_wait = call.person in table.view.waiting_list or (
        round_ and all(spot.player != call.person for spot in round_.spots)
    )
    buttons = [solo_button(locale)] if must_wait and table.settings.solo else []
    if _is_short(call, played):
        status = await call.house.dailies.status(call.server, call.person)
        notices, buttons = [*notices, *ways_to_chips(status)], claim_button(status, locale)
    if _welcome(call, played):
        call.newcomers.note_met(interaction)
        buttons.append(command_button(("help",), locale))
    line = locale.line([part for notice in notices for part in (" ", notice)][1:])
    await call.reply(with_buttons(Message([Text([line])]), buttons))


async def _way_to_table(call: Call, before: Snapshot) -> Phrase | None:
    """Return a link to a table that later messages have buried, or that is far from the click.

    A lobby is pinned, so whoever presses its button is seldom at the bottom of the channel.
    """
    clicked = call.interaction.message_id
    is_buried = reposts.is_buried(before, call.interaction)
    if before.is_shown_in(clicked) or not (is_buried or clicked):
        return None
    now = await call.table()
    if not (now and now.has_message) or now.is_shown_in(clicked):
        return None
    link = link_to(now, call.locale)
    if is_buried and not clicked and now.is_shown_in(before.posted.message_id):
        return Phrase("You will find {the_table} further up.", the_table=link)
    return Phrase("Here is {the_table}.", the_table=link) if clicked else None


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
