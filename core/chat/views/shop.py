"""The shop as one person sees it, and what the person is asked and told about a purchase."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.chat.message import Block, Bold, Button, Line, Mention, Message, Moment, Note, Rows, Text
from core.chat.text.catalogue import Fact, Phrase, Term
from core.chat.text.earned_words import EARNED
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.text.shop_words import SHOP_DAMAGED, terms_words, title_name
from core.chat.views.buttons import in_fives
from core.house.chips.purchases import Offer
from core.house.model.earned import EarnedTitle
from core.house.model.shop import Listing, WornTitle
from core.house.titles.shops import Storefront

EARNED_PAGE = "earned"
"""Stands in a button's id, in place of a page's number, for the page of the earned titles."""

_TO_EARN = Phrase("Titles to earn")
_WHERE_SHOWN = Phrase(
    "The title that you wear is beside your name at tables, on boards and in stats."
)
_TITLES_DAMAGED = Phrase(
    "The record of your titles is damaged. A purchase starts a new record, without those titles."
)


def shop_message(
    front: Storefront, shown: Sequence[Listing], page: str, pages: list[Button], locale: Locale
) -> Message:
    """Return one page of the shop. Ten titles, with two buttons each, leave a row for `pages`."""
    rows = [_row(front, each, locale) for each in shown]
    funds = Phrase("You have <b>{chips}</b>.", chips=chips(front.funds))
    blocks: list[Block] = [
        Rows(rows) if rows else Text([locale.line("Nothing is for sale here.")]),
        Text(locale.lines([*_damage_words(front), funds, _earned_count(front)])),
        Note([locale.line(_WHERE_SHOWN)]),
    ]
    buttons = [button for each in shown for button in _buttons(front, each, page, locale)]
    ways = [*pages, Button(f"shop-page:{EARNED_PAGE}", locale.text(_TO_EARN))]
    return Message(blocks, locale.text("Shop"), controls=[*in_fives(buttons), ways])


def earned_message(front: Storefront, locale: Locale) -> Message:
    """Return the shop's page of the titles that are earned, with how to earn each."""
    blocks: list[Block] = [
        Text(locale.lines([_earned_line(front, each) for each in EarnedTitle])),
        Text([locale.line(_earned_count(front))]),
        Note([locale.line(_WHERE_SHOWN)]),
    ]
    buttons = [_wear_or_take_off(front, WornTitle(it), EARNED_PAGE, locale) for it in front.earned]
    back = Button("shop-page:1", locale.text("Titles for sale"))
    return Message(blocks, locale.text(_TO_EARN), controls=[*in_fives(buttons), [back]])


def offer_words(offer: Offer) -> Iterator[Phrase]:
    listing, front = offer.listing, offer.front
    yield Phrase(
        "<b>{title}</b> costs {terms}.", title=title_name(listing), terms=terms_words(listing)
    )
    yield from _damage_words(front)
    if front.holding_of(listing.id) and not offer.extends:
        yield Phrase("You hold the title already, so this adds only the role.")
    if offer.until:
        yield Phrase("It would end {when}, and does not renew itself.", when=Moment(offer.until))
    else:
        yield Phrase("It would be yours for good.")
    yield Phrase("You would have {chips} left.", chips=chips(front.funds - listing.price))


def receipt_message(listing: Listing, after: Storefront, locale: Locale) -> Message:
    """Return the answer to a purchase. If that has been undone, the buyer's news tells why."""
    name = title_name(listing)
    if (holding := after.holding_of(listing.id, listing.role)) is None:
        return locale.say("The purchase of <b>{title}</b> did not go through.", title=name)
    lines = [
        Phrase("<b>{title}</b> is yours, and ends {when}.", title=name, when=Moment(holding.until))
        if holding.until
        else Phrase("<b>{title}</b> is yours for good.", title=name)
    ]
    if holding.refundable:
        owed = Phrase("The role {role} is on its way. If I cannot give it, your chips come back.")
        lines.append(owed.given(role=Mention(listing.role, "role")))
    if is_worn := after.worn_id == listing.id:
        lines.append(worn_words(holding.as_worn))
    lines.append(Phrase("You now have <b>{chips}</b>.", chips=chips(after.funds)))
    controls = [] if is_worn else [[_wear_button(listing, "", locale)]]
    return Message([Text(locale.lines(lines))], controls=controls)


def worn_words(worn: WornTitle | None) -> Phrase:
    if worn is None:
        return Phrase("You now wear no title.")
    return Phrase("You now wear <b>{title}</b> beside your name.", title=title_name(worn))


def wear_earned_buttons(titles: Sequence[EarnedTitle], locale: Locale) -> list[Button]:
    """Return the buttons under the news of titles."""
    return [
        replace(_wear_button(WornTitle(each), "", locale), id=f"wear-earned:{each}")
        for each in titles
    ]


def _wear_button(title: Listing | WornTitle, page: str, locale: Locale) -> Button:
    return Button(f"wear:{title.id}:{page}", locale.text("Wear {title}", title=title_name(title)))


def _earned_count(front: Storefront) -> Phrase:
    return Phrase(
        "You have earned {earned} of the {all} titles that cannot be bought.",
        earned=len(front.earned),
        all=len(EarnedTitle),
    )


def _earned_line(front: Storefront, title: EarnedTitle) -> Fact:
    name, feat = EARNED[title]
    if title not in front.earned:
        return Phrase("<b>{title}</b>: {feat}", title=name, feat=feat)
    held = _held_words(front, title)
    return ["🏅 ", Phrase("<b>{title}</b> ({held}): {feat}", title=name, held=held, feat=feat)]


def _held_words(front: Storefront, title_id: str) -> Phrase:
    return Term("title", "you wear it") if front.worn_id == title_id else Term("title", "yours")


def _damage_words(front: Storefront) -> Iterator[Phrase]:
    if front.is_shop_damaged:
        yield SHOP_DAMAGED
    if front.are_belongings_damaged:
        yield _TITLES_DAMAGED


def _row(front: Storefront, title: Listing, locale: Locale) -> list[Line]:
    notes: list[Fact] = [terms_words(title)] if _is_on_offer(front, title) else []
    if holding := front.holding_of(title.id):
        notes.append(_held_words(front, title.id))
        if holding.until:
            notes.append(Term("title", "ends {when}", when=Moment(holding.until)))
    elif (ended := front.ended_rental(title.id)) and ended.until:
        notes.append(Term("title", "your rental ended {when}", when=Moment(ended.until)))
    return locale.lines([Bold(locale.text(title_name(title))), *(["· ", note] for note in notes)])


def _is_on_offer(front: Storefront, title: Listing) -> bool:
    """True if the title is for sale, and the person does not hold it for good."""
    held = front.holding_of(title.id, title.role)
    return front.listing_of(title.id) is not None and (held is None or held.until is not None)


def _buttons(front: Storefront, title: Listing, page: str, locale: Locale) -> Iterator[Button]:
    if _is_on_offer(front, title):
        extends = title.days and front.holding_of(title.id, title.role)
        label = Phrase("Extend {title}") if extends else Phrase("Buy {title}")
        words = locale.text(label.given(title=title_name(title)))
        yield Button(
            f"offer:{title.id}", words, "primary" if title.price <= front.funds else "plain"
        )
    if front.worn_id == title.id or front.holding_of(title.id):
        yield _wear_or_take_off(front, title, page, locale)


def _wear_or_take_off(
    front: Storefront, title: Listing | WornTitle, page: str, locale: Locale
) -> Button:
    if front.worn_id == title.id:
        return Button(f"wear::{page}", locale.text("Take off {title}", title=title_name(title)))
    return _wear_button(title, page, locale)
