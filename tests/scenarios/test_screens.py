"""What a table's message shows, and what it leaves out: buttons, small print and big wins."""

import re

import pytest

from core.chat.views.private import tone_of
from core.house.model.person import personal_table
from core.house.model.place import Server
from core.house.tables.kinds import SOLO
from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import deal, seat
from tests.scenarios.tournaments import begin, deal_to, final, play_hand

BETS = ["Bet 10", "Bet 50", "Bet 100", "Bet 250"]
HOME = Server("terminal", "home")
WINNER = "TS 9D KH 8C"


def fingerprints(message):
    return re.findall(r"\b[0-9a-f]{16}\b", message.text)


async def test_a_betting_screen_has_only_the_buttons_that_someone_can_use(chat, cards):
    await chat.type("you", "bots add basic")
    assert list(chat.table().buttons) == [*BETS, "Other…", "Solo"]
    cards.stack("QS TS 9D  QH KH 8C")
    await chat.press("p1", "Bet 10")
    await chat.press("p1", "Stand")
    assert list(chat.table().buttons) == [*BETS, "Same bet", "Other…", "Leave", "Solo"]
    await chat.type("you", "admin set min_bet 20")
    assert "Same bet" not in chat.table().buttons
    await chat.type("you", "admin set seats 1")
    assert "waiting list" in (await chat.press("p2", "Join")).text


async def test_playing_together_shows_the_moves_that_someone_can_make(chat, cards):
    await chat.type("you", "admin set pace together")
    cards.stack("8S 5H 9D  8H 6C 8C")
    await deal(chat, "p1", "p2")
    assert "Split" in chat.table().buttons
    await chat.press("p1", "Stand")
    assert list(chat.table().buttons)[:5] == ["Hit", "Stand", "Double", "Surrender", "Join"]


async def test_a_final_has_a_button_for_its_maximum_and_one_for_a_short_stack(chat, cards, wait):
    await begin(chat, "p1", "p2")
    for person in ("p1", "p2"):
        await chat.type(person, "tournament play")
    await wait(0)
    assert list(final(chat).buttons) == [*BETS, "Bet 500", "Other…", "Leave", "Solo"]
    order = re.findall(r"@(p\d) acts first", final(chat).text)
    first, second = order[0], {"p1": "p2", "p2": "p1"}[order[0]]
    cards.stack(deal_to("loss", "push") + deal_to("push", "loss") + deal_to("win", "win"))
    await play_hand(chat, wait, {first: 500, second: 10})
    assert ("Same bet" in final(chat).buttons, "All in" in final(chat).buttons) == (True, False)
    await play_hand(chat, wait, {second: 10, first: 100})
    await chat.click(first, final(chat), "All in")
    await chat.click(second, final(chat), "Bet 500")
    assert re.findall(r"bet (\d+)", final(chat).text) == ["400", "500"]


@in_terminal
async def test_the_fingerprint_on_show_is_that_of_the_shoe_which_deals_next(chat, house):
    for change in ("decks 1", "penetration 0.9", "insurance no"):
        await chat.type("you", f"admin set {change}")
    await seat(chat, "p1")
    counts, decks, new_shoes = set(), set(), []
    for _ in range(12):
        shown = fingerprints(chat.table())
        decks.add(re.search(r"decks left: about (\S+)", chat.table().text)[1])
        await chat.press("p1", "Bet 10")
        if "Stand" in chat.table().buttons:
            assert fingerprints(chat.table()) == []
            await chat.press("p1", "Stand")
        (past, *_) = await house.past_rounds.history(HOME, "p1")
        assert (await house.past_rounds.round(HOME, past)).shoe[:16] in shown
        counts.add(len(shown))
        new_shoes += re.findall(r"Round (\d+) opened a new shoe", chat.table().text)
    assert (counts, decks) == ({1, 2}, {"1", "0.5"})
    assert new_shoes
    assert "1" not in new_shoes


@in_terminal
async def test_a_shoe_with_cards_for_a_full_table_shows_no_second_fingerprint(chat, cards):
    cards.stack(WINNER)
    await deal(chat, "p1")
    await chat.press("p1", "Stand")
    assert len(fingerprints(chat.table())) == 1
    solo = (await chat.type("p1", "solo")).last
    assert (len(fingerprints(solo)), "decks left" in solo.text) == (1, False)


@in_terminal
@pytest.mark.parametrize(
    ("bet", "dealt", "moves", "result"),
    [
        (
            "100 0 10",
            "7H 7H 7H TC",
            "stand",
            "🎉🎉🎉 Jackpot! @p1 wins 900 (suited trips pays 100:1)",
        ),
        ("100 10", "8S 7D 8S TC", "stand", "🎉 Rare hand! @p1 wins 150 (suited pair pays 25:1)"),
        ("500 10", "8S 7D 8S TC", "stand", "🔴 @p1 loses 250"),
        ("500", "5S 7D 6H TC TD", "double", "🎉 Big win! @p1 wins 1,000"),
        ("10 10", "8S 7D 8H TC", "stand", "🎉 Big win! @p1 wins 50 ·"),
        ("250", "5S 7D 6H TC TD", "double", "🟢 @p1 wins 500"),
        ("500", WINNER, "stand", "🟢 @p1 wins 500"),
    ],
)
async def test_only_a_rare_or_large_win_is_celebrated(chat, cards, bet, dealt, moves, result):
    cards.stack(dealt)
    await chat.type("p1", f"bet {bet}")
    await chat.type("p1", moves)
    assert f"\n{result}" in chat.table().text


@in_terminal
async def test_a_rare_side_bet_is_marked_at_the_deal_and_a_blackjack_names_its_odds(chat, cards):
    cards.stack("7H 7H 7H TC  AS 9D KH 8C")
    await chat.type("p1", "bet 100 0 10")
    assert "🎉 suited trips won 1,000" in chat.table().text
    await chat.type("p1", "stand")
    await chat.type("p1", "bet 100")
    assert re.search(r"Blackjack +pays 3:2", chat.table().text)


@in_terminal
@pytest.mark.parametrize(("bet", "tone"), [("100", "big win"), ("250", "even"), ("500", "lost")])
async def test_a_rare_side_bet_does_not_gild_a_round_that_won_nothing(
    chat, cards, house, bet, tone
):
    cards.stack("8S 7D 8S TC")
    form = (await chat.click("p1", (await chat.type("p1", "solo")).last, "Other…")).form
    await chat.submit("p1", form, amount=bet, pairs="10")
    await chat.type("p1", "stand")
    assert tone_of((await house.tables.look(personal_table(HOME, SOLO, "p1"))).view) == tone
