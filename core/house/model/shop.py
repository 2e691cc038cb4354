"""A server's shop, and the titles that a person has bought there. This is a stored format."""

from dataclasses import dataclass

MOST_LISTINGS = 25


@dataclass(frozen=True, slots=True)
class Listing:
    """A title that is for sale."""

    id: str
    name: str
    """The name that an admin typed. It is empty for a built-in title, whose name is translated."""
    price: int
    days: int = 0
    """How long one purchase lasts, or 0 if it is for good."""
    role: str = ""
    """The id of the role that comes with the title, if any."""


@dataclass(frozen=True, slots=True)
class Shop:
    listings: tuple[Listing, ...] = ()
    revision: int = 0

    @property
    def roles(self) -> set[str]:
        return {each.role for each in self.listings if each.role}


@dataclass(frozen=True, slots=True)
class Holding:
    """A title that a person has bought."""

    listing: Listing
    """The listing as it was when it was bought, since an owner keeps a title that is removed."""
    until: float | None = None
    """When a rental ends."""
    refundable: int = 0
    """The chips that go back if the title's role is refused. 0 once the role has been given."""

    def is_held_at(self, now: float) -> bool:
        return self.until is None or self.until > now


@dataclass(frozen=True, slots=True)
class Belongings:
    """All that one person has bought."""

    holdings: tuple[Holding, ...] = ()
    revision: int = 0

    def held_at(self, now: float) -> list[Holding]:
        return [each for each in self.holdings if each.is_held_at(now)]
