"""A tournament from its opening to its prizes."""

import re

import pytest

from adapters.slack.connection import SlackConnection
from core.chat.platform import Undelivered
from core.house.tournaments import entries
from tests.scenarios.conftest import in_terminal, on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance, deal
from tests.scenarios.tournaments import (
    EIGHT,
    LOSS,
    WIN,
    begin,
    deal_to,
    enter,
    final,
    get_ready,
    notice,
    play_hand,
    qualify,
)


async def test_two_entrants_play_a_final_for_the_pool(chat, cards, wait):
    await chat.type("you", "admin tournament open hands:3 buy-in:100 prize:5k in:30m")
    await chat.click("p1", notice(chat), "Join")
    await chat.type("p2", "tournament join")
    assert "2 entrants: @p1 and @p2" in notice(chat).text
    assert await balance(chat, "p1") == 900
    cards.stack(deal_to("win", "loss") + deal_to("push", "push") * 2)
    await wait(1800)
    await wait(120)

    await chat.type("p1", "bet 377")
    assert "has bet" in final(chat).text
    # As a whole word, since a fingerprint may hold those digits.
    assert not re.search(r"\b377\b", " ".join(message.text for message in chat.messages()))
    await chat.click("p2", final(chat), "Bet 100")
    assert "@p1 to act" in final(chat).text
    assert "Hint" not in final(chat).buttons
    for person in "p1", "p2":
        await chat.click(person, final(chat), "Stand")
    await wait(0)
    assert "1,377" in notice(chat).text
    assert "2 hands left" in final(chat).text
    assert "@p2 acts first" in final(chat).text
    await play_hand(chat, wait, {"p2": 10, "p1": 10})
    await play_hand(chat, wait, {"p1": 10, "p2": 10})

    assert "The final is over" in final(chat).text
    assert chat.messages()[-1] == notice(chat)
    assert "@p1 wins the tournament" in notice(chat).text
    assert [await balance(chat, person) for person in ("p1", "p2")] == [6100, 900]
    assert "Won by @p1" in (await chat.type("p2", "leaderboard champions")).text
    assert (await chat.type("p1", "stats")).text == "Tournaments: 1 played, 1 won"
    await chat.type("p3", "join")
    assert "has not bet yet" in chat.table().text
    assert "Blackjack tournament" in "".join(message.text for message in chat.messages())


async def test_a_qualifier_is_private_and_sends_seven_on(chat, cards, wait):
    await begin(chat, *EIGHT)
    ping = chat.messages()[-1]
    table = (await chat.click("p1", ping, "Play")).last
    for hand in WIN, LOSS, LOSS:
        cards.stack(hand)
        table = (await chat.click("p1", table, "Bet 100")).last
        table = (await chat.click("p1", table, "Stand")).last
    assert "finished, with a stack of 900" in table.text
    assert "Finished: 1 of 8" in notice(chat).text
    assert "900" not in (await chat.type("p2", "tournament standings")).text + notice(chat).text
    for person in EIGHT[1:]:
        await qualify(chat, cards, person, 10, [WIN] * 3)

    assert "@p1" not in notice(chat).text
    assert "#8 of 8" in (await chat.type("p1", "tournament standings")).text
    assert ping.id not in [message.id for message in chat.messages()]
    assert "not in this" in (await chat.type("p1", "tournament play")).text
    for person in EIGHT[1:]:
        assert "You are ready" in (await chat.click(person, chat.messages()[-1], "Play")).text
    assert final(chat).text.count("1,000") == 7


@platforms_only
async def test_only_the_calls_ping(chat, cards, wait):
    await begin(chat, *EIGHT)
    assert [each.pinged for each in chat.messages()] == [set(), set(EIGHT)]
    for person in "p1", "p2":
        await qualify(chat, cards, person, 10, [WIN])
    await wait(600)
    assert [each.pinged for each in chat.messages()] == [set(), {"p1", "p2"}]
    await wait(119)
    assert len(chat.messages()) == 2
    await wait(1)
    assert [each.pinged for each in chat.messages()] == [set(), {"p1", "p2"}, set()]


@on_discord
async def test_a_slow_final_amid_chat_pings_each_once_and_seldom_comes_down(chat, cards, wait):
    cards.stack(deal_to("push", "push") * 4)
    await begin(chat, "p1", "p2", terms="hands:12")
    posts = {message.id: message for message in chat.messages()}
    for order in [("p1", "p2"), ("p2", "p1")] * 2:
        chat.talk()
        for person in order:
            await chat.type(person, "bet 10")
        for person in order:
            await wait(29)
            posts |= {message.id: message for message in chat.messages()}
            await chat.type(person, "play stand")
        await wait(5)
    hurried = [each.pinged for each in posts.values() if "waiting for you" in each.text]
    assert hurried == [{"p1"}, {"p2"}]
    assert sum("Tournament final" in each.text for each in posts.values()) == 2


@in_terminal
async def test_bots_let_the_round_before_a_final_end(chat, cards, wait):
    await chat.type("p3", "bots add basic")
    cards.stack(deal_to("win", "win"))
    await chat.type("p3", "bet 100")
    await begin(chat, "p1", "p2")
    await chat.type("p3", "stand")
    assert await balance(chat, "p3") == 1100


@on_slack
async def test_a_result_gets_its_names_though_the_first_edit_fails(chat, cards, wait, monkeypatch):
    async def fail(_connection, _place, message_id, _message):
        if message_id != first_message:
            raise Undelivered

    await begin(chat, *EIGHT)
    await chat.type("p1", "tournament play")
    await qualify(chat, cards, "p5", 10, [WIN])
    first_message = notice(chat).id
    with monkeypatch.context() as patch:
        patch.setattr(SlackConnection, "edit", fail)
        await wait(600)
    assert "@someone wins" in notice(chat).text
    await wait(15)
    assert "@p5 wins" in notice(chat).text


@on_discord
async def test_pings_fill_as_few_posts_as_fit(chat, house):
    people = [f"p{number}" for number in range(85)]
    await enter(chat, *people, terms="")
    await chat.type("you", "admin tournament start")
    _, full, rest = chat.messages()
    assert (len(full.pinged), full.pinged | rest.pinged) == (84, set(people))
    assert "It closes" in full.text


@in_terminal
async def test_the_deadline_stands_open_hands_and_charges_unplayed_ones(chat, cards, wait):
    await begin(chat, *EIGHT)
    await qualify(chat, cards, "p1", 100, [WIN])
    cards.stack(LOSS)
    await chat.type("p2", "tournament play 500")
    await chat.type("p3", "tournament play")
    await wait(600)
    assert [line.split() for line in notice(chat).text.splitlines() if "@" in line] == [
        ["@p1", "1,080"],
        ["@p2", "480"],
    ]
    assert "no hand, so you are out" in (await chat.type("p3", "tournament standings")).text


@in_terminal
async def test_the_earlier_finisher_wins_a_tie(chat, cards):
    await begin(chat, *EIGHT)
    for person in reversed(EIGHT):
        await qualify(chat, cards, person, 10)
    assert ("@p8" in notice(chat).text, "@p1" in notice(chat).text) == (True, False)


@in_terminal
async def test_a_lone_qualifier_takes_the_whole_pool(chat, cards, wait):
    await begin(chat, *EIGHT)
    await chat.type("p1", "tournament play")
    await qualify(chat, cards, "p5", 10)
    await wait(600)
    assert [await balance(chat, person) for person in ("p1", "p2", "p5")] == [900, 1000, 1100]


@in_terminal
async def test_typed_moves_go_to_the_qualifier_before_a_solo_hand(chat, cards):
    await begin(chat, *EIGHT)
    for line in "solo 50", "tournament play 20":
        cards.stack(WIN)
        await chat.type("p1", line)
    assert "Hints are off" in (await chat.type("p1", "hint")).text
    assert "Qualifier" in (await chat.type("p1", "stand", channel="den")).text
    assert "Solo" in (await chat.type("p1", "stand")).text


@in_terminal
async def test_a_typed_bet_in_mid_tournament_takes_nothing_from_the_wallet(chat, cards, wait):
    await begin(chat, *EIGHT)
    await qualify(chat, cards, "p2", 10, [WIN])
    await chat.type("p1", "tournament play")
    cards.stack(WIN)
    assert "Qualifier" in (await chat.type("p1", "bet 50")).text
    await chat.type("p1", "stand")
    assert "1 hand, and your stack is 1,050" in (await chat.type("p1", "tournament standings")).text
    await wait(600)
    assert "count as present" in (await chat.type("p1", "bet 50")).text
    assert await balance(chat, "p1") == 900


@in_terminal
async def test_the_call_to_the_final_takes_the_keys_from_a_solo_table(chat, wait):
    await enter(chat, "p1", "p2", "p3")
    await chat.type("p2", "solo")
    await chat.type("you", "admin tournament start")
    await wait(120)
    await chat.type("p2", "3")
    assert "@p2  1,000  has bet" in final(chat).text
    assert "replaces the last" in (await chat.type("p2", "bet 20")).text
    await chat.type("you", "admin kick p3")
    assert "out of the final" in (await chat.type("p3", "bet 20")).text


@in_terminal
async def test_a_short_stack_is_not_sent_for_more_chips(chat, cards):
    await begin(chat, *EIGHT)
    await qualify(chat, cards, "p1", 400, [LOSS, LOSS])
    answer = (await chat.type("p1", "tournament play 300")).last
    assert ("stack has 200 free" in answer.text, answer.buttons) == (True, {})
    assert "stack of 0" in (await qualify(chat, cards, "p1", "all", [LOSS])).text
    assert "have finished" in (await chat.type("p1", "tournament play 10")).text


@in_terminal
async def test_lost_insurance_is_gone_from_the_stack_at_once(chat, cards):
    await begin(chat, *EIGHT)
    cards.stack("5S AD 6H 7C")
    await chat.type("p1", "tournament play 500")
    await chat.type("p1", "play insure")
    assert "stack has 250 free" in (await chat.type("p1", "double")).text


async def test_the_final_waits_for_the_round_at_the_table(chat, cards, wait):
    cards.stack(WIN)
    await deal(chat, "p3")
    await chat.type("p4", "bet 50")
    await begin(chat, "p1", "p2")
    assert "kept for a tournament" in (await chat.type("p5", "bet 50")).text
    await chat.type("p3", "play stand")
    await wait(2)
    assert "@p3 wins 100" in "".join(message.text for message in chat.messages())
    for seconds in 4, 2:
        await wait(seconds)
    assert "closed, after 1 round" in chat.messages()[0].text
    assert "hand 1 of 3" in final(chat).text
    assert [await balance(chat, person) for person in ("p3", "p4")] == [1100, 1000]
    assert "Solo" in (await chat.type("p3", "join")).last.buttons


@in_terminal
async def test_a_final_that_nobody_plays_is_cancelled(chat, cards, wait):
    cards.stack(deal_to("win", "loss") * 2)
    await begin(chat, "p1", "p2")
    for seconds in (20, 30, 30) * 2:
        await wait(seconds)
    await wait(0)
    assert "nobody played" in notice(chat).text
    assert await balance(chat, "p1") == 1000


@in_terminal
async def test_the_finals_shoe_can_be_verified(chat, cards, wait):
    await chat.type("p1", "solo 10")
    await begin(chat, "p1", "p2")
    await chat.type("p2", "tournament play")
    while "is over" not in final(chat).text:
        await chat.type("p1", "bet 10")
        await wait(10)
    assert "Passed." in (await chat.type("p1", "verify")).text
    await wait(60)
    cards.stack("AS 9D KH 7C")
    await chat.type("p3", "solo 10")
    assert "solo shuffle" in (await chat.type("p3", "verify")).text


@in_terminal
async def test_it_keeps_the_rules_of_its_opening_with_its_own_limits(chat):
    await chat.type("you", "admin set decks 2")
    await chat.type("you", "admin set min_bet 100")
    await enter(chat, "p1", "p2")
    await chat.type("you", "admin set decks 8")
    await chat.type("you", "admin tournament start")
    await get_ready(chat, "p1", "p2")
    await chat.type("you", "admin set decks 1")
    assert ("2 decks" in final(chat).text, "(10 to 500)" in final(chat).text) == (True, True)
    assert list((await chat.click("p1", final(chat), "Other…")).form.values) == ["amount"]
    assert "kept for a tournament" in (await chat.type("p1", "bots add")).text
    assert "🤖" not in final(chat).text


@in_terminal
async def test_entries_are_checked(chat, monkeypatch, wait):
    monkeypatch.setattr(entries, "MOST_ENTRANTS", 2)
    await chat.type("you", "admin chips set p4 99")
    await enter(chat, "p1")
    assert "already" in (await chat.type("p1", "tournament join")).text
    assert "1 short" in (await chat.type("p4", "tournament join")).text
    await chat.type("p2", "tournament join")
    assert "is full" in (await chat.type("p3", "tournament join")).text
    assert "is on in #lobby" in (await chat.type("you", "admin tournament open")).text
    assert "100 chips are back" in (await chat.click("p2", old := notice(chat), "Leave")).text
    await wait(600)
    assert "at least two" in notice(chat).text
    assert [await balance(chat, person) for person in ("p1", "p2")] == [1000, 1000]
    await chat.type("you", "admin tournament open")
    assert "is over" in (await chat.click("p2", old, "Join")).text


@in_terminal
@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ("hands 5 buy-in 100 prize 5k in 30m", "5 hands"),
        ("IN 1h 30m, Buy In 1 000", "buy-in is 1,000"),
        ("buyin=50 prize: 2 k", "pool is 2,000"),
        ("30m", "needs a name"),
        ("5 prize 100", "needs a name"),
        ("in 30", "with its unit"),
        ("in 59s", "a minute to a week"),
        ("in 8 days", "a minute to a week"),
        ("hands 2", "3 to 30"),
        ("buy-in 100 500", "could be one amount"),
        ("hands 5 6", "3 to 30"),
        ("prize all", "0 to 1,000,000,000"),
        ("hands 5 hands 6", "twice"),
        ("prize", "missing"),
    ],
)
async def test_typed_terms_are_named(chat, terms, said):
    answer = await chat.type("you", f"admin tournament open {terms}")
    assert said in answer.text + "".join(message.text for message in chat.messages())


@in_terminal
async def test_the_number_of_hands_may_come_before_its_name(chat):
    assert "is missing" in (await chat.type("you", "admin tournament open buy in 5 hands")).text
    await chat.type("you", "admin tournament open 5 hands buy-in 100")
    assert "5 hands from a stack" in notice(chat).text
