"""A player's own chips."""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Bold, Line, Mention, Message, Text
from core.chat.text.amounts import parse_amount
from core.chat.text.phrases import Declined, chips
from core.chat.text.refusal_words import how_to_get_chips

routes = Routes()


@routes.command("balance", "Your free chips, and those on tables")
async def balance(call: Call) -> None:
    person, settings = await call.house.wallets.look_up(call.server, call.person)
    funds = person.funds(settings)
    on_tables = f", and {person.staked:,} on tables" if person.staked else ""
    lines: list[Line] = [["You have ", Bold(chips(funds)), f"{on_tables}."]]
    if funds < (await call.rules()).min_bet:
        lines.append(how_to_get_chips(person, settings, call.house.clock()))
    await call.reply(Message([Text(lines)]))


@routes.command("daily", "Claim your free chips")
async def daily(call: Call) -> None:
    paid, wallet = await call.house.wallets.claim_daily(call.request)
    await call.say("Here are your daily ", Bold(chips(paid)), f". You now have {wallet:,}.")


@routes.command(
    "give",
    "Give some of your free chips to someone",
    Option("person", "Who gets them", required=True, kind="person"),
    Option("amount", "Such as 100, 1k, 10%, half or all", required=True),
)
async def give(call: Call) -> None:
    to, amount = call.named_person(), parse_amount(call.values["amount"])
    if not await call.interaction.is_person(to):
        raise Declined("Only people can be given chips, not bots.")
    given, wallet = await call.house.wallets.give(call.request, to, amount)
    await call.say("You gave ", Mention(to), f" {chips(given)}. You now have {wallet:,}.")
