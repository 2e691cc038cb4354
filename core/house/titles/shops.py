"""A server's shop: what it offers a person, and the listings that admins add and remove."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.config import DEFAULT_CONFIG, ServerSettings
from core.house.model.earned import EarnedTitle
from core.house.model.person import Person
from core.house.model.place import Server
from core.house.model.shop import (
    DEFAULT_SHOP,
    MOST_LISTINGS,
    Belongings,
    Holding,
    Listing,
    Shop,
    WornTitle,
)
from core.house.store import stored
from core.house.store.changes import Change, expect_config, log_act, save
from core.house.store.context import Context
from core.house.store.errors import Unreadable
from core.house.store.request import Request
from core.house.titles.entitlement import read_belongings


class Storefront(NamedTuple):
    """A shop as one person finds it at `now`."""

    shop: Shop
    settings: ServerSettings
    person: Person
    belongings: Belongings
    earned: Collection[EarnedTitle]
    now: float
    is_shop_damaged: bool
    """True if the stored shop is unreadable. `shop` is then empty."""
    are_belongings_damaged: bool
    """True if the person's stored titles are unreadable. `belongings` is then empty."""

    @property
    def listings(self) -> list[Listing]:
        daily_chips = self.settings.daily_chips or DEFAULT_CONFIG.settings.daily_chips
        return self.shop.priced(daily_chips)

    @property
    def titles(self) -> list[Listing]:
        """The titles that are for sale, then any others that the person holds or lately held."""
        by_id = {each.id: each for each in self.listings}
        for holding in *self.belongings.held_at(self.now), *self._lately_ended:
            by_id.setdefault(holding.listing.id, holding.listing)
        return list(by_id.values())

    @property
    def funds(self) -> int:
        return self.person.funds(self.settings)

    @property
    def worn_id(self) -> str | None:
        worn = self.person.profile.worn_at(self.now)
        return worn.id if worn else None

    @property
    def can_afford_a_new_title(self) -> bool:
        affordable = (each for each in self.listings if each.price <= self.funds)
        return any(self.holding_of(each.id) is None for each in affordable)

    @property
    def _lately_ended(self) -> list[Holding]:
        return [each for each in self.belongings.holdings if each.has_lately_ended(self.now)]

    def ended_rental(self, title_id: str) -> Holding | None:
        """Return the person's rental of a title that has lately ended, if there is one."""
        ended = (each for each in self._lately_ended if each.listing.id == title_id)
        return max(ended, key=lambda each: each.until or 0, default=None)

    def listing_of(self, title_id: str) -> Listing | None:
        return next((each for each in self.listings if each.id == title_id), None)

    def holding_of(self, title_id: str, role: str = "") -> Holding | None:
        return self.belongings.holding_of(title_id, self.now, role)

    def wearable(self, title_id: str) -> WornTitle | None:
        """Return a title as it is worn, if the person has earned it or holds it."""
        if title_id in self.earned:
            return WornTitle(title_id)
        holding = self.holding_of(title_id)
        return holding.as_worn if holding else None


@dataclass
class Shops:
    context: Context

    async def storefront(self, server: Server, person: str) -> Storefront:
        # The profile is read first. So a commit that saves it conflicts if a title was undone or
        # erased after the belongings were read.
        found = await self.context.person(server, person)
        return await self.storefront_for(
            server, found, (await self.context.config(server)).settings
        )

    async def storefront_for(
        self, server: Server, person: Person, settings: ServerSettings
    ) -> Storefront:
        """Return the storefront for a caller that has just read the person and the settings."""
        shop, belongings = await self.of(server), None
        with suppress(Unreadable):
            belongings = await read_belongings(self.context, server, person.id)
        earned = await self.context.read(server, stored.EARNED_TITLES.of(person.id))
        return Storefront(
            shop or Shop(),
            settings,
            person,
            belongings or Belongings(),
            [each for each in EarnedTitle if each in earned],
            self.context.clock(),
            is_shop_damaged=shop is None,
            are_belongings_damaged=belongings is None,
        )

    async def of(self, server: Server) -> Shop | None:
        """Return a server's shop, or None if the shop is damaged."""
        with suppress(Unreadable):
            return await self.context.read(server, stored.SHOP.of()) or DEFAULT_SHOP
        return None

    async def add(self, request: Request, listing: Listing) -> None:
        """Put a title up for sale. A damaged shop starts anew, with the built-in titles."""
        await self.context.read_or_discard(request.server, stored.SHOP.of())

        async def decide(now: float) -> tuple[None, list[Change]]:
            shop = await self._shop(request.server)
            config = await self.context.config(request.server)
            if same := next((each for each in shop.listings if each.id == listing.id), None):
                raise refusals.AlreadyListed(same)
            if len(shop.listings) >= MOST_LISTINGS:
                raise refusals.ShopFull(MOST_LISTINGS)
            if listing.role in config.access.manager_roles:
                raise refusals.RoleIsListed(listing.role)
            terms = {"price": listing.price, "days": listing.days, "role": listing.role}
            figures = {name: (None, value) for name, value in terms.items() if value}
            return None, [
                # Or the role might be made a managers' role at the same instant.
                expect_config(config),
                save(stored.SHOP.of(), replace(shop, listings=(*shop.listings, listing))),
                log_act(AdminAct(now, request.person, "shop add", figures, note=listing.note)),
            ]

        await self.context.transact(request, decide)

    async def remove(self, request: Request, listing: Listing) -> None:
        """Stop selling a title. Its owners keep it."""

        async def decide(now: float) -> tuple[None, list[Change]]:
            shop = await self._shop(request.server)
            kept = tuple(each for each in shop.listings if each.id != listing.id)
            if kept == shop.listings:
                raise refusals.NotForSale
            act = AdminAct(now, request.person, "shop remove", note=listing.note)
            return None, [save(stored.SHOP.of(), replace(shop, listings=kept)), log_act(act)]

        await self.context.transact(request, decide)

    async def _shop(self, server: Server) -> Shop:
        if (shop := await self.of(server)) is None:
            raise refusals.ShopDamaged
        return shop
