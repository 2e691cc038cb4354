"""The house runs another kind of table, given only a slot and a `Kind`."""

import pytest

from adapters.redis.layout.keys import encode_ref, encode_timer, keys_of
from core.game.actions import Close, Join, PlaceBet, Play
from core.game.bets import Amounts
from core.game.moves import Move
from core.house.model.person import personal_table
from core.house.model.place import TableRef
from core.house.tables.audiences import Private
from core.house.tables.kinds import KINDS, Kind
from core.house.tables.purses import Wallet
from tests.core.house.conftest import HOME, LOBBY, deal

OWN, PRACTICE = TableRef(LOBBY), personal_table(HOME, "practice", "p1")


@pytest.fixture(autouse=True)
async def two_hands(house, by, cards, monkeypatch):
    def small_bets(config, place, _profile):
        return config.rules.model_copy(update={"min_bet": 1})

    monkeypatch.setitem(KINDS, "practice", Kind(Wallet(), Private(idle_seconds=3600), small_bets))
    for ref, bet in (OWN, 100), (PRACTICE, 5):
        cards.stack("TS 9D KH 8C")
        await deal(house, by("p1").at(ref), PlaceBet("p1", Amounts(bet)))
    yield
    await house.tables.act_if_possible(PRACTICE, Close())  # The audit will not know its kind.


async def test_two_tables_keep_their_own_stakes(house, by):
    books = house.store.books
    assert (await books.holdings(HOME)).stakes == {OWN: {"p1": 100}, PRACTICE: {"p1": 5}}
    await house.tables.act(by("p1").at(PRACTICE), Play("p1", Move.STAND))
    assert (await books.holdings(HOME)).stakes == {OWN: {"p1": 100}}
    assert (await house.tables.look(OWN)).waiting_for == ["p1"]


async def test_the_audience_says_whether_there_is_a_clock(house, clock):
    assert (await house.tables.look(PRACTICE)).view.deadline is None
    clock.advance(300)
    assert await house.store.timers.due(HOME.platform, clock()) == [OWN.timer]
    clock.advance(3600)
    await house.tables.on_timer(PRACTICE.timer)
    assert (await house.tables.look(PRACTICE)).view.is_closed
    assert await house.store.timers.due(HOME.platform, clock()) == [OWN.timer]


async def test_a_break_reaches_every_table(house, by):
    await house.profiles.take_break(by("p1"), 3600)
    assert (await house.context.person(HOME, "p1")).staked == 0


async def test_an_erasure_reaches_every_table(house, by, redis):
    await house.tables.act(by("p1"), Play("p1", Move.STAND))
    await house.erasures.forget(by("p1"))
    assert await redis.keys("*practice*") == []


async def test_a_damaged_table_sends_home_only_its_own_stakes(house, by, redis):
    await redis.hset(keys_of(HOME).of_table("table", PRACTICE), "state", "{")
    (statement,) = await house.audit.run()
    assert [each.account for each in statement.discrepancies] == [f"table {PRACTICE.slot}"]
    await house.tables.act(by("p1").at(PRACTICE), Join("p1"))
    assert (await house.context.person(HOME, "p1"))[1:3] == (900, 100)


def test_a_channels_own_table_is_stored_as_in_the_first_format():
    assert keys_of(HOME).of_table("table", OWN).endswith(":home:table:lobby")
    assert encode_timer(OWN.timer) == encode_ref(OWN) == '["home", "lobby", ""]'


def test_no_name_of_a_slot_is_taken_for_part_of_a_key():
    assert (
        keys_of(HOME)
        .of_table("table", TableRef(LOBBY, "a:b /{*}"))
        .endswith(":table:lobby/a%3Ab%20%2F%7B%2A%7D")
    )
