"""The names of the titles that people wear, and the terms on which titles are sold."""

from collections.abc import Mapping

from core.chat.message import Mention, Usage
from core.chat.text.catalogue import Fact, Phrase, Plural, Term
from core.chat.text.earned_words import EARNED
from core.chat.text.facts import chips, name_of
from core.chat.text.typed_text import isolated
from core.house.model.shop import Listing, WornTitle

BUILT_IN_NAMES: Mapping[str, Phrase] = {
    "night-owl": Term("title", "Night Owl"),
    "card-shark": Term("title", "Card Shark"),
    "high-roller": Term("title", "High Roller"),
    "tycoon": Term("title", "Tycoon"),
    "living-legend": Term("title", "Living Legend"),
}
"""The titles that every shop starts with, by id. No admin's title can have one of these names."""
SHOP_DAMAGED = Phrase(
    "The shop's list of titles is damaged. An admin starts a new list with {command}.",
    command=Usage("shop add", admin=True),
)


def title_name(title: Listing | WornTitle) -> Fact:
    if title.name:
        return [isolated(title.name)]
    return EARNED[title.id].name if title.id in EARNED else noted_title(title.id)


def noted_title(note: str) -> Fact:
    """Return the name of the title that a `Listing.note` stands for."""
    return BUILT_IN_NAMES.get(note) or [isolated(note)]


def name_and_title(player: str, titles: Mapping[str, WornTitle]) -> Fact:
    if player in titles:
        return [Mention(player), " [", title_name(titles[player]), "]"]
    return name_of(player)


def terms_words(listing: Listing) -> Phrase:
    """Return a listing's price, with its length and its role if it has them."""
    terms: Phrase = chips(listing.price)
    if listing.days:
        terms = Plural("{chips} for {n} day", "{chips} for {n} days", listing.days, chips=terms)
    if listing.role:
        role = Mention(listing.role, "role")
        return Phrase("{terms}, with the role {role}", terms=terms, role=role)
    return terms
