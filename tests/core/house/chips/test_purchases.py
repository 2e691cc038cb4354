import asyncio

import pytest

from core.house.chips.reset import Reset
from core.house.chips.transfers import Import
from core.house.house import House
from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Place
from core.house.model.refusals import RoleIsListed, WalletsBusy
from core.house.model.shop import Belongings, Holding, Listing
from core.house.store.changes import save_config
from core.house.titles.belongings import undo_purchase
from tests.core.house.conftest import HOME

RENTAL = Listing("vip", "VIP", 100, days=1)
WITH_ROLE = Listing("vip", "VIP", 100, days=1, role="7")


async def buy(house, request):
    offer = await house.purchases.offer(HOME, request.person, "vip")
    await house.purchases.buy(request, "vip", offer.stamp)
    return await house.shops.storefront(HOME, request.person)


async def test_one_offer_confirmed_in_ten_processes_is_paid_once(house, cards, by):
    await house.shops.add(by("you"), RENTAL)
    stamp = (await house.purchases.offer(HOME, "p1", "vip")).stamp
    houses = [House(house.store, house.clock, cards) for _ in range(10)]
    buying = [each.purchases.buy(by("p1"), "vip", stamp) for each in houses]
    results = await asyncio.gather(*buying, return_exceptions=True)
    assert sorted(type(each).__name__ for each in results) == ["Listing"] + ["OfferGone"] * 9
    assert (await house.shops.storefront(HOME, "p1")).funds == 900


@pytest.mark.parametrize("job", [Reset, Import])
async def test_nothing_is_bought_while_wallets_are_rewritten(house, by, job):
    await house.shops.add(by("you"), RENTAL)
    later = house.clock() + 60
    await house.context.write(by("you"), *job(place=Place(HOME), admin="you").begin(later, later))
    with pytest.raises(WalletsBusy):
        await buy(house, by("p1"))


async def test_an_undone_purchase_is_neither_worn_nor_counted_as_spent(house, by):
    await house.shops.add(by("you"), RENTAL)
    front = await buy(house, by("p1"))
    owed = Holding(WITH_ROLE, front.belongings.holdings[0].until, refundable=100)
    belongings = Belongings((owed,), revision=front.belongings.revision)
    await house.context.write(by(""), *undo_purchase(front.person, belongings, owed))
    front = await house.shops.storefront(HOME, "p1")
    assert (front.funds, front.worn_id, front.belongings.holdings) == (1000, None, ())
    assert front.person.profile.paid_out_lately(front.now) == 0


async def test_a_role_that_becomes_a_managers_meanwhile_is_not_listed(house, by, monkeypatch):
    commit = house.context.commit

    async def after_naming_managers(request, changes):
        monkeypatch.undo()
        config = await house.context.config(HOME)
        access = config.access.model_copy(update={"manager_roles": ("7",)})
        await commit(by("you"), [save_config(config.model_copy(update={"access": access}))])
        return await commit(request, changes)

    monkeypatch.setattr(house.context, "commit", after_naming_managers)
    with pytest.raises(RoleIsListed):
        await house.shops.add(by("you"), WITH_ROLE)


@pytest.mark.parametrize(
    ("held", "after"),
    [
        (Holding(WITH_ROLE, 50, 100), [Holding(WITH_ROLE, 50 + DAY_SECONDS, 200)]),
        (Holding(WITH_ROLE, 50), [Holding(WITH_ROLE, 50 + DAY_SECONDS)]),
        (Holding(WITH_ROLE, 5), [Holding(WITH_ROLE, 10 + DAY_SECONDS, 100)]),
        (Holding(RENTAL, 50), [Holding(RENTAL, 50), Holding(WITH_ROLE, 10 + DAY_SECONDS, 100)]),
    ],
    ids=["role still owed", "role given", "rental ended", "listed again with a role"],
)
def test_only_chips_that_have_brought_no_role_yet_are_refundable(held, after):
    assert list(Belongings((held,)).after_buying(WITH_ROLE, now=10).holdings) == after
