"""What a cancellation, a break, an erasure, a ban, a reset and an outage do in each phase."""

import pytest

from adapters.redis.layout.keys import encode_timer, keys_of, stake_account
from core.chat.chat import Chat
from core.chat.platform import ChannelClosed, Undelivered
from core.game.actions import Close, StartHeat
from core.house.model.place import Place, Server, TableRef, Timer
from core.house.model.refusals import QualifierOver
from core.house.model.timers import TOURNAMENT_KIND
from core.house.store import stored
from core.house.store.request import Request
from core.house.tables.purses import SEALED
from core.house.tournaments.qualifiers import Qualifiers
from tests.fakes.terminal import Switchboard
from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import balance, confirm
from tests.scenarios.tournaments import (
    EIGHT,
    WIN,
    deal_to,
    enter,
    final,
    notice,
    play_hand,
    qualify,
)

pytestmark = in_terminal

HOME = Server("terminal", "home")
LOBBY = Place(HOME, "lobby")
PHASES = ["entries", "qualifier", "interval", "final"]
BEGUN = PHASES[1:]


@pytest.fixture
def reach(chat, cards, wait):
    """Eight enter, and press Play. p1 leads the qualifier, and plays the final with p2."""

    async def reach(phase):
        await enter(chat, *EIGHT)
        if phase != "entries":
            await chat.type("you", "admin tournament start")
            for person in EIGHT:
                await chat.type(person, "tournament play")
            await qualify(chat, cards, "p1", 100, [WIN])
            await qualify(chat, cards, "p2", 50, [WIN])
        if phase in ("interval", "final"):
            await wait(600)
        if phase == "final":
            cards.stack(deal_to("win", "push") + deal_to("push", "push") * 2)
            await wait(120)
            await play_hand(chat, wait, {"p1": 100, "p2": 10})

    return reach


@pytest.fixture
def finish(chat, house, wait):
    """Nobody does anything more."""

    async def finish():
        while tournament := await house.tournaments.at(LOBBY):
            is_timed = tournament.phase in ("entries", "qualifier", "interval")
            is_running = is_timed and not house.outages.failed_renders(tournament.message_timer)
            await wait(tournament.deadline - house.clock() if is_running else 5)

    return finish


async def fail(*_):
    raise Undelivered


async def gone(*_):
    raise ChannelClosed


async def assert_all_given_back(chat, redis):
    assert "cancelled" in notice(chat).text
    assert {await balance(chat, person) for person in EIGHT} == {1000}
    assert await redis.keys("*tournament*") + await redis.keys("*qualifier*") == []
    assert "kept for" not in (await chat.type("p9", "join")).text


@pytest.mark.parametrize("phase", PHASES)
async def test_cancelling_gives_every_buy_in_back(chat, redis, reach, phase):
    await reach(phase)
    await chat.type("you", "admin tournament cancel")
    await assert_all_given_back(chat, redis)


@pytest.mark.parametrize("phase", PHASES)
async def test_a_reset_cancels_it(chat, redis, reach, wait, phase):
    await reach(phase)
    await confirm(chat, "you", "admin chips reset")
    await wait(0)
    await assert_all_given_back(chat, redis)


@pytest.mark.parametrize("phase", PHASES)
async def test_close_ends_only_a_final(chat, redis, reach, phase):
    await reach(phase)
    await chat.type("you", "admin close")
    if phase == "final":
        assert "was stopped" in final(chat).text
        await assert_all_given_back(chat, redis)
    else:
        assert await balance(chat, "p1") == 900


@pytest.mark.parametrize("phase", PHASES)
async def test_a_channel_that_is_gone_cancels_it(chat, reach, finish, monkeypatch, phase):
    await reach(phase)
    for method in "post", "edit":
        monkeypatch.setattr(Switchboard, method, gone)
    await finish()
    assert {await balance(chat, person) for person in EIGHT} == {1000}


@pytest.mark.parametrize("line", ["p1: me break 1h", "you: admin ban p1"])
@pytest.mark.parametrize("phase", PHASES)
async def test_a_break_or_a_ban_takes_an_entrant_out(chat, reach, finish, phase, line):
    await reach(phase)
    await chat.type(*line.split(": "))
    await finish()
    is_second = phase == "final" and "break" in line  # They rank by how long they lasted.
    expected = [1000, 1000] if phase == "entries" else [1140, 1460] if is_second else [900, 1700]
    assert [await balance(chat, person) for person in ("p1", "p2")] == expected


async def test_being_forgotten_withdraws_an_entry(chat, reach, redis):
    await reach("entries")
    assert "is erased" in (await confirm(chat, "p1", "me forget")).text
    assert "p1" not in await redis.hget(keys_of(HOME).declared(stored.TOURNAMENT.of(LOBBY)), "json")
    assert await balance(chat, "p1") == 1000


async def test_being_forgotten_is_checked_again_at_the_click(chat, reach):
    question = (await chat.type("p1", "me forget")).last
    await reach("qualifier")
    assert "Nothing is erased" in (await chat.click("p1", question, "Erase my data")).text


@pytest.mark.parametrize("phase", BEGUN)
async def test_being_forgotten_waits_for_one_that_has_begun(chat, reach, finish, redis, phase):
    await reach(phase)
    assert "Nothing is erased" in (await chat.type("p1", "me forget")).text
    await finish()
    assert "is erased" in (await confirm(chat, "p1", "me forget")).text
    keys = keys_of(HOME)
    assert '"p1"' not in await redis.hget(keys.of_table("table", TableRef(LOBBY)), "state")
    assert '"p1"' not in "".join(await redis.lrange(keys.declared(stored.CHAMPIONS.of()), 0, -1))


@pytest.mark.parametrize("phase", BEGUN)
async def test_leaving_after_the_start_asks_first_and_forfeits(chat, reach, finish, phase):
    await reach(phase)
    await confirm(chat, "p1", "leave" if phase == "final" else "tournament leave")
    await finish()
    assert "@p2 wins the tournament" in notice(chat).text


@pytest.mark.parametrize(
    ("phase", "seconds"), [("entries", 600), ("qualifier", 600), ("interval", 120)]
)
@pytest.mark.parametrize("outage", [50, 3000])
async def test_an_outage_uses_up_no_time(chat, house, clock, reach, wait, phase, seconds, outage):
    await reach(phase)
    await wait(30)
    clock.advance(outage)
    chat.chats[0] = Chat(house, Switchboard(chat._window_at))
    await wait(0)
    await wait(seconds - 31)
    assert (await house.tournaments.at(LOBBY)).phase == phase
    await wait(1)
    assert (await house.tournaments.at(LOBBY)).phase != phase


async def test_a_short_outage_uses_up_none_of_a_finalists_time(chat, house, clock, reach, wait):
    await reach("final")
    clock.advance(18)
    chat.chats[0] = Chat(house, Switchboard(chat._window_at))
    for seconds in 2, 17:
        await wait(seconds)
    assert "Next round: place your bets" in final(chat).text
    await wait(1)
    assert "to act" in final(chat).text


async def test_long_entries_find_out_within_an_hour_that_the_channel_is_gone(
    chat, wait, monkeypatch
):
    await enter(chat, "p1", terms="buy-in 100 in 1w")
    monkeypatch.setattr(Switchboard, "edit", gone)
    for seconds in 3600, 30, 30:
        await wait(seconds)
    assert await balance(chat, "p1") == 1000


async def test_the_clock_waits_for_a_ping_that_fails(chat, house, reach, wait, monkeypatch):
    await reach("entries")
    with monkeypatch.context() as patch:
        patch.setattr(Switchboard, "post", fail)
        await chat.type("you", "admin tournament start")
        await wait(15)
    await wait(15)
    assert "The qualifier is on. It closes" in chat.messages()[-1].text
    assert (await house.tournaments.at(LOBBY)).deadline == house.clock() + 600


async def test_a_finish_that_a_crash_left_unnoted_is_found(chat, cards, reach, wait, monkeypatch):
    async def crash(*_):
        """It notes nothing."""

    await reach("entries")
    await chat.type("you", "admin tournament start")
    with monkeypatch.context() as patch:
        patch.setattr(Qualifiers, "note_run", crash)
        for person in EIGHT:
            await qualify(chat, cards, person, 10)
    await wait(10)
    assert "The final begins" in notice(chat).text


async def test_the_audit_checks_the_pool(house, redis, reach):
    await reach("qualifier")
    account = stake_account("lobby", "tournament", "p3")
    await redis.hincrby(keys_of(HOME).balances, account, -1)
    (statement,) = await house.audit.run()
    assert (
        "tournament in lobby",
        "holds 100 of p3, but the books say 99",
    ) in statement.discrepancies
    await redis.hincrby(keys_of(HOME).balances, account, 1)


@pytest.mark.parametrize("phase", ["entries", "final"])
async def test_a_damaged_one_gives_every_buy_in_back(chat, house, redis, reach, wait, phase):
    await reach(phase)
    await redis.hset(keys_of(HOME).declared(stored.TOURNAMENT.of(LOBBY)), "json", "{")
    assert (await house.audit.run())[0].discrepancies == [("tournament in lobby", "cannot be read")]
    await wait(10)
    assert {await balance(chat, person) for person in EIGHT} == {1000}
    assert "kept for" not in (await chat.type("p9", "join")).text


async def test_a_second_process_does_not_close_the_final_that_the_first_started(
    chat, house, wait, monkeypatch
):
    async def overtaken(request, action, along=()):
        if isinstance(action, Close):
            await act(request, action)
            tournament = await house.tournaments.at(LOBBY)
            start = StartHeat(tournament.heat(["p1", "p2"]), tournament.rules)
            await act(Request.by_house(request.place), start)
            request = Request.by_house(request.place)
        return await act(request, action, along)

    await chat.type("p9", "join")
    await enter(chat, "p1", "p2")
    act = house.tables.act
    monkeypatch.setattr(house.tables, "act", overtaken)
    await chat.type("you", "admin tournament start")
    for seconds in 120, 2:
        await wait(seconds)
    assert "The final is on" in notice(chat).text


async def test_a_decided_final_waits_for_its_prizes_however_long(chat, redis, reach, wait):
    await reach("final")
    await play_hand(chat, wait, {"p2": 10, "p1": 10})
    for line in "p1 bet 10", "p2 bet 10", "p1 stand":
        await chat.type(*line.split(" ", 1))
    table = keys_of(HOME).of_table("table", TableRef(LOBBY))
    await redis.zrem(keys_of(HOME).timers, encode_timer(Timer(LOBBY, TOURNAMENT_KIND)))
    await chat.type("p2", "stand")
    assert await redis.ttl(table) == -1
    await redis.zadd(keys_of(HOME).timers, {encode_timer(Timer(LOBBY, TOURNAMENT_KIND)): 0})
    await wait(0)
    assert (await balance(chat, "p1"), await redis.ttl(table) > 0) == (1460, True)


async def test_the_next_waits_until_the_channel_has_the_end_of_the_last(
    chat, reach, wait, monkeypatch
):
    await reach("entries")
    with monkeypatch.context() as patch:
        patch.setattr(Switchboard, "edit", fail)
        await chat.type("you", "admin tournament cancel")
        assert "not reached" in (await chat.type("you", "admin tournament open")).text
    await wait(15)
    assert "cancelled" in notice(chat).text
    assert "is open" in (await chat.type("you", "admin tournament open")).text


async def test_an_erasure_that_is_refused_leaves_the_entry(chat, cards, reach):
    await reach("entries")
    cards.stack(WIN)
    await chat.type("p1", "bet 10")
    assert "hand in play" in (await confirm(chat, "p1", "me forget")).text
    assert "8 entrants" in notice(chat).text


async def test_a_click_that_the_end_overtakes_leaves_no_table(chat, house, redis, reach):
    await reach("qualifier")
    seen = await house.tournaments.at(LOBBY)
    await chat.type("you", "admin tournament cancel")
    with pytest.raises(QualifierOver):
        await house.qualifiers.sit_down(Request("late", LOBBY, "p3"), seen)
    await assert_all_given_back(chat, redis)


async def test_no_sealed_bet_leaves_the_house(chat, house, reach):
    await reach("final")
    await chat.type("p1", "bet 377")
    table = await house.tables.look(TableRef(LOBBY))
    assert [seat.bet for seat in table.view.seats] == [None, SEALED]
