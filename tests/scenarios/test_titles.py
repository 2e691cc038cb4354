"""Boards and titles go to those who earned them."""

import pytest

from core.house.coaching.grading import count_grades
from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Server
from core.house.store.boards import RICHEST
from core.house.store.changes import Rank
from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import balance, confirm
from tests.scenarios.tournaments import LOSS, WIN

HOME = Server("terminal", "home")


async def play(chat, cards, person, bet, hand):
    cards.stack(hand)
    await chat.type(person, f"solo {bet}")
    await chat.type(person, "solo stand")


async def board(chat, name, person="p1"):
    return (await chat.type(person, f"leaderboard {name}")).text


def ranks(message):
    """Each row's rank and name."""
    return [tuple(line.split()[:2]) for line in message.text.splitlines() if line[:1].isdigit()]


async def test_being_forgotten_wipes_no_losses(chat, cards, clock):
    await play(chat, cards, "p2", 10, WIN)
    await play(chat, cards, "p1", 500, LOSS)
    await confirm(chat, "p1", "me forget")
    await play(chat, cards, "p1", 500, WIN)
    for name in "week", "season", "win":
        text = await board(chat, name)
        assert ("@p1" in text, "since your data was erased" in text) == (False, True)
    assert "@p1" in await board(chat, "richest")

    clock.advance(7 * DAY_SECONDS)
    await play(chat, cards, "p1", 500, WIN)
    assert ("@p1" in await board(chat, "week"), "@p1" in await board(chat, "win")) == (True, False)
    await confirm(chat, "you", "admin season end")
    assert "Largest net winner: @p2, +10" in await board(chat, "champions")
    await play(chat, cards, "p1", 20, WIN)
    assert "number 1 of 1, with +20" in await board(chat, "season")


@in_terminal
async def test_that_lasts_as_long_as_the_season_and_no_longer(chat, cards, house, redis):
    await confirm(chat, "p1", "me forget")
    await redis.delete(*await redis.keys("*:profile:*"))  # The marker's 90 days are over.
    await play(chat, cards, "p1", 500, WIN)
    await house.store.commit(
        HOME, "grades", 0, [count_grades("p1", {"decisions": 50, "correct": 50}, 1)]
    )
    assert "@p1" not in await board(chat, "season") + await board(chat, "accuracy")
    await confirm(chat, "you", "admin season end")
    (week,) = await redis.keys("*:excluded:*")
    assert await redis.ttl(week) > 0


@in_terminal
@pytest.mark.parametrize("season", [1, 2])
async def test_on_the_board_a_hinted_decision_is_no_best_move(chat, cards, house, season):
    if season == 2:
        await confirm(chat, "you", "admin season end")
    await play(chat, cards, "p1", 10, WIN)
    await house.settled()
    rest = count_grades("p1", {"decisions": 48, "correct": 48}, season)
    await house.store.commit(HOME, "rest", 0, [rest])
    cards.stack(WIN)
    for line in "solo 10", "hint", "solo stand":
        await chat.type("p1", line)
    assert "number 1 of 1, with 98.0%" in await board(chat, "accuracy")
    assert "49 of 49 decisions without a hint" in (await chat.type("p1", "stats")).text


@in_terminal
async def test_nor_is_a_hard_decision_that_is_left_to_the_table(chat, cards, house):
    await chat.type("p1", "daily")
    await house.store.commit(
        HOME, "rest", 0, [count_grades("p1", {"decisions": 49, "correct": 49}, 1)]
    )
    cards.stack(f"{WIN} 9S TD 3H 9C")  # Standing is right on the 20, and costly on the 12.
    for line in ["join 10", "leave"] * 2:
        await chat.type("p1", line)
    assert "number 1 of 1, with 98.0%" in await board(chat, "accuracy")


async def test_equal_scores_share_a_rank(chat):
    await chat.type("you", "admin chips grant @p3 1")
    await chat.type("you", "admin chips take @p4 1")
    for person in "p1", "p2", "p3", "p4":
        await chat.type(person, "daily")
    for person in "p1", "p2":
        shown = (await chat.type(person, "leaderboard")).last
        assert [rank for rank, _ in ranks(shown)] == ["1.", "2.", "2.", "4."]
        assert "You are number 2 of 4" in shown.text


@in_terminal
async def test_a_board_has_pages_which_skip_the_banned_and_carry_a_tie_over(chat, house):
    scores = {f"p{number}": 100 - number for number in range(1, 25)} | {"p12": 89}
    await house.store.commit(
        HOME, "ranks", 0, [Rank(RICHEST, who, score) for who, score in scores.items()]
    )
    for person in "p2", "p15", "p24":
        await chat.type("you", f"admin ban {person}")
    pages = [(await chat.type("p23", "leaderboard")).last]
    while "Next" in pages[-1].buttons:
        pages.append((await chat.click("p23", pages[-1], "Next")).last)
    rows = [row for page in pages for row in ranks(page)]
    assert [len(ranks(page)) for page in pages] == [10, 10, 1]
    assert [rank for rank, _ in rows] == [f"{n}." for n in [*range(1, 11), 10, *range(12, 22)]]
    assert {name for _, name in rows} == {f"@{who}" for who in scores} - {"@p2", "@p15", "@p24"}
    assert "You are number 21 of 21" in pages[0].text
    await chat.click("p23", pages[-1], "Share")
    assert ranks(chat.messages()[-1]) == [("21.", "@p23")]
    await house.store.servers.delete(HOME)  # Nobody on this board has a wallet to audit.


async def test_richest_counts_staked_chips_and_a_reset_clears_it(chat, cards):
    cards.stack(LOSS)
    await chat.type("p1", "solo 400")
    assert "with 1,000 chips" in await board(chat, "richest")
    await chat.type("p1", "solo stand")
    assert "with 600 chips" in await board(chat, "richest")
    await confirm(chat, "you", "admin chips reset")
    assert "Nobody is on this board" in await board(chat, "richest")


async def test_a_seasons_end_first_stands_the_solo_hands_of_over_ten_minutes(chat, cards, clock):
    for person, seconds in ("p1", 2), ("p2", 599):
        cards.stack(WIN)
        await chat.type(person, "solo 100")
        clock.advance(seconds)
    await chat.type("p1", "hint")
    await confirm(chat, "you", "admin season end")
    assert "Largest net winner: @p1, +100" in await board(chat, "champions", "p3")
    assert [await balance(chat, person) for person in ("p1", "p2")] == [1100, 900]
    assert "Nobody is on this board" in await board(chat, "season")


async def test_a_season_is_not_ended_where_play_is_barred(chat):
    question = (await chat.type("you", "admin season end")).last
    await chat.type("you", "admin settings channels #den")
    assert "not allowed in this channel" in (await chat.type("you", "admin season end")).text
    assert (
        "not allowed in this channel" in (await chat.click("you", question, "End the season")).text
    )
    assert chat.messages() == []
    assert "End season 1?" in (await chat.type("you", "admin season end", channel="den")).text


@in_terminal
async def test_every_pontoon_counts(chat, cards):
    await chat.type("you", "admin set game pontoon")
    cards.stack("AS 9D KH 7C")
    await chat.type("p1", "solo 10")
    cards.stack("AS 9D AH 8C KS QS")
    await chat.type("p1", "solo 10")
    await chat.type("p1", "solo split")
    assert "Blackjacks: 3" in (await chat.type("p1", "stats")).text
