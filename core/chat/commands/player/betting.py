"""Taking a seat and placing a bet."""

from collections.abc import Mapping
from itertools import pairwise

from core.chat.command import Option
from core.chat.commands.flows.bet_form import (
    AMOUNTS,
    SIDE_OPTIONS,
    read_amounts,
)
from core.chat.commands.flows.channel import ChannelTable
from core.chat.commands.flows.flow import add_buttons
from core.chat.commands.flows.typed import place_typed_bet
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import IN_DOUBT, key
from core.chat.dispatch.overload import Priority
from core.chat.dispatch.routes import Routes
from core.chat.message import Usage
from core.chat.text.amounts import parse_amount, read_number
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import chips, quoted
from core.game.actions import WithdrawBet
from core.game.bets import Amounts
from core.game.events import BetReturned
from core.game.side_bets import SideBet

routes = Routes()

add_buttons(routes, ChannelTable)


@routes.command(
    "join", "Take a seat, with a bet if you like", Option("bet", AMOUNTS), priority=Priority.BET
)
@routes.control("join", priority=Priority.BET)
async def join(call: Call) -> None:
    if "bet" in call.values:
        await ChannelTable(call).bet(Amounts(parse_amount(call.values["bet"], call.locale)))
    else:
        call.may_invite = True
        await ChannelTable(call).take_seat()


@routes.command(
    "bet",
    "Bet on the next hand",
    Option("amount", f"{AMOUNTS}; or same, or cancel", required=True),
    Option(SIDE_OPTIONS[SideBet.PAIRS], "A side bet that your first two cards are a pair"),
    Option(SIDE_OPTIONS[SideBet.TWENTY_ONE_PLUS_THREE], "A side bet on a three-card poker hand"),
    priority=Priority.BET,
)
async def bet(call: Call) -> None:
    match key(call.values["amount"]):
        case "cancel" | "same" as word if len(call.values) > 1:
            raise Declined(
                "{command} takes no side bets. Type all the amounts.", command=Usage(f"bet {word}")
            )
        case "cancel":
            played = await call.act(WithdrawBet(call.person))
            returned = [e.bet for e in played.events if isinstance(e, BetReturned)]
            back = Phrase("Your bet is withdrawn: {chips} back.", chips=chips(returned[-1].total))
            await call.say(Phrase("Your sealed bet is withdrawn.") if played.table.heat else back)
        case "same":
            await place_typed_bet(call, None)
        case _:
            amounts = read_amounts(call)
            if IN_DOUBT in call.values:
                await _check_one_meaning(call)
            await place_typed_bet(call, amounts)


async def _check_one_meaning(call: Call) -> None:
    """Refuse a typed "10 500", a bet and a side bet, if the table would also take 10,500."""
    rules, values = await call.table_rules(), call.values
    for first, second in pairwise(["amount", *SIDE_OPTIONS.values()]):
        if first in values and second in values[IN_DOUBT].split():
            typed = f"{values[first]} {values[second]}"
            number, least = read_number(typed) or 0, rules.min_bet if first == "amount" else 1
            if least <= number <= rules.max_bet:
                # A no-break space would look like the very space that was typed.
                as_one = "".join(call.locale.text(number).split())
                raise Declined(
                    "{typed} could be one amount or two. For one, type {one}. For two, type {two}.",
                    typed=quoted(typed),
                    one=_spelled_out({**values, first: as_one, second: ""}),
                    two=_spelled_out(values),
                )


def _spelled_out(values: Mapping[str, str]) -> Usage:
    sides = [f"{side} {values[name]}" for side, name in SIDE_OPTIONS.items() if values.get(name)]
    return Usage(" ".join(["bet", values["amount"], *sides]))
