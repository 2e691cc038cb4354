"""A server's shop: what it offers a person, and the listings that admins add and remove."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.config import DEFAULT_CONFIG, ServerSettings
from core.house.model.person import Person
from core.house.model.place import Server
from core.house.model.shop import DEFAULT_SHOP, MOST_LISTINGS, Belongings, Holding, Listing, Shop
from core.house.store import stored
from core.house.store.changes import Change, Expect, Put, log_act
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.store.request import Request


class Storefront(NamedTuple):
    """A shop as one person finds it at `now`."""

    shop: Shop
    settings: ServerSettings
    person: Person
    belongings: Belongings
    now: float

    @property
    def listings(self) -> list[Listing]:
        daily_chips = self.settings.daily_chips or DEFAULT_CONFIG.settings.daily_chips
        return self.shop.priced(daily_chips)

    @property
    def titles(self) -> list[Listing]:
        """The titles that are for sale, then those that the person holds and are not."""
        by_id = {each.id: each for each in self.listings}
        for holding in self.belongings.held_at(self.now):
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

    def listing_of(self, title_id: str) -> Listing | None:
        return next((each for each in self.listings if each.id == title_id), None)

    def holding_of(self, title_id: str, role: str = "") -> Holding | None:
        return self.belongings.holding_of(title_id, self.now, role)


@dataclass
class Shops:
    context: Context

    async def storefront(self, server: Server, person: str) -> Storefront:
        # The profile is read first. So a commit that saves it conflicts if a title was undone or
        # erased after the belongings were read.
        found = await self.context.person(server, person)
        keys: list[Key[Any]] = [stored.SHOP.of(), stored.CONFIG.of(), stored.BELONGINGS.of(person)]
        shop, config, belongings = await self.context.store.read(server, keys)
        settings, now = (config or DEFAULT_CONFIG).settings, self.context.clock()
        return Storefront(shop or DEFAULT_SHOP, settings, found, belongings or Belongings(), now)

    async def add(self, request: Request, listing: Listing) -> None:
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
                Expect(stored.CONFIG.of(), "revision", str(config.revision or "")),
                _save_listings(shop, (*shop.listings, listing)),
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
            return None, [_save_listings(shop, kept), log_act(act)]

        await self.context.transact(request, decide)

    async def _shop(self, server: Server) -> Shop:
        return await self.context.read(server, stored.SHOP.of()) or DEFAULT_SHOP


def _save_listings(shop: Shop, listings: tuple[Listing, ...]) -> Change:
    revised = replace(shop, listings=listings, revision=shop.revision + 1)
    return Put(stored.SHOP.of(), revised, str(shop.revision or ""))
