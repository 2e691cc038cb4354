"""The answer to a refusal: why, and what the person can do instead."""

from contextlib import suppress

from core.chat.commands.flows.cannot_post import CannotShow
from core.chat.commands.flows.starting import way_to_play
from core.chat.dispatch.call import Call
from core.chat.message import Button, Message, Text
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.refusal_words import explain
from core.chat.views.buttons import solo_button
from core.chat.views.free_chips import claim_button, ways_to_chips
from core.chat.views.next_steps import with_buttons
from core.game.refusals import NotInHeat, Refusal, ShortOfChips, WaitingListFull
from core.house.model.refusals import DailyComesFirst, DailyTooSoon, WrongChannel
from core.house.store.errors import StoreUnavailable


async def answer_refusal(call: Call, refusal: Refusal) -> None:
    field = refusal.field if isinstance(refusal, Declined) else None
    advice: list[Phrase] = []
    buttons: list[Button] = []
    with suppress(StoreUnavailable):
        advice, buttons = await _alternatives(call, refusal)
    # A form's error can have no button, and these two refusals say what a welcome would.
    if field or isinstance(refusal, WrongChannel | ShortOfChips):
        call.may_welcome = False
    why = Message([Text(call.locale.lines([explain(refusal), *advice]))])
    await call.refuse(with_buttons(why, buttons), field)


async def _alternatives(call: Call, refusal: Refusal) -> tuple[list[Phrase], list[Button]]:
    locale = call.locale
    if type(refusal) in (ShortOfChips, DailyTooSoon, DailyComesFirst):
        status = await call.house.dailies.status(call.server, call.person)
        advice, buttons = ways_to_chips(status), claim_button(status, locale)
        if isinstance(refusal, ShortOfChips):
            return advice, buttons
        if not buttons and (play := await way_to_play(call, status)):
            buttons = [play]
        return advice[1:], buttons  # The refusal itself tells of the daily.
    if isinstance(refusal, WaitingListFull | NotInHeat | CannotShow):
        return [], [solo_button(locale)] if (await call.config()).settings.solo else []
    return [], []
