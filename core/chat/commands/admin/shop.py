"""The commands that put a title up for sale, and take one off."""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text, Usage
from core.chat.rules.number_options import days_option, number_option
from core.chat.rules.roles import read_role
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.role_words import bought_and_won_words
from core.chat.text.shop_words import terms_words, title_name
from core.chat.text.typed_titles import find_title, read_new_title
from core.house.chips.credit import WALLET_CAP
from core.house.model.refusals import ShopDamaged
from core.house.model.shop import Listing

routes = Routes(is_admin=True)

_LONGEST_RENTAL_DAYS = 365


@routes.command(
    "shop add",
    "Put a title up for sale",
    Option("name", "What its owners wear beside their names", required=True, kind="text"),
    Option("price", "In chips, such as 5k", required=True, is_named=True),
    Option(
        "days",
        "How long a purchase lasts; leave it out to sell it for good",
        is_named=True,
        is_unit=True,
    ),
    Option("role", "A role that comes with the title", is_named=True),
)
async def add(call: Call) -> None:
    typed = call.values["name"]
    if ("@" in typed or "<" in typed) and call.interaction.mentions(typed):
        raise Declined(
            "A title's name is plain text, with no mention. Type it as in {command}.",
            command=Usage("shop add VIP price 5k", admin=True),
        )
    title_id, name = read_new_title(typed)
    price = number_option(call, "price", 1, WALLET_CAP, default=0)
    days = days_option(call, "days", _LONGEST_RENTAL_DAYS)
    role = await read_role(call, call.values["role"]) if "role" in call.values else ""
    listing = Listing(title_id, name, price, days, role)
    await call.house.shops.add(call.request, listing)
    listed = Phrase(
        "<b>{title}</b> is now in {command}, at {terms}.",
        title=title_name(listing),
        command=Usage("shop"),
        terms=terms_words(listing),
    )
    is_won_too = role and role == (await call.config()).settings.champion_role
    lines = [listed, bought_and_won_words(role)] if is_won_too else [listed]
    await call.reply(Message([Text(call.locale.lines(lines))]))


@routes.command(
    "shop remove",
    "Stop selling a title. Its owners keep it",
    Option("name", "Which title", required=True, kind="text"),
    for_members=Phrase("{command} takes your own title off.", command=Usage("shop wear none")),
)
async def remove(call: Call) -> None:
    front = await call.house.shops.storefront(call.server, call.person)
    if front.is_shop_damaged:
        raise ShopDamaged
    listing = find_title(call.values["name"], front.listings, call.locale, call.public_locale)
    await call.house.shops.remove(call.request, listing)
    await call.say(
        "<b>{title}</b> is no longer for sale. Its owners keep it, and rentals run to their end.",
        title=title_name(listing),
    )
