"""What people really type. The many spellings of each are in tests/core/chat/."""

import re

import pytest

from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import balance, seat

# Discord offers only the commands and choices that there are, and sends each option apart.
lines_only = pytest.mark.parametrize("chat", ["slack", "terminal"], indirect=True)
discord_only = pytest.mark.parametrize("chat", ["discord"], indirect=True)


async def staked(chat, line):
    """What p1 has on the table after typing this. p2 keeps it from being dealt."""
    await chat.type("p1", line)
    answer = (await chat.type("p1", "balance")).text
    return int(found[1].replace(",", "")) if (found := re.search(r"([\d,]+) on", answer)) else 0


@lines_only
async def test_a_space_never_turns_one_bet_into_two_in_silence(chat):
    await seat(chat, "p1", "p2")
    assert await staked(chat, "bet 10 500") == 510
    await chat.type("you", "admin set max_bet 20 000")
    await chat.type("you", "admin chips set @p1 50 000 for the test")
    refusal = (await chat.type("p1", "bet 10\N{NARROW NO-BREAK SPACE}500")).text
    assert "could be one amount or two" in refusal
    ways = re.findall(r"type (?:/blackjack )?([\w ,]+)", refusal)
    assert [await staked(chat, way) for way in ways] == [10_500, 510]
    assert "pairs 10 21+3 500" in (await chat.type("p1", "bet 100 10 500")).text
    assert await staked(chat, "bet 1 000") == 1000


@discord_only
async def test_options_that_come_apart_leave_no_doubt(chat):
    await seat(chat, "p1", "p2")
    await chat.type("you", "admin set max_bet 20k")
    await chat.type("you", "admin chips set @p1 50k")
    assert await staked(chat, "bet amount:10 pairs:500") == 510
    assert await staked(chat, "join 10 500") == 10_500


@lines_only
async def test_a_word_after_an_amount_is_no_reason(chat):
    for amount in ("5 mil", "1 billion", "5 grand"):
        answer = await chat.type("you", f"admin chips set @p1 {amount}")
        assert "could be one amount" in answer.text
    assert await balance(chat, "p1") == 1000


async def test_amounts_are_read_as_people_write_them(chat):
    await seat(chat, "p1", "p2")
    assert await staked(chat, "bet *٥٠$*") == 50  # noqa: RUF001
    assert await staked(chat, "bet 10% 1.55%") == 115
    assert "cut down to the table's maximum" in (await chat.type("p1", "join 60%")).text
    assert "gave @p2 50 chips" in (await chat.type("p1", "give @p2 10%")).text
    assert "not 0" in (await chat.type("p1", "give @p2 0.1%")).text
    assert "now has 225" in (await chat.type("you", "admin chips take @p1 50%")).text
    await chat.submit("p1", (await chat.press("p1", "Other…")).form, amount="all in")
    assert await balance(chat, "p1") == 225


@lines_only
async def test_a_line_is_understood_as_people_put_it(chat, cards):
    cards.stack("2S AD 3H 7C 4C")
    assert "join 50" in (await chat.type("p1", "deal")).text
    await chat.type("p1", "100")
    assert "not 0" in (await chat.type("p1", "play insure 0.1%")).text
    await chat.type("p1", "play insure 2%")
    await chat.type("p1", "hit me")
    assert "2♠ 3♥ 4♣" in chat.table().text
    await chat.type("p1", "give 50 to @p2")
    assert "832 chips" in (await chat.type("p1", "`balance`")).text
    assert "since Monday" in (await chat.type("p1", "*leaderboard weekly*")).text
    assert "on a break" in (await chat.type("p2", "me break *７d*")).text  # noqa: RUF001


async def test_rules_pasted_from_a_document_are_read(chat):
    pasted = "max_bet\N{NO-BREAK SPACE}= 1’000\nside_bets = [“pairs”, “21+3”]"
    answer = await chat.type("you", "admin import", file=pasted.encode())
    assert "500 → 1,000" in answer.text


async def test_as_many_bots_sit_down_as_fit(chat):
    await chat.type("you", "admin set seats 3")
    await seat(chat, "p1")
    assert "seated 2 of the 6 bots" in (await chat.type("p1", "bots add basic 6")).text
    assert chat.table().text.count("Basic bot") == 2


async def test_a_bare_play_leads_to_a_table(chat, cards):
    cards.stack("TS 9D KH 8C")
    offer = (await chat.type("p1", "play")).last
    await chat.click("p1", (await chat.click("p1", offer, "Solo")).last, "Bet 10")
    assert "Stand" in (await chat.type("p1", "play")).last.buttons
    await chat.click("p2", (await chat.type("p2", "play")).last, "Join the table")
    assert "Show the table" in (await chat.type("p2", "play")).last.buttons
    await chat.type("you", "admin settings channels #den")
    assert "It is played in #den" in (await chat.type("p3", "play")).text


@in_terminal
async def test_top_and_lb_are_the_leaderboard(chat):
    assert "By chips in the wallet" in (await chat.type("p1", "top 10")).text
    assert "since Monday" in (await chat.type("p1", "lb week")).text


@in_terminal
async def test_help_explains_the_tables_terms_and_offers_a_hand(chat):
    await chat.type("you", "admin set blackjack_pays 6:5")
    page = (await chat.type("p1", "help")).last
    text = " ".join(page.text.split())
    assert all(each in text for each in ("A soft hand", "The shoe", "At 6:5, a bet of 10 wins 12"))
    assert "Bet 10" in (await chat.click("p1", page, "Solo")).last.buttons


@in_terminal
async def test_a_board_tells_a_banned_person_why_they_are_not_on_it(chat):
    await chat.type("p1", "daily")
    await chat.type("you", "admin ban @p1")
    assert "while you are banned" in (await chat.type("p1", "top")).text


@in_terminal
async def test_an_exercise_takes_the_moves_that_it_lists(chat):
    await chat.type("you", "admin settings language de")
    for command in "puzzle", "practice":
        await chat.type("p1", command)
        assert "ist am besten" in (await chat.type("p1", f"{command} halten")).text
