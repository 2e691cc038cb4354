from core.game.actions import PlaceBet, Tick
from core.game.bets import Amounts
from core.house.store.transactions import NO_ROUND, Request
from tests.core.house.conftest import HOME


async def test_a_draw_of_a_table_that_is_gone_deals_nothing_at_its_successor(house, by):
    async def bet():
        request = by("p1")._replace(shown_round=NO_ROUND)
        return (await house.tables.act(request, PlaceBet("p1", Amounts(100)))).table

    async def deal(shown):
        request = Request.by_house(shown.ref).after_showing(shown.view)
        return (await house.tables.act(request, Tick())).table.view.round

    gone = await bet()
    await house.store.servers.delete(HOME)
    successor = await bet()
    assert gone.view.round_number == successor.view.round_number
    assert await deal(gone) is None
    assert await deal(successor) is not None
