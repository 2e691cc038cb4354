import asyncio

import pytest

from tests.fakes.discord.client import FAILED
from tests.scenarios.conftest import platforms_only
from tests.scenarios.steps import balance, deal, seat

SEVEN = [f"p{number}" for number in range(1, 8)]


async def test_a_blackjack_pays_three_to_two(chat, cards):
    cards.stack("AS 9D KH 7C")
    await chat.type("p1", "join 100")
    assert "@p1 wins 150 · balance 1,150 chips" in chat.table().text
    assert await balance(chat, "p1") == 1150


async def test_three_players_split_double_and_insure(chat, cards):
    cards.stack("8S 6H TD AC  8H 5C 9D 7C  TS 3D 9C  KH")
    await deal(chat, "p1", "p2", "p3")
    assert "Insurance?" in chat.table().text
    for person, answer in [("p1", "Decline"), ("p3", "Insure"), ("p2", "Decline")]:
        await chat.press(person, answer)
    for person, move in [("p1", "Split"), ("p1", "Stand"), ("p1", "Double"), ("p2", "Double")]:
        await chat.press(person, move)
    assert "7♣" not in chat.table().text
    await chat.press("p3", "Stand")

    result = chat.table().text
    assert "7♣" in result
    for person, gain in [("p1", 200), ("p2", 200), ("p3", 50)]:
        assert f"@{person} wins {gain} · balance {1000 + gain:,} chips" in result
        assert await balance(chat, person) == 1000 + gain


async def test_a_click_out_of_turn_is_refused_in_private(chat, cards):
    cards.stack("TS 9H 5D  6S 9C 7D")
    await deal(chat, "p1", "p2")
    before = chat.table().text
    assert "It's @p1's turn" in (await chat.press("p2", "Hit")).text
    assert "It's @p1's turn" in (await chat.press("p3", "Stand")).text
    assert chat.table().text == before


@platforms_only
async def test_a_double_click_on_hit_deals_one_card(chat, cards):
    cards.stack("2S 9D 3H 7C 4C 5C")
    await chat.type("p1", "join 100")
    table = chat.table()
    answers = await asyncio.gather(*(chat.click("p1", table, "Hit") for _ in range(2)))
    assert "2♠ 3♥ 4♣" in chat.table().text
    assert "5♣" not in chat.table().text
    assert sum("earlier moment" in answer.text for answer in answers) == 1


@platforms_only
async def test_a_double_click_on_a_bet_plays_one_round(chat, cards):
    cards.stack("AS 9D KH 7C")
    await seat(chat, "p1")
    table = chat.table()
    await asyncio.gather(*(chat.click("p1", table, "Bet 100") for _ in range(2)))
    assert await balance(chat, "p1") == 1150


@platforms_only
async def test_seven_bets_at_once_are_all_taken(chat, cards):
    cards.stack("TS TH TD TC KS KH KD 9C  9S 9H 9D 8C 8S 8H 8D 7C")
    await seat(chat, *SEVEN)
    table = chat.table()
    await asyncio.gather(*(chat.click(person, table, "Bet 50") for person in SEVEN))
    assert chat.table().text.count("bet 50") == 7
    assert "@p1 to act" in chat.table().text
    assert len(chat.messages()) == 1
    assert "full" in (await chat.type("p8", "join")).text


@platforms_only
async def test_someone_too_late_for_the_deal_plays_the_next_round(chat, cards):
    cards.stack("TS 9D KH TC  5S 5H 6D  5D 5C TH")
    await seat(chat, "p1")
    form = (await chat.press("p2", "Other…")).form
    await chat.press("p1", "Bet 100")
    assert "for the next round" in (await chat.submit("p2", form, amount="50")).text
    assert "@p2" in chat.table().text
    await chat.press("p1", "Stand")
    await chat.press("p1", "Same bet")
    assert "round 2" in chat.table().text
    assert "bet 50" in chat.table().text


async def test_silence_stands_a_bad_hand_and_says_so_once(chat, cards, wait):
    cards.stack("TS TD 6H KC")
    await chat.type("p1", "join 100")
    await wait(299)
    assert "to act" in chat.table().text
    await wait(2)
    await wait(2)
    assert "@p1 loses 100" in chat.table().text
    assert sum(message.text.count("timed out") for message in chat.messages()) == 1


@platforms_only
async def test_a_slow_player_at_a_shared_table_gets_one_ping_which_is_tidied_away(
    chat, cards, wait
):
    cards.stack("TS 9H 5D  6S 9C 7D")
    await deal(chat, "p1", "p2")
    for seconds in (16, 5, 5):
        await wait(seconds)
    _, ping = chat.messages()
    assert ping.pinged == {"p1"}
    assert ping.links
    await chat.press("p1", "Stand")
    assert len(chat.messages()) == 1


async def test_a_deadline_missed_by_the_bot_gives_a_fresh_turn(chat, cards, wait):
    cards.stack("TS TD 6H KC")
    await chat.type("p1", "join 100")
    await wait(600)
    assert "to act" in chat.table().text
    await wait(301)
    assert "timed out" in chat.table().text


async def test_leaving_never_voids_a_bad_hand(chat, cards):
    cards.stack("TS TD 6H KC")
    await chat.type("p1", "join 100")
    await chat.type("p1", "leave")
    assert await balance(chat, "p1") == 900


async def test_an_undealt_bet_comes_back(chat):
    await seat(chat, "p1", "p2")
    await chat.type("p1", "bet 100 10 5")
    assert "885 chips, and 115 on tables" in (await chat.type("p1", "balance")).text
    assert "115 chips back" in (await chat.type("p1", "bet cancel")).text
    await chat.type("p1", "bet 200")
    assert "200 chips is back" in (await chat.type("p1", "leave")).text
    assert await balance(chat, "p1") == 1000


@platforms_only
async def test_a_deleted_table_is_posted_again(chat, cards):
    cards.stack("2S 9D 3H 7C 4C")
    await chat.type("p1", "join 100")
    chat.delete(chat.table())
    await chat.type("p1", "play hit")
    assert "2♠ 3♥ 4♣" in chat.table().text


@platforms_only
async def test_the_table_can_be_brought_to_the_bottom(chat):
    await seat(chat, "p1")
    old = chat.table()
    await chat.type("p2", "table")
    (new,) = chat.messages()
    assert new.id != old.id
    assert new.text == old.text


@platforms_only
async def test_an_idle_table_closes_and_its_buttons_match_no_later_table(chat, cards, wait):
    cards.stack("AS 9D KH 7C")
    await chat.type("p1", "join 100")
    old = chat.table()
    await wait(601)
    assert list(chat.table().buttons) == ["Join"]
    await chat.press("p1", "Join")
    for label in ("Bet 100", "Leave"):
        refusal = (await chat.click("p1", old, label)).text
        assert "earlier moment" in refusal or refusal == FAILED
    assert await balance(chat, "p1") == 1150


async def test_the_form_takes_another_amount_and_side_bets(chat, cards):
    cards.stack("8S 7S 8S TC")
    await seat(chat, "p1")
    form = (await chat.press("p1", "Other…")).form
    await chat.submit("p1", form, amount=" 0.2K ", pairs="10", **{"21-plus-3": "5"})
    assert "suited pair won 250" in chat.table().text
    assert "flush won 25" in chat.table().text
    await chat.press("p1", "Stand")
    assert "@p1 wins 75" in chat.table().text
    assert "balance 1,075" in chat.table().text


async def test_one_wallet_cannot_back_bets_in_two_channels(chat, cards):
    await chat.type("you", "admin chips set @p1 100")
    for channel in ("lobby", "den"):
        await seat(chat, "p1", "p2", channel=channel)
    answers = await asyncio.gather(
        chat.type("p1", "bet 100"), chat.type("p1", "bet 100", channel="den")
    )
    assert sum("you are 100 short" in answer.text for answer in answers) == 1
    assert "0 chips, and 100 on tables" in (await chat.type("p1", "balance")).text


@pytest.mark.parametrize(
    ("stack", "move", "missing"),
    [("5S 9D 5H 7C", "Double", 100), ("5S 9D 5H 7C", "Split", 100), ("5S AD 5H 7C", "Insure", 50)],
)
async def test_an_all_in_player_is_refused_and_keeps_the_turn(chat, cards, stack, move, missing):
    cards.stack(stack)
    await chat.type("you", "admin chips set @p1 100")
    await chat.type("p1", "join all")
    before = chat.table().text
    refusal = (await chat.press("p1", move)).text
    assert f"you are {missing} short" in refusal
    assert "daily pays you 500 chips right now" in refusal
    assert chat.table().text == before


async def test_bad_amounts_are_refused_with_an_example(chat):
    for amount in ("0", "-5", "1.5", "1,00", "1e9", "ten", "9" * 400):
        assert "for example 250" in (await chat.type("p1", f"bet {amount}")).text
    await chat.type("you", "admin set max_bet 2k")
    await seat(chat, "p1", "p2")
    for amount in ("1k", "1,000"):
        await chat.type("p1", f"bet {amount}")
        assert "bets 1,000" in chat.table().text


async def test_all_is_cut_down_to_the_maximum_with_a_notice(chat):
    await seat(chat, "p1", "p2")
    assert "maximum, 500" in (await chat.type("p1", "bet all")).text


async def test_help_teaches_the_game_and_rules_give_the_paytables(chat):
    assert "Get closer to 21" in (await chat.type("p1", "help")).text
    rules = (await chat.type("p1", "rules")).text
    for fact in ("6 decks", "Blackjack pays 3:2", "suited trips 100:1", "House edge 0.33%"):
        assert fact in rules
