"""The commands that claim the daily and the bailout."""

from core.chat.commands.flows.solo import SoloTable
from core.chat.commands.flows.starting import way_to_play
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text
from core.chat.text.catalogue import Phrase
from core.chat.views.free_chips import bailout_paid, daily_paid
from core.house.chips.dailies import FreeChipsStatus

routes = Routes()


@routes.command("daily", "Claim your free chips")
@routes.control("daily")
async def daily(call: Call) -> None:
    call.may_invite = True
    paid, after = await call.house.dailies.claim(call.request)
    await _tell(call, daily_paid(paid, after), after)


@routes.command("bailout", "If you are broke, get back in the game")
@routes.control("bailout")
async def bailout(call: Call) -> None:
    paid, after = await call.house.dailies.bail_out(call.request)
    await _tell(call, bailout_paid(paid, after), after)


@routes.control("solo-daily")
async def daily_at_solo_table(call: Call) -> None:
    paid, after = await call.house.dailies.claim(call.request)
    await _tell_at_solo_table(call, daily_paid(paid, after), after)


@routes.control("solo-bailout")
async def bailout_at_solo_table(call: Call) -> None:
    paid, after = await call.house.dailies.bail_out(call.request)
    await _tell_at_solo_table(call, bailout_paid(paid, after), after)


async def _tell(call: Call, lines: list[Phrase], after: FreeChipsStatus) -> None:
    play = await way_to_play(call, after)
    await call.reply(Message([Text(call.locale.lines(lines))], controls=[[play]] if play else []))


async def _tell_at_solo_table(call: Call, lines: list[Phrase], after: FreeChipsStatus) -> None:
    """Redraw the solo table with the bets that the person can now pay, unless it has closed."""
    solo = SoloTable(call)
    if (table := await solo.look()) and not table.view.is_closed:
        await solo.rewrite(table._replace(balances={}), solo.remarks(lines))
    else:
        await _tell(call, lines, after)
