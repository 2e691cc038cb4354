"""The shop: looking at its titles, buying one and wearing one."""

from core.chat.command import Option
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import PREVIOUS_NEXT, page_of
from core.chat.dispatch.routes import Routes
from core.chat.message import Message
from core.chat.text.catalogue import Phrase, Term
from core.chat.text.declined import Declined
from core.chat.text.earned_words import EARNED
from core.chat.text.typed_titles import find_title, means_none
from core.chat.views.shop import (
    EARNED_PAGE,
    earned_message,
    offer_words,
    receipt_message,
    shop_message,
    worn_words,
)
from core.house.model.refusals import NotHeld, ShopDamaged
from core.house.model.shop import Listing, WornTitle

routes = Routes()


@routes.command(
    "shop",
    "Buy a title, and wear it beside your name",
    Option("buy", "A title to buy; leave it out to see the shop", kind="text", is_named=True),
    Option("wear", "A title of yours to wear, or none", kind="text", is_named=True),
)
async def shop(call: Call) -> None:
    """Serve `shop`, `shop buy` and `shop wear`. On Discord a group could not be run by itself."""
    if typed := call.values.get("buy"):
        await ask_to_buy(call, await _title_id(call, typed))
        return
    if typed := call.values.get("wear"):
        is_none = means_none(typed, call.locale)
        title_id = None if is_none else await _title_id(call, typed, to_wear=True)
        await call.say(worn_words(await _put_on(call, title_id)))
    else:
        await call.reply(await _page(call, "1"))
    await call.house.roles.look_again(call.server, call.person)


@routes.control("shop-page")
async def turn_page(call: Call, page: str) -> None:
    await call.rewrite(await _page(call, page))


@routes.control("offer")
async def ask_to_buy(call: Call, title_id: str) -> None:
    if title_id in EARNED:
        name, feat = EARNED[title_id]
        raise Declined(
            "<b>{title}</b> cannot be bought, only earned. {feat}", title=name, feat=feat
        )
    offer = await call.house.purchases.offer(call.server, call.person, title_id)
    question = Phrase("Extend this title?") if offer.extends else Phrase("Buy this title?")
    label = Term("shop", "Pay {price}", price=offer.listing.price)
    control = f"purchase:{title_id}:{offer.stamp}"
    await confirming.ask(call, question, list(offer_words(offer)), control, label, style="primary")


@routes.control("purchase", costly=True)
async def buy(call: Call, title_id: str, stamp: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    listing = await call.house.purchases.buy(call.request, title_id, stamp)
    after = await call.house.shops.storefront(call.server, call.person)
    await call.rewrite(receipt_message(listing, after, call.locale))


@routes.control("wear")
async def wear(call: Call, title_id: str, page: str) -> None:
    """Put a title on or, with no id, take one off. A button outside the shop has no page."""
    worn = await _put_on(call, title_id or None)
    await call.rewrite(await _page(call, page) if page else call.locale.say(worn_words(worn)))


@routes.control("wear-earned")
async def wear_earned(call: Call, title_id: str) -> None:
    """Put on a title from its news. That message stays, since it may hold other news."""
    await call.say(worn_words(await _put_on(call, title_id)))


async def _put_on(call: Call, title_id: str | None) -> WornTitle | None:
    try:
        return await call.house.wearing.wear(call.request, title_id)
    except NotHeld:
        if title_id is None or title_id not in EARNED:
            raise
        name, feat = EARNED[title_id]
        raise Declined(
            "You have not earned <b>{title}</b> yet. {feat}", title=name, feat=feat
        ) from None


async def _page(call: Call, page: str) -> Message:
    front, locale = await call.house.shops.storefront(call.server, call.person), call.locale
    if page == EARNED_PAGE:
        return earned_message(front, locale)
    shown, pages = page_of(front.titles, page, "shop-page", locale, PREVIOUS_NEXT)
    return shop_message(front, shown, page, pages, locale)


async def _title_id(call: Call, typed: str, *, to_wear: bool = False) -> str:
    """Return the id of the title that a person names. A listing may have an earned title's name."""
    front = await call.house.shops.storefront(call.server, call.person)
    titles: list[Listing | WornTitle] = [*front.titles, *map(WornTitle, EARNED)]
    if to_wear:
        titles.sort(key=lambda each: front.wearable(each.id) is None)
    try:
        return find_title(typed, titles, call.locale, call.public_locale).id
    except Declined:
        if front.is_shop_damaged and not front.titles:
            raise ShopDamaged from None
        raise
