"""A sitting has one message, which comes down to the bottom only when it must."""

from tests.fakes.slack import Fault
from tests.scenarios.conftest import on_discord, on_slack, platforms_only
from tests.scenarios.steps import deal, seat

WINS = "TS 9D KH 8C "
TWO_WIN = "TS TH 9D  KH KD 8C "


async def test_the_next_round_rewrites_the_message_and_the_result_stays_until_the_deal(chat, cards):
    cards.stack(TWO_WIN + "5S 5H 6D  5D 5C TH")
    await deal(chat, "p1", "p2")
    first = chat.table()
    for person, label in [("p1", "Stand"), ("p2", "Stand"), ("p1", "Bet 50")]:
        await chat.press(person, label)
    for fact in (
        "round 2",
        "Last round",
        "@p2 wins 100 · balance 1,100",
        "@p1 wins 100 · now bets 50",
    ):
        assert fact in chat.table().text
    await chat.press("p2", "Same bet")
    (table,) = chat.messages()
    assert (table.id, "wins" in table.text) == (first.id, False)


async def test_a_closed_table_shrinks_and_the_next_sitting_has_its_own_message(chat, cards, wait):
    cards.stack("TS TH 9D  KH 6D 8C " + WINS)
    await deal(chat, "p1", "p2")
    for person, label in [("p1", "Stand"), ("p2", "Stand"), ("p2", "Leave"), ("p1", "Bet 50")]:
        await chat.press(person, label)
    await chat.press("p1", "Stand")
    await wait(601)
    summary = "The table is closed, after 2 rounds of blackjack.\n@p1 +150, @p2 −100"
    assert chat.table().text.removesuffix("\n\n[j] Join") == summary
    await chat.press("p3", "Join")
    old, new = chat.messages()
    assert (old.text.startswith(summary), "round 3" in new.text) == (True, True)


@platforms_only
async def test_a_sitting_with_no_round_leaves_no_trace_after_the_next(chat):
    await seat(chat, "p1")
    await chat.type("you", "admin close")
    await seat(chat, "p1")
    assert len(chat.messages()) == 1


@on_discord
async def test_it_comes_down_between_rounds_and_at_most_once_a_minute(chat, cards, clock):
    cards.stack(WINS * 4)
    await chat.type("p1", "bet 10")
    first = chat.table().id
    await chat.press("p1", "Stand")
    chat.talk()
    clock.advance(59)
    assert (await chat.type("p1", "bet 10")).last.links[0].endswith(first)
    clock.advance(2)
    assert (await chat.type("p2", "join")).last.links
    await chat.type("p2", "leave")
    await chat.press("p1", "Stand")
    assert chat.table().id == first
    assert (await chat.press("p1", "Same bet")).text == ""
    (table,) = chat.messages()
    assert (table.id != first, "to act" in table.text) == (True, True)


@on_discord
async def test_in_a_quiet_channel_it_stays_until_it_is_old(chat, cards, wait, clock):
    cards.stack(WINS * 8)
    await chat.type("p1", "bet 10")
    first = chat.table().id
    await wait(150)
    assert chat.messages()[1].pinged == {"p1"}  # That is no chat.
    for minutes in range(9, 55, 9):
        await chat.press("p1", "Stand")
        clock.advance(9 * 60)
        await chat.press("p1", "Same bet")
        assert (chat.table().id == first) == (minutes < 50)
    assert len(chat.messages()) == 1


@on_slack
async def test_on_slack_a_typed_bet_brings_it_down_and_notifies_nobody(chat, cards, clock):
    cards.stack(WINS * 4)
    await chat.type("p1", "bet 10")
    first = chat.table().id
    await chat.press("p1", "Stand")
    assert first.replace(".", "") in (await chat.type("p1", "bet 10")).last.links[0]
    clock.advance(61)
    for label in ("Stand", "Same bet", "Stand"):
        await chat.press("p1", label)
    assert chat.table().id == first
    assert (await chat.type("p2", "join")).last.links == []
    (table,) = chat.messages()
    assert (table.id != first, table.pinged) == (True, set())
    assert "@p1 wins 10" in table.text
    assert "someone" not in table.text


@on_slack
async def test_where_edits_are_barred_a_post_names_its_players(chat):
    chat.slack.faults.plan("chat.update", Fault(error="edit_window_closed"), 100)
    await seat(chat, "p1")
    (table,) = chat.messages()
    assert "@p1" in table.text
    assert chat.slack.requests["chat.postMessage"] == 2
