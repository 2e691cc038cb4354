"""Looking at a wallet, and giving from one's own."""

from core.chat.command import Option
from core.chat.commands.flows.starting import way_to_play
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Mention, Message, Text
from core.chat.text.amounts import parse_amount
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import chips
from core.chat.views.free_chips import claim_button, ways_to_chips
from core.chat.views.next_steps import command_button, with_buttons

routes = Routes()

_HOLDINGS = {  # By whether they are the asker's own, and whether any are staked.
    (True, True): Phrase("You have <b>{chips}</b>, and {staked} on tables."),
    (True, False): Phrase("You have <b>{chips}</b>."),
    (False, True): Phrase("{person} has <b>{chips}</b>, and {staked} on tables."),
    (False, False): Phrase("{person} has <b>{chips}</b>."),
}


@routes.command(
    "balance",
    "Your free chips, and those on tables",
    Option("person", "Whose, if not your own", kind="person"),
)
async def balance(call: Call) -> None:
    whose, locale = call.named_person(), call.locale
    status = await call.house.dailies.status(call.server, whose)
    person, is_own = status.person, whose == call.person
    if person.wallet is None and not is_own:
        raise Declined("{person} has no wallet here yet.", person=Mention(whose))
    holding = _HOLDINGS[is_own, bool(person.staked)]
    holding = holding.given(person=Mention(whose), chips=chips(status.funds), staked=person.staked)
    if not is_own:
        await call.say(holding)
        return
    call.newcomers.note_met(call.interaction)
    is_short = status.funds < status.config.rules_at(call.place).min_bet
    told = Text(locale.lines([holding, *(ways_to_chips(status) if is_short else [])]))
    buttons = [play] if person.is_new and (play := await way_to_play(call, status)) else []
    buttons += claim_button(status, locale)
    front = await call.house.shops.storefront_for(call.server, person, status.config.settings)
    if front.can_afford_a_new_title:
        buttons.append(command_button(("shop",), locale))
    await call.reply(with_buttons(Message([told]), buttons))


@routes.command(
    "give",
    "Give some of your free chips to someone",
    Option("person", "Who gets them", required=True, kind="person"),
    Option("amount", "Such as 100, 1k, 10%, half or all", required=True),
)
async def give(call: Call) -> None:
    to, amount = call.named_person(), parse_amount(call.values["amount"], call.locale)
    if not await call.interaction.is_person(to):
        raise Declined("Only people can be given chips, not bots.")
    given, wallet = await call.house.wallets.give(call.request, to, amount)
    await call.say(
        "You gave {person} {chips}. You now have {wallet}.",
        person=Mention(to),
        chips=chips(given),
        wallet=wallet,
    )
