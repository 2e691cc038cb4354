"""A server's shop, and the titles that a person has bought there. This is a stored format."""

import math
from dataclasses import dataclass, replace

from core.house.model.calendar import DAY_SECONDS
from core.house.model.revised import Revised

MOST_LISTINGS = 25
_MOST_SOLD_ROLES = 250
"""As many roles as a Discord server can have."""
_LATELY_SECONDS = 7 * DAY_SECONDS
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
class Shop(Revised):
    listings: tuple[Listing, ...] = ()
    sold_roles: tuple[str, ...] = ()
    """The roles that anyone has bought, oldest first. Buyers keep a role that is not listed."""

    @property
    def roles(self) -> set[str]:
        return {each.role for each in self.listings if each.role}

    def after_selling(self, listing: Listing) -> "Shop":
        if not listing.role or listing.role in self.sold_roles:
            return self
        return replace(self, sold_roles=(*self.sold_roles, listing.role)[-_MOST_SOLD_ROLES:])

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

    def has_lately_ended(self, now: float) -> bool:
        """True for a week after a rental's end, in which its owner is told of the end."""
        return not self.is_held_at(now) and self.is_held_at(now - _LATELY_SECONDS)


@dataclass(frozen=True, slots=True)
class Belongings(Revised):
    """All that one person has bought.

    A title that was listed again with another role can have one holding for each role.
    """

    holdings: tuple[Holding, ...] = ()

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

    def refundable_with(self, role: str) -> list[Holding]:
        """Return the holdings that are still owed that role, the soonest to end first."""
        owed = [each for each in self.holdings if each.refundable and each.listing.role == role]
        return sorted(owed, key=lambda each: each.until or math.inf)

    def made_final(self, role: str | None = None) -> "Belongings":
        """Return the belongings with no refund left for that role or, given none, for any."""
        holdings = (
            replace(each, refundable=0) if role in (None, each.listing.role) else each
            for each in self.holdings
        )
        return replace(self, holdings=tuple(holdings))

    def after_buying(self, listing: Listing, now: float) -> "Belongings":
        """Return the belongings with a title added or extended, and without old rentals."""
        held = self.holding_of(listing.id, now, listing.role)
        starts_at = (held and held.until) or now
        until = starts_at + listing.days * DAY_SECONDS if listing.days else None
        replaced = held if held and held.listing.role == listing.role else None
        refundable = listing.price if listing.role else 0
        if replaced:  # Once a role has been given, an extension is final.
            refundable = replaced.refundable and replaced.refundable + refundable

        def is_kept(holding: Holding) -> bool:
            if holding.is_held_at(now) or holding.refundable:
                return holding is not replaced
            return holding.has_lately_ended(now) and holding.listing.id != listing.id

        kept = filter(is_kept, self.holdings)
        return replace(self, holdings=(*kept, Holding(listing, until, refundable)))
