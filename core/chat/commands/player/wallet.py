"""A player's own chips."""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Mention, Message, Text
from core.chat.text.amounts import parse_amount
from core.chat.text.catalogue import Phrase, Plural
from core.chat.text.declined import Declined
from core.chat.text.facts import chips
from core.chat.text.refusal_words import how_to_get_chips

routes = Routes()


@routes.command("balance", "Your free chips, and those on tables")
async def balance(call: Call) -> None:
    person, settings = await call.house.wallets.look_up(call.server, call.person)
    funds = person.funds(settings)
    holding = (
        Phrase("You have <b>{chips}</b>, and {staked} on tables.")
        if person.staked
        else Phrase("You have <b>{chips}</b>.")
    )
    facts = [holding.given(chips=chips(funds), staked=person.staked)]
    if funds < (await call.rules()).min_bet:
        facts.append(how_to_get_chips(person, settings, call.house.clock()))
    await call.reply(Message([Text(call.locale.lines(facts))]))


@routes.command("daily", "Claim your free chips")
async def daily(call: Call) -> None:
    paid, wallet = await call.house.wallets.claim_daily(call.request)
    await call.say(
        Plural(
            "Here is your daily <b>{n} chip</b>. You now have {wallet}.",
            "Here are your daily <b>{n} chips</b>. You now have {wallet}.",
            paid,
            wallet=wallet,
        )
    )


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
    await call.say(
        "You gave {person} {chips}. You now have {wallet}.",
        person=Mention(to),
        chips=chips(given),
        wallet=wallet,
    )
