"""Buys titles from a server's shop, which takes the chips out of play."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from core.game.refusals import ShortOfChips
from core.house.chips.credit import credit
from core.house.model import refusals
from core.house.model.person import Profile
from core.house.model.place import Server
from core.house.model.shop import Belongings, Holding, Listing
from core.house.store import stored
from core.house.store.changes import Change, expect_unchanged, save
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.admission import check_not_banned, unless_rewriting_wallets
from core.house.titles.role_checks import RoleChecks
from core.house.titles.roles import Roles
from core.house.titles.shops import Shops, Storefront
from core.house.titles.wearing import Wearing


class Offer(NamedTuple):
    """A purchase that a person may make now."""

    front: Storefront
    listing: Listing
    extends: Holding | None
    """The person's running rental that the purchase would extend, if any."""

    @property
    def belongings_after(self) -> Belongings:
        return self.front.belongings.after_buying(self.listing, self.front.now)

    @property
    def until(self) -> float | None:
        """When the title would end, or None if it would be held for good."""
        return self.belongings_after.holdings[-1].until

    @property
    def is_final(self) -> bool:
        """True if no refusal of a role would undo the purchase."""
        return not self.belongings_after.holdings[-1].refundable

    @property
    def stamp(self) -> str:
        """A checksum for the button that confirms. New terms change it, and so does a purchase."""
        terms = self.listing, self.extends and self.extends.until
        return sha256(repr(terms).encode()).hexdigest()[:12]


@dataclass
class Purchases:
    context: Context
    shops: Shops
    wearing: Wearing
    roles: Roles
    role_checks: RoleChecks

    async def offer(self, server: Server, person: str, title_id: str, stamp: str = "") -> Offer:
        """Return the offer of a title, or refuse. Given a stamp, the offer must still have it.

        Someone on a break may buy, since a break is from play.
        """
        offer = await self._stored_offer(server, person, title_id, stamp)
        await self.role_checks.check(server, person, offer.listing, is_final=offer.is_final)
        return offer

    async def _stored_offer(self, server: Server, person: str, title_id: str, stamp: str) -> Offer:
        """Return the offer, or refuse it, by the store alone."""
        front = await self.shops.storefront(server, person)
        check_not_banned(front.person.profile, front.now)
        if (listing := front.listing_of(title_id)) is None:
            raise refusals.ShopDamaged if front.is_shop_damaged else refusals.NotForSale
        held = front.holding_of(title_id, listing.role)
        if held and held.until is None:
            raise refusals.AlreadyHeld(listing)
        offer = Offer(front, listing, held)
        if stamp not in ("", offer.stamp):
            raise refusals.OfferGone
        if listing.price > front.funds:
            raise ShortOfChips(needed=listing.price, funds=front.funds)
        return offer

    async def buy(self, request: Request, title_id: str, stamp: str) -> Listing:
        """Pay for the offer with that stamp, wait briefly for any role, and return the listing.

        If the role was refused meanwhile, the purchase has been undone.
        """
        server, person = request.server, request.person
        if (await self.offer(server, person, title_id, stamp)).front.are_belongings_damaged:
            await self.context.read_or_discard(server, stored.BELONGINGS.of(person))

        async def decide(now: float) -> tuple[Listing, list[Change]]:
            offer = await self._stored_offer(server, person, title_id, stamp)
            front, listing, profile = offer.front, offer.listing, _profile_after(offer)
            price, note, shop = listing.price, listing.note, front.shop.after_selling(listing)
            return listing, [
                *unless_rewriting_wallets(),
                (expect_unchanged if shop == front.shop else save)(stored.SHOP.of(), shop),
                *credit(
                    front.person, front.settings, -price, "purchase", note=note, profile=profile
                ),
                save(stored.BELONGINGS.of(person), offer.belongings_after),
                *(self.roles.owe(server, person, now) if listing.role else ()),
            ]

        listing = await self.context.transact(request, decide)
        if listing.role:
            await self.roles.wait_for(server, person)
        await self.wearing.show_at_tables(server, person)
        return listing


def _profile_after(offer: Offer) -> Profile:
    """Return the buyer's profile. A new title is put on, unless the buyer wears another."""
    front, title_id = offer.front, offer.listing.id
    profile = front.person.profile.after_spending(offer.listing.price, front.now)
    is_new = front.holding_of(title_id) is None
    wears_it = front.worn_id == title_id or (is_new and front.worn_id is None)
    holding = offer.belongings_after.holding_of(title_id, front.now)
    return replace(profile, worn=holding.as_worn) if holding and wears_it else profile
