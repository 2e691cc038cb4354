"""When a round is dealt: in the bet's own commit only if the answer is sure to show the table."""

import pytest

from core.game.actions import Close, Deal, Join, PlaceBet
from core.game.bets import Amounts
from core.house.model.place import TableRef
from core.house.model.posted import Posted
from tests.core.house.conftest import LOBBY

REF = TableRef(LOBBY)
BET = PlaceBet("p1", Amounts(10))


@pytest.fixture
async def _posted(house, by):
    await house.tables.act(by("p1"), Join("p1"))
    await house.live_tables.swap_posted(REF.timer, Posted(), Posted(round=1, message_id="own"))


@pytest.mark.usefixtures("_posted")
@pytest.mark.parametrize(("clicked", "is_dealt"), [("own", True), ("other", False), (None, False)])
async def test_only_a_bet_on_the_tables_own_message_is_dealt_at_once(house, by, clicked, is_dealt):
    played = await house.tables.act(by("p1")._replace(clicked_message=clicked), BET)
    assert (played.has_dealt, played.table.view.round is not None) == (is_dealt, is_dealt)


@pytest.mark.usefixtures("_posted")
async def test_the_message_of_a_past_sitting_proves_nothing(house, by):
    await house.tables.act(by("admin"), Close())
    played = await house.tables.act(by("p1")._replace(clicked_message="own"), BET)
    assert played.table.view.round is None


async def test_a_timer_deals_nothing(house, by, clock):
    await house.tables.act(by("p1"), BET)
    clock.advance(5)
    await house.tables.on_timer(REF.timer)
    assert (await house.tables.look(REF)).view.round is None


async def test_a_deal_holds_only_for_the_round_that_was_shown(house, by):
    shown = (await house.tables.act(by("p1"), BET)).table.view.decision
    for other in shown._replace(round=2), shown._replace(table="replaced-0"):
        assert (await house.tables.act(by(""), Deal(other))).table.view.round is None
    assert (await house.tables.act(by(""), Deal(shown))).table.view.round
