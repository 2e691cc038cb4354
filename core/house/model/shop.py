"""A server's shop, and the titles that a person has bought there. This is a stored format."""

import math
from dataclasses import dataclass, replace

from core.house.model.calendar import DAY_SECONDS

MOST_LISTINGS = 25
BUILT_IN_TITLES = {
    "night-owl": 7,
    "card-shark": 30,
    "high-roller": 90,
    "tycoon": 180,
    "living-legend": 365,
}
"""The ids of the titles that every shop starts with, and how many dailies each title costs."""


@dataclass(frozen=True, slots=True)
class Listing:
    """A title that is for sale."""

    id: str
    """The title's id. It follows from the name, so a name listed again is the same title."""
    name: str
    """The name that an admin typed. It is empty for a built-in title, whose name is translated."""
    price: int
    """The price in chips. In a stored shop, 0 stands for a price that follows the daily."""
    days: int = 0
    """How long one purchase lasts, or 0 if it is for good."""
    role: str = ""
    """The id of the role that comes with the title, if any."""

    @property
    def note(self) -> str:
        """The text that names the title in a ledger line, and in the admin log."""
        return self.name or self.id


@dataclass(frozen=True, slots=True)
class Shop:
    listings: tuple[Listing, ...] = ()
    revision: int = 0

    @property
    def roles(self) -> set[str]:
        return {each.role for each in self.listings if each.role}

    def priced(self, daily_chips: int) -> list[Listing]:
        """Return the listings, cheapest first, as priced on a server whose daily pays that much."""
        listings = [
            replace(each, price=each.price or BUILT_IN_TITLES[each.id] * daily_chips)
            for each in self.listings
        ]
        return sorted(listings, key=lambda each: each.price)


DEFAULT_SHOP = Shop(tuple(Listing(title_id, "", 0) for title_id in BUILT_IN_TITLES))


@dataclass(frozen=True, slots=True)
class WornTitle:
    """All that is needed to show a title beside a name, copied from the wearer's `Holding`."""

    id: str
    name: str = ""
    until: float | None = None

    def is_shown_at(self, now: float) -> bool:
        return self.until is None or self.until > now


@dataclass(frozen=True, slots=True)
class Holding:
    """A title that a person has bought."""

    listing: Listing
    """The listing as it was when it was bought, since an owner keeps a title that is removed."""
    until: float | None = None
    """When a rental ends."""
    refundable: int = 0
    """The chips that go back if the title's role is refused. 0 once the role has been given."""

    @property
    def as_worn(self) -> WornTitle:
        return WornTitle(self.listing.id, self.listing.name, self.until)

    def is_held_at(self, now: float) -> bool:
        return self.until is None or self.until > now


@dataclass(frozen=True, slots=True)
class Belongings:
    """All that one person has bought.

    A title that was listed again with another role can have one holding for each role.
    """

    holdings: tuple[Holding, ...] = ()
    revision: int = 0

    def held_at(self, now: float) -> list[Holding]:
        return [each for each in self.holdings if each.is_held_at(now)]

    def holding_of(self, title_id: str, now: float, role: str = "") -> Holding | None:
        """Return the longest-lasting holding of a title or, given a role, of the two together."""
        held = [
            each
            for each in self.held_at(now)
            if each.listing.id == title_id and role in ("", each.listing.role)
        ]
        return max(held, key=lambda each: each.until or math.inf, default=None)

    def after_buying(self, listing: Listing, now: float) -> "Belongings":
        """Return the belongings with a title added or extended, and without ended rentals."""
        held = self.holding_of(listing.id, now, listing.role)
        starts_at = (held and held.until) or now
        until = starts_at + listing.days * DAY_SECONDS if listing.days else None
        replaced = held if held and held.listing.role == listing.role else None
        refundable = listing.price if listing.role else 0
        if replaced:  # Once a role has been given, an extension is final.
            refundable = replaced.refundable and replaced.refundable + refundable
        kept = [
            each
            for each in self.holdings
            if each is not replaced and (each.is_held_at(now) or each.refundable)
        ]
        return replace(self, holdings=(*kept, Holding(listing, until, refundable)))
