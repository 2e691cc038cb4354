"""An entrant's chips move only when they meant it: typed bets, buy-ins and new accounts."""

from dataclasses import replace

import pytest

from core.game.actions import PlaceBet, StartHeat
from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Server
from core.house.store.changes import save_profile
from tests.scenarios.conftest import in_terminal, on_discord
from tests.scenarios.steps import balance, confirm
from tests.scenarios.tournaments import (
    EIGHT,
    LOSS,
    PUSH,
    WIN,
    begin,
    deal_to,
    enter,
    final,
    notice,
    play_hand,
    qualify,
    start,
)

HOME = Server("terminal", "home")


async def assert_bet_is_refused(chat, person, why, **where):
    before = await balance(chat, person)
    answer = (await chat.type(person, "bet 500", **where)).text
    assert why in answer
    assert "use join 500 or solo 500" in answer.replace("/blackjack ", "")
    assert await balance(chat, person) == before


async def balances(chat, people):
    return [await balance(chat, person) for person in people]


@pytest.mark.parametrize("channel", ["lobby", "den"])
async def test_a_bet_before_pressing_play_is_for_the_qualifier(chat, cards, channel):
    await begin(chat, *EIGHT)
    cards.stack(WIN)
    assert "Qualifier" in (await chat.type("p1", "bet 500", channel=channel)).text
    assert "Your stack is 1,500" in (await chat.type("p1", "play stand", channel=channel)).text
    assert await balance(chat, "p1") == 900


@in_terminal
async def test_so_is_a_bare_amount_but_join_means_the_wallet(chat, cards):
    await begin(chat, *EIGHT)
    cards.stack(LOSS)
    assert "Qualifier" in (await chat.type("p1", "500")).text
    cards.stack(LOSS)
    await chat.type("p2", "join 500")
    assert await balances(chat, ["p1", "p2"]) == [900, 400]


async def test_a_bet_is_refused_wherever_the_tournament_cannot_take_it(chat, cards, wait):
    await begin(chat, *EIGHT)
    for person in "p1", "p2":
        await qualify(chat, cards, person, 10)
    await assert_bet_is_refused(chat, "p1", "finished the qualifier")
    await wait(600)
    await assert_bet_is_refused(chat, "p1", "final has not begun", channel="den")
    await assert_bet_is_refused(chat, "p3", "out of the tournament", channel="den")
    await wait(120)
    await assert_bet_is_refused(chat, "p1", "Your final is in #lobby", channel="den")


@pytest.mark.parametrize("line", ["bet 5000", "bet 100 10", "bet same"])
async def test_a_bet_that_the_qualifier_refuses_commits_no_buy_in(chat, cards, wait, line):
    await begin(chat, *EIGHT)
    assert "Qualifier" not in (await chat.type("p3", line)).text
    for person in "p1", "p2":
        await qualify(chat, cards, person, 10)
    await wait(600)
    assert await balances(chat, ["p1", "p3"]) == [900, 1000]


@in_terminal
async def test_a_first_bet_is_placed_though_a_copy_of_its_request_has_opened_the_table(
    chat, cards, house, monkeypatch
):
    async def twice(request, tournament, action):
        if isinstance(action, StartHeat):
            await act(request, tournament, action)
        return await act(request, tournament, action)

    await begin(chat, *EIGHT)
    act = house.qualifiers.act
    monkeypatch.setattr(house.qualifiers, "act", twice)
    cards.stack(WIN)
    await chat.type("p1", "bet 500")
    assert "Your stack is 1,500" in (await chat.type("p1", "stand")).text


@in_terminal
async def test_in_the_finals_channel_a_refusal_does_not_send_anyone_to_its_table(chat, wait):
    await start(chat, "p1", "p2", "p3")
    await wait(120)
    assert "your buy-in comes back" in (await confirm(chat, "p3", "tournament leave")).text
    assert "use join 50 in another channel or solo 50" in (await chat.type("p3", "bet 50")).text
    assert "bet was not placed" in (await chat.type("p1", "tournament play 50")).text


async def test_for_two_minutes_after_the_end(chat, cards, wait):
    cards.stack(deal_to("win", "push"))
    await begin(chat, "p1", "p2")
    await play_hand(chat, wait, {"p1": 100, "p2": 10})
    await confirm(chat, "p2", "tournament leave")
    await wait(0)
    assert "@p1 wins the tournament" in notice(chat).text
    await chat.type("you", "admin tournament open")
    await wait(119)
    for person in "p1", "p2":
        await assert_bet_is_refused(chat, person, "has just ended")
    await wait(1)
    cards.stack(LOSS)
    await chat.type("p1", "bet 500")
    assert await balance(chat, "p1") == 600


@in_terminal
async def test_a_final_that_ends_under_a_bet_does_not_turn_it_into_a_wallets(
    chat, house, wait, monkeypatch
):
    async def overtaken(request, action, *along, **options):
        if isinstance(action, PlaceBet):
            seen = await house.tournaments.at(request.place)
            cancel = request.part("cancel")
            await house.hosting.cancel(cancel, seen)
        return await act(request, action, *along, **options)

    await begin(chat, "p1", "p2")
    act = house.tables.act
    monkeypatch.setattr(house.tables, "act", overtaken)
    assert "takes no bet from you now" in (await chat.type("p1", "bet 500")).text
    assert await balance(chat, "p1") == 1000


@in_terminal
async def test_a_seat_at_the_ordinary_table_and_the_time_before_the_start_are_exceptions(chat):
    await enter(chat, *EIGHT)
    await chat.type("p9", "join")
    await chat.type("p1", "bet 50")
    await chat.type("p2", "join")
    await chat.type("you", "admin tournament start")
    await chat.type("p2", "bet 70")
    assert await balances(chat, ["p1", "p2"]) == [850, 830]


async def test_one_player_among_idle_accounts_wins_nothing(chat, cards, wait):
    await begin(chat, *EIGHT)
    await qualify(chat, cards, "p1", 10)
    await wait(600)
    assert "fewer than two entrants came to play" in notice(chat).text
    assert await balances(chat, EIGHT) == [1000] * 8


@in_terminal
async def test_the_pool_and_its_places_count_only_those_who_came(chat, cards, wait):
    await begin(chat, *EIGHT)
    await qualify(chat, cards, "p1", 10)
    await qualify(chat, cards, "p2", 10)
    await chat.type("p3", "tournament play")
    for person in "p3", "p4":
        await confirm(chat, person, "tournament leave")
    await wait(600)
    assert await balances(chat, ["p3", "p4", "p5"]) == [900, 1000, 1000]
    assert "The pool is 300 chips, all for the winner" in notice(chat).text
    assert "your buy-in goes back" in (await chat.type("p5", "tournament play")).text
    cards.stack(deal_to("win", "push") + deal_to("push", "push") * 2)
    await wait(120)
    for order in ("p1", "p2"), ("p2", "p1"), ("p1", "p2"):
        await play_hand(chat, wait, dict.fromkeys(order, 10))
    assert await balances(chat, ["p1", "p2"]) == [1200, 900]
    assert "2 people played for a pool of 300" in notice(chat).text


async def test_with_no_qualifier_whoever_misses_the_first_deal_is_refunded(chat, cards, wait):
    cards.stack(deal_to("win", "push"))
    await start(chat, "p1", "p2", "p3", "p4")
    await wait(120)
    await chat.type("p1", "bet 100")
    await chat.click("p2", notice(chat), "Play")
    assert "Still to come: @p3, @p4" in final(chat).text
    await wait(20)
    await wait(0)
    assert ("@p2" in final(chat).text, "@p3" in final(chat).text) == (True, False)
    assert await balances(chat, ["p1", "p2", "p3", "p4"]) == [900, 900, 1000, 1000]
    assert "The pool is 200 chips, all for the winner" in notice(chat).text
    assert "your buy-in goes back" in (await chat.click("p3", notice(chat), "Play")).text


@in_terminal
@pytest.mark.parametrize("line", ["tournament play", "bet 50"])
async def test_coming_counts_though_the_final_has_no_table_yet(chat, cards, wait, line):
    cards.stack(WIN)
    await start(chat, "p1", "p2", "p3")
    await wait(119)
    await chat.type("p9", "join 10")
    await wait(1)
    for person in "p1", "p2":
        await chat.type(person, line)
    assert await balance(chat, "p1") == 900
    await chat.type("p9", "stand")
    for seconds in 5, 2:
        await wait(seconds)
    assert "Still to come: @p3." in final(chat).text


@pytest.mark.parametrize("p2_leaves", [False, True])
async def test_a_final_to_which_only_one_comes_is_cancelled_undealt(chat, wait, p2_leaves):
    await start(chat, "p1", "p2")
    await wait(120)
    await chat.type("p1", "bet 100")
    if p2_leaves:
        await confirm(chat, "p2", "tournament leave")
    await wait(0 if p2_leaves else 20)
    await wait(0)
    assert "fewer than two entrants came to play" in notice(chat).text
    assert await balances(chat, ["p1", "p2"]) == [1000, 1000]
    assert "No shoe" not in (text := (await chat.type("p1", "verify")).text)
    assert "retired after" not in text


@on_discord
async def test_a_new_account_can_neither_give_nor_play_for_a_pool(chat, clock):
    chat.fake.directory.created_at["new"] = clock() - 7 * DAY_SECONDS + 60
    for channel, terms in ("a", "buy-in:10 in:1h"), ("b", "prize:10 in:1h"), ("c", "in:1h"):
        await chat.type("you", f"admin tournament open {terms}", channel=channel)

    async def is_refused(line, channel="a"):
        return "must be 7 days old" in (await chat.type("new", line, channel=channel)).text

    assert await is_refused("give @p1 5")
    assert [await is_refused("tournament join", each) for each in "abc"] == [True, True, False]
    assert "You gave" in (await chat.type("p1", "give @new 5")).text
    await chat.type("you", "admin settings min_account_days 0")
    assert "You gave" in (await chat.type("new", "give @p1 5")).text
    await chat.type("you", "admin settings min_account_days 7")
    clock.advance(60)
    assert "You are in" in (await chat.type("new", "tournament join", channel="a")).text


@in_terminal
async def test_the_earlier_finisher_wins_a_tie_in_the_qualifier(chat, cards, clock):
    await begin(chat, *EIGHT)
    for person in ["p3", "p8", "p1", "p2", "p7", "p6", "p5", "p4"]:
        await qualify(chat, cards, person, 10, [PUSH] * 3)
        clock.advance(1)
    assert [person for person in EIGHT if f"@{person}" not in notice(chat).text] == ["p4"]


@in_terminal
async def test_a_withdrawn_entrant_cannot_play_on(chat, cards):
    await begin(chat, *EIGHT)
    cards.stack(WIN)
    hand = (await chat.type("p1", "tournament play 100")).last
    table = (await chat.type("p2", "tournament play")).last
    for person, screen, label in ("p1", hand, "Stand"), ("p2", table, "Bet 100"):
        await confirm(chat, person, "tournament leave")
        assert "are out of it" in (await chat.click(person, screen, label)).text
        assert "are out of it" in (await chat.type(person, "tournament play")).text


@in_terminal
@pytest.mark.parametrize("entrants", [2, 8], ids=["final", "qualifier"])
@pytest.mark.parametrize(
    ("bar", "why"), [({"is_banned": True}, "banned you"), ({"break_until": 2e9}, "on a break")]
)
async def test_a_ban_or_a_break_stops_a_tournament_bet_before_it_has_unseated_anyone(
    chat, house, entrants, bar, why
):
    """Unseating takes further commits, which a crash may cut off."""
    await begin(chat, *EIGHT[:entrants])
    await chat.type("p1", "tournament play")
    profile = (await house.context.person(HOME, "p1")).profile
    await house.store.commit(HOME, "bar", 0, [save_profile("p1", replace(profile, **bar))])
    assert why in (await chat.type("p1", "bet 100")).text
