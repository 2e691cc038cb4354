"""A solo player chooses the game."""

import pytest

from core.house.model.person import personal_table
from core.house.model.place import Server
from core.house.tables.kinds import SOLO
from tests.scenarios.conftest import in_terminal, platforms_only
from tests.scenarios.steps import confirm

SMALL = "2S 9D 3H 8C 4C 5C"
GAMES = ["Blackjack", "Spanish 21", "Double Exposure", "Pontoon"]


async def test_the_menu_changes_the_game_and_the_choice_is_kept(chat, cards, wait):
    table = (await chat.type("p1", "solo")).last
    assert list(table.choices) == GAMES
    table = (await chat.click("p1", table, "Pontoon")).last
    assert "The game is now Pontoon." in table.text
    await wait(40 * 86400)
    cards.stack(SMALL)
    table = (await chat.type("p1", "solo 50")).last
    assert ("Twist" in table.buttons, table.choices) == (True, {})
    assert "Solo blackjack" in (await chat.type("p2", "solo")).text
    await confirm(chat, "p1", "me forget")
    assert "Solo blackjack" in (await chat.type("p1", "solo")).text


async def test_another_game_has_its_own_rules_of_play_and_the_channels_limits(chat):
    for change in ("decks 1", "blackjack_pays 6:5", "min_bet 25", "hints no"):
        await chat.type("you", f"admin set {change}")
    table = (await chat.type("p1", "solo")).last
    table = (await chat.click("p1", table, "Pontoon")).last
    assert "8 decks · dealer hits soft 17 · pontoon pays 2:1" in table.text
    assert "(25 to 500)" in table.text
    rules = (await chat.click("p1", table, "Rules")).last
    assert "Bets from 25 to 500. Hints are off.\n" in rules.text
    assert "Pontoon · 8 decks" in (await chat.click("p1", rules, "Strategy chart")).text
    table = (await chat.click("p1", table, "Blackjack")).last
    assert "1 deck · dealer stands on soft 17 · blackjack pays 6:5" in table.text


async def test_a_typed_bet_may_name_the_game(chat, cards):
    assert "Solo Spanish 21" in (await chat.type("p1", "solo spanish")).text
    cards.stack(SMALL)
    table = (await chat.type("p1", "solo 50 pontoon")).last
    assert ("Solo Pontoon" in table.text, "bet 50" in table.text) == (True, True)
    again = (await chat.type("p1", "solo 50 classic")).text
    assert ("Solo Pontoon" in again, "Finish this hand first" in again) == (True, True)


@in_terminal
@pytest.mark.parametrize(
    ("typed", "title", "bet"),
    [
        ("pontoon", "Solo Pontoon", "Place your bet"),
        ("Pontoon 50", "Solo Pontoon", "bet 50"),
        ("spanish 21", "Solo Spanish 21", "Place your bet"),
        ("spanish 21 50", "Solo Spanish 21", "bet 50"),
        ("50 spanish21", "Solo Spanish 21", "bet 50"),
        ("all in double exposure", "Solo Double Exposure", "bet 500"),
        ("10 % blackjack", "Solo blackjack", "bet 100"),
        ("50 game:pontoon", "Solo Pontoon", "bet 50"),
        ("game pontoon", "Solo Pontoon", "Place your bet"),
        ("spanish", "Solo Spanish 21", "Place your bet"),
        ("poker", "", "“poker” is neither a bet nor a game. The games are classic, spanish-21"),
        ("50 poker", "", "I did not expect “poker”"),
    ],
)
async def test_the_game_is_read_as_people_type_it(chat, cards, typed, title, bet):
    cards.stack(SMALL)
    text = (await chat.type("p1", f"solo {typed}")).text
    assert (title in text, bet in text) == (True, True)


async def test_admins_narrow_the_choice_but_the_channels_game_stays(chat):
    old = (await chat.click("p1", (await chat.type("p1", "solo")).last, "Pontoon")).last
    await chat.type("you", "admin settings solo_games spanish-21")
    table = (await chat.click("p1", old, "Bet 10")).last
    assert ("no bet was placed" in table.text, "Solo blackjack" in table.text) == (True, True)
    assert list(table.choices) == GAMES[:2]
    refusal = (await chat.type("p1", "solo 50 pontoon")).text
    assert "Pontoon is not on offer here. You can play Blackjack or Spanish 21." in refusal
    await chat.type("you", "admin settings solo_games none")
    assert (await chat.type("p1", "solo")).last.choices == {}


@platforms_only
async def test_a_change_of_channel_takes_one_line(chat):
    for change in ("decks 1", "min_bet 25", "max_bet 900", "surrender none", "charlie 5"):
        await chat.type("you", f"admin set {change} channel", channel="vip")
    before = (await chat.type("p1", "solo")).text
    after = (await chat.type("p1", "solo", channel="vip")).text
    assert "New rules: Decks: 6 → 1, Surrender: late → none and 3 others\n" in after
    assert len([*filter(None, after.splitlines())]) == len([*filter(None, before.splitlines())]) + 1


async def test_a_result_has_one_mark_which_opens_its_review(chat, cards):
    await chat.type("p1", "solo spanish-21")  # Rules that nothing has solved yet.
    cards.stack(SMALL)
    table = (await chat.type("p1", "solo 100")).last
    table = (await chat.click("p1", table, "Stand")).last
    assert ("verify" in table.text, "Same bet" in table.buttons) == (False, False)
    table = (await chat.click("p1", table, "Claim daily")).last
    assert "Hit was better" in (await chat.click("p1", table, "✗ Mistake")).text


async def test_rules_and_chart_follow_the_game_that_the_person_is_playing(chat, wait):
    await chat.click("p1", (await chat.type("p1", "solo")).last, "Pontoon")
    assert "The game is Pontoon" in (await chat.type("p1", "rules")).text
    assert "Pontoon · 8 decks" in (await chat.type("p1", "chart")).text
    await wait(600)
    assert "The game is Blackjack" in (await chat.type("p1", "rules")).text


async def test_a_game_that_is_chosen_during_a_hand_is_for_the_next(chat, cards):
    betting = (await chat.type("p1", "solo")).last
    cards.stack(SMALL)
    await chat.type("p1", "solo 77")
    table = (await chat.click("p1", betting, "Pontoon")).last
    assert "From your next hand: Pontoon" in table.text
    table = (await chat.click("p1", table, "Stand")).last
    assert ("From your next hand: Pontoon" in table.text, "Same bet" in table.buttons) == (
        True,
        True,
    )


@in_terminal
async def test_the_houses_own_actions_leave_the_game_as_it_is(chat, house):
    await chat.type("p1", "solo pontoon")
    ref = personal_table(Server("terminal", "home"), SOLO, "p1")
    assert (await house.tables.act_if_possible(ref, None)).table.view.rules.game == "pontoon"
