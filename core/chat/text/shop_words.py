"""The names of the titles that people buy and wear."""

from core.chat.text.catalogue import Fact
from core.chat.text.typed_text import isolated
from core.house.model.shop import Listing


def title_name(listing: Listing) -> Fact:
    return [isolated(listing.name)]
