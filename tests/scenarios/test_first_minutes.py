"""What a newcomer is told, and that every answer leads somewhere."""

import pytest

from core.house.model.calendar import DAY_SECONDS
from tests.scenarios.conftest import on_discord, platforms_only
from tests.scenarios.steps import balance, deal

WELCOME = "Welcome! You have 1,000 chips to play with."
LOSER = "TS TD 6H TC"


@pytest.mark.parametrize("line", ["leaderboard", "play hit", "rules"])
async def test_any_first_answer_tells_the_chips_once_and_offers_a_hand(chat, line):
    first = (await chat.type("p1", line)).last
    assert f"{WELCOME} Press Play to start." in first.text
    assert "Welcome" not in (await chat.type("p1", line)).text
    assert "Bet 10" in (await chat.click("p1", first, "Play")).last.buttons


async def test_a_first_seat_a_first_bet_and_a_first_solo_hand_tell_the_chips(chat, cards):
    assert f"{WELCOME} You have a seat. Choose a bet" in (await chat.type("p1", "join")).text
    first_bet = (await chat.press("p2", "Bet 50")).last
    assert f"{WELCOME} Your bet is in: 50." in first_bet.text
    assert "@p2" in chat.table().text
    assert "Get closer to 21" in (await chat.click("p2", first_bet, "How to play")).text
    cards.stack(LOSER)
    assert "You have 900 chips to play with" in (await chat.type("p3", "solo 100")).text


async def test_nobody_is_welcomed_who_has_played_or_may_not(chat, cards):
    await chat.type("p1", "daily")
    await chat.type("you", "admin ban @p2")
    for person in ("p1", "p2"):
        assert "Welcome" not in (await chat.type(person, "leaderboard")).text


@platforms_only
async def test_where_play_is_not_allowed_the_welcome_names_the_channel(chat):
    await chat.type("you", "admin settings channels #vip")
    first = (await chat.type("p1", "rules")).last
    assert (f"{WELCOME} You can play in #vip." in first.text, first.buttons) == (True, {})


@on_discord
async def test_a_command_whose_result_is_in_the_channel_says_what_it_did(chat, cards):
    cards.stack(LOSER)
    await chat.type("p1", "daily")
    assert (await chat.type("p1", "join")).text.startswith("You have a seat. Choose a bet")
    assert (await chat.type("p1", "bet 20 5")).text.startswith("Your bet is in: 20, 5 on pairs.")
    assert (await chat.type("p1", "play stand")).text.startswith("Your move was Stand.")
    assert "bottom of the channel" in (await chat.type("p1", "table")).text
    assert "Basic bot 1 has a seat" in (await chat.type("p1", "bots add basic")).text


async def test_a_refusal_offers_the_step_that_it_names(chat):
    await chat.type("p1", "daily")
    await chat.click("p1", (await chat.type("p1", "leave")).last, "Join")
    assert "@p1" in chat.table().text
    refusal = (await chat.type("p1", "tournament standings")).last
    assert "Champions" in (await chat.click("p1", refusal, "Past winners")).text


async def test_the_daily_tells_of_the_next_and_leads_to_the_players_table(chat):
    claimed = (await chat.type("p1", "daily")).last
    assert "Your next daily is ready on 16 Jan" in claimed.text
    assert "Solo blackjack" in (await chat.click("p1", claimed, "Play")).text
    await chat.type("p2", "join")
    assert (await chat.type("p2", "daily")).last.buttons == {"Play": "join"}


async def test_buttons_lead_from_the_lobby_through_going_broke_to_the_next_day(chat, cards, wait):
    async def press(label):
        return (await chat.click("p1", table, label)).messages[0]

    async def lose(label):
        nonlocal table
        cards.stack(LOSER)
        table = await press(label)
        assert not {"Double", "Bailout"} & set(table.buttons)
        table = await press("Stand")

    await chat.type("you", "admin settings starting_chips 50")
    await chat.type("you", "admin settings daily_chips 100")
    await chat.type("you", "admin lobby")
    table = (await chat.click("p1", *chat.messages(), "Solo")).last
    assert [label for label in table.buttons if "Bet" in label] == ["Bet 10", "Bet 50"]
    for bet, claim in ("Bet 50", "Claim daily"), ("Bet 100", "Bailout"):
        await lose(bet)
        assert "You cannot pay the minimum bet of 10" in table.text
        assert (next(iter(table.buttons)), len(table.buttons), table.choices) == (claim, 3, {})
        table = await press(claim)
    await lose("Bet 50")
    assert "tops you up to 50 chips on 15 Jan" in table.text
    assert not {"Claim daily", "Bailout", "Other…"} & set(table.buttons)
    table = await press("Check again")
    await wait(DAY_SECONDS)
    table = await press("Check again")
    table = await press("Claim daily")
    assert ("Bet 100" in table.buttons, await balance(chat, "p1")) == (True, 100)


async def test_the_channels_table_offers_free_chips_to_whoever_it_has_left_broke(chat, cards):
    await chat.type("you", "admin settings starting_chips 100")
    cards.stack(LOSER)
    await deal(chat, "p1")
    assert "Free chips" not in chat.table().buttons
    await chat.press("p1", "Stand")
    assert "You now have 500" in (await chat.press("p1", "Free chips")).text


@platforms_only
async def test_joining_from_the_lobby_links_to_the_table(chat):
    await chat.type("you", "admin lobby")
    (lobby,) = chat.messages()
    await chat.click("p1", lobby, "Daily")
    (link,) = (await chat.click("p1", lobby, "Join the table")).last.links
    assert chat.table().id.replace(".", "") in link


async def test_someone_who_sits_down_with_no_chips_is_offered_some(chat):
    await chat.type("you", "admin settings starting_chips 0")
    seated = (await chat.type("p1", "join")).last
    assert ("You cannot pay" in seated.text, "Choose a bet" in seated.text) == (True, False)
    assert "You now have 500" in (await chat.click("p1", seated, "Claim daily")).text
