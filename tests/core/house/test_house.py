import asyncio
from unittest.mock import AsyncMock

import pytest

from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from core.game.actions import ClearResult, Close, Join, PlaceBet, Play
from core.game.bets import Amounts
from core.game.cards import parse_cards
from core.game.moves import Move
from core.game.refusals import ShortOfChips
from core.game.rules import Rules
from core.house.chips.credit import WALLET_CAP
from core.house.coaching.grading import count_grades
from core.house.house import House
from core.house.model.boards import RANKED_FROM_DECISIONS
from core.house.model.ledger import Movement
from core.house.model.person import MARKER_DAYS
from core.house.model.place import Place, Server
from core.house.model.refusals import DailyTooSoon, WalletFull
from core.house.store import stored
from core.house.store.errors import AlreadyDone, StoreUnavailable
from tests.core.house.conftest import HOME, deal


@pytest.fixture
def houses(house, cards):
    """As in several processes: they share the store, and no queue."""
    return [House(house.store, house.clock, cards) for _ in range(10)]


async def outcomes(*attempts):
    results = await asyncio.gather(*attempts, return_exceptions=True)
    return sorted(type(result).__name__ for result in results)


async def test_fifty_daily_claims_across_processes_pay_once(houses, by):
    claims = [house.dailies.claim(by("p1")) for house in houses * 5]
    assert await outcomes(*claims) == [DailyTooSoon.__name__] * 49 + ["tuple"]


async def test_one_wallet_backs_one_bet_across_processes(house, houses, by):
    await house.wallets.adjust(by("you"), "set", "p1", 100, "")
    places = [Place(HOME, f"room{number}") for number in range(len(houses))]
    for place in places:
        await house.tables.act(by("p2", place), Join("p2"))
    bets = [
        each.tables.act(by("p1", place), PlaceBet("p1", Amounts(100)))
        for each, place in zip(houses, places, strict=True)
    ]
    assert await outcomes(*bets) == ["Played"] + [ShortOfChips.__name__] * 9


async def test_a_request_is_committed_once(house, by):
    request = by("you")
    await house.wallets.adjust(request, "grant", "p1", 5, "")
    with pytest.raises(AlreadyDone):
        await house.wallets.adjust(request, "grant", "p1", 5, "")
    assert (await house.context.person(HOME, "p1")).wallet == 1005


async def test_the_largest_balances_stay_exact(house, by, cards):
    cards.stack("AS AS AS KD")
    await house.config.change_rules(by("you"), "server", {"max_bet": 10**9, "insurance": False})
    await house.wallets.adjust(by("you"), "set", "p1", WALLET_CAP - 1, "")
    with pytest.raises(WalletFull):
        await house.dailies.claim(by("p1"))
    played = await deal(house, by("p1"), PlaceBet("p1", Amounts("max", "max", "max")))
    assert played.table.balances == {"p1": WALLET_CAP - 1 + 124 * 10**9}


async def test_each_side_bet_has_its_own_ledger_lines(house, by, cards):
    cards.stack("8S 2D 8H 7C")
    await deal(house, by("p1"), PlaceBet("p1", Amounts(100, 10, 5)))
    _, lines = await house.store.books.ledger(HOME, "p1")
    moves = [(m.source, m.target, m.amount, m.reason) for m in (x.movement for x in lines)]
    assert moves[::-1] == [
        ("house", "wallet", 1000, "starting chips"),
        ("wallet", "table", 100, "bet"),
        ("wallet", "table", 10, "pairs bet"),
        ("wallet", "table", 5, "21+3 bet"),
        ("house", "table", 60, "pairs: mixed pair"),
        ("table", "wallet", 70, "pairs: mixed pair"),
        ("table", "house", 5, "21+3: loss"),
    ]


async def dump(redis):
    readers = {"string": "GET", "hash": "HGETALL", "set": "SMEMBERS"}
    found = []
    for key in await redis.keys():
        kind = await redis.type(key)
        ranged = ("LRANGE" if kind == "list" else "ZRANGE", key, 0, -1)
        command = (readers[kind], key) if kind in readers else ranged
        found.append(f"{key} {await redis.execute_command(*command)}")
    return "\n".join(found)


async def test_nothing_names_a_forgotten_person(house, by, cards, redis):
    cards.stack("AS 9D KH 7C")
    await deal(house, by("p-one"), PlaceBet("p-one", Amounts(100)))
    await house.wallets.give(by("p-one"), "p2", 5)
    await house.wallets.give(by("p2"), "p-one", 5)
    await house.wallets.adjust(by("you"), "grant", "p-one", 5, "")
    await house.tables.act(by("you"), Close())
    await house.tables.act(by("p-one"), ClearResult("p-one"))
    await house.settled()
    assert "p-one" in await dump(redis)

    await house.erasures.forget(by("p-one"))
    assert "p-one" not in await dump(redis)
    assert (
        await redis.ttl(keys_of(HOME).declared(stored.PROFILE.of("p-one"))) == MARKER_DAYS * 86_400
    )


async def test_a_name_is_never_part_of_a_keys_structure(house, by, redis):
    odd = Place(Server("test", "a}{*:"), "x:y")
    await house.dailies.claim(by("p1"))
    await deal(house, by("[p]", odd), PlaceBet("[p]", Amounts(10)))
    await house.settled()
    assert not (await house.audit.check(odd.server)).discrepancies
    await house.store.servers.delete(odd.server)
    assert [statement.in_wallets for statement in await house.audit.run()] == [1500]


async def test_accuracy_is_ranked_only_after_enough_decisions(house, by, cards):
    await house.config.change_rules(by("you"), "server", {"decks": 8, "penetration": 0.9})
    cards.stack(
        "TS 7D TH KC JS 7H JH KD QS 7S QH KS " * 8 + "TD 8D TC 9C JD 8H JC 9D QD 8S QC 9S " * 8
    )
    for played in range(48):
        assert (await house.stats.standings(HOME, "accuracy", "p1", range(10))).own is None
        await deal(house, by("p1"), PlaceBet("p1", Amounts(10)))
        await house.tables.act(by("p1"), Play("p1", Move.STAND if played else Move.SURRENDER))
    await house.settled()
    rest = {"decisions": RANKED_FROM_DECISIONS - 48, "correct": RANKED_FROM_DECISIONS - 48}
    await house.store.commit(HOME, "rest", 0, [count_grades("p1", rest, 1)])
    assert (await house.stats.standings(HOME, "accuracy", "p1", range(10))).own == (1, "p1", 0.98)


@pytest.mark.parametrize("is_solved", [True, False])
async def test_a_round_is_graded_in_its_commit_or_once_solved(house, by, cards, is_solved):
    if is_solved:
        await house.solutions.solve(Rules())
    cards.stack("TS 9D 6H 8C")
    await deal(house, by("p1"), PlaceBet("p1", Amounts(100)))
    await house.tables.act(by("p1"), Play("p1", Move.SURRENDER))
    if is_solved:
        assert (await house.context.read(HOME, stored.TALLIES.of("p1")))["decisions"] == 1
    await house.settled()
    tallies = await house.context.read(HOME, stored.TALLIES.of("p1"))
    assert (tallies["decisions"], tallies["correct"]) == (1, 1)


async def test_a_fault_in_grading_is_logged_and_holds_up_no_payout(
    house, by, cards, monkeypatch, caplog
):
    monkeypatch.setattr(await house.solutions.solve(Rules()), "values", lambda _: 1 / 0)
    cards.stack("TS 9D KH 8C")
    await deal(house, by("p1"), PlaceBet("p1", Amounts(100)))
    played = await house.tables.act(by("p1"), Play("p1", Move.STAND))
    await house.settled()
    assert played.table.balances == {"p1": 1100}
    assert "ZeroDivisionError" in caplog.text


async def test_a_bad_split_is_charged_for_itself_and_not_for_those_after_it(house, by, cards):
    cards.stack("TS 6D TH TC  KS QH  KD 9H  9C 9D  5C")
    await deal(house, by("p1"), PlaceBet("p1", Amounts(100)))
    for move in [Move.SPLIT] * 3 + [Move.STAND] * 4:
        await house.tables.act(by("p1"), Play("p1", move))
    # Standing is worth 70.3 chips, and one split 56.7.
    report = await house.coach.report(HOME, "p1")
    assert report.mistakes_cost == pytest.approx(3 * 13.6, abs=0.1)


async def test_late_grades_do_not_bring_a_forgotten_person_back(house, by, redis):
    await house.dailies.claim(by("p-one"))
    await house.erasures.forget(by("p-one"))
    await house.store.commit(HOME, "late", 0, [count_grades("p-one", {"decisions": 60}, 1)])
    assert "p-one" not in await dump(redis)


async def test_a_rule_from_a_newer_release_is_not_taken_for_damage(house, by, cards, redis):
    cards.stack("TS 9D 6H 7C")
    await deal(house, by("p1"), PlaceBet("p1", Amounts(100)))
    key = keys_of(HOME).of("table", "lobby")
    state = await redis.hget(key, "state")
    await redis.hset(key, "state", state.replace('"rules":{', '"rules":{"jokers":2,'))
    with pytest.raises(StoreUnavailable, match="newer Upcard"):
        await house.tables.act(by("p1"), Play("p1", Move.STAND))
    assert (await house.context.person(HOME, "p1")).staked == 100
    await redis.hset(key, "state", state)


async def test_a_process_plays_on_from_what_another_did_meanwhile(house, by, cards, redis):
    other = House(RedisStore(redis), house.clock, cards)
    cards.stack("2S 9D 2H 7C  3S 3H 4S")
    await deal(house, by("p1"), PlaceBet("p1", Amounts(100)))
    for each in (other, house, other):
        played = await each.tables.act(by("p1"), Play("p1", Move.HIT))
    assert played.table.view.round.spots[0].hands[0].cards == parse_cards("2S 2H 3S 3H 4S")


async def test_a_move_that_was_not_committed_leaves_no_trace(house, by, cards, redis, monkeypatch):
    cards.stack("2S 9D 2H 7C  3S 4S")
    await deal(house, by("p1"), PlaceBet("p1", Amounts(100)))
    with monkeypatch.context() as patch:
        patch.setattr(house.store, "commit", AsyncMock(side_effect=StoreUnavailable))
        with pytest.raises(StoreUnavailable):
            await house.tables.act(by("p1"), Play("p1", Move.HIT))
    await redis.delete(*await redis.keys("*:lock:*"))
    played = await house.tables.act(by("p1"), Play("p1", Move.HIT))
    assert played.table.view.round.spots[0].hands[0].cards == parse_cards("2S 2H 3S")


async def test_a_commit_with_a_change_of_no_known_kind_fails_whole(house):
    daily = Movement("p1", "house", "wallet", 5, "daily")
    with pytest.raises(AssertionError, match="unreachable"):
        await house.store.commit(HOME, "odd", 0, [daily, "no change"])
    assert (await house.context.person(HOME, "p1")).wallet is None
