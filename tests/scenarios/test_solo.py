import asyncio
import json
import re

import pytest

from adapters.redis.layout.keys import keys_of
from core.house.model.calendar import DAY_SECONDS
from core.house.model.person import personal_table
from core.house.model.place import Server
from core.house.tables.kinds import SOLO
from tests.scenarios.conftest import in_terminal, on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance, deal, seat

WINNER, LOSER, SMALL = "TS 9D KH 8C", "TS TD 6H KC", "2S 9D 3H 8C 4C 5C"


async def solo(chat, person="p1", bet="100", **where):
    return (await chat.type(person, f"solo {bet}", **where)).last


async def press(chat, table, label, person="p1"):
    """The person's table, as that click leaves it."""
    answer = await chat.click(person, table, label)
    return answer.messages[0]


async def test_a_round_is_played_in_private_from_the_same_wallet(chat, cards):
    cards.stack(SMALL)
    table = await press(chat, (await chat.type("p1", "solo")).last, "Bet 100")
    assert list(table.buttons) == ["Hit", "Stand", "Double", "Surrender", "Hint", "Claim daily"]
    table = await press(chat, table, "Hint")
    assert "Hit is best" in table.text
    for move in ("Hit", "Hit", "Stand"):
        table = await press(chat, table, move)
    assert "@p1 loses 100 · balance 900" in table.text
    assert chat.messages() == []
    assert "Hit was better" in (await chat.type("p1", "review")).text
    assert "played solo" in (await chat.type("p1", "history @p1 1")).text
    assert "@p1" in (await chat.type("p2", "leaderboard")).text


@platforms_only
async def test_each_click_rewrites_one_message(chat, cards):
    cards.stack(SMALL)
    first = table = await solo(chat)
    for label in ("Hit", "Hint", "Stand", "Bet 100"):
        (table,) = (await chat.click("p1", table, label)).messages
        assert table.id == first.id


@on_discord
async def test_many_play_at_once_where_the_bot_may_not_post(chat):
    chat.fake.channel().permissions.send_messages = False
    tables = await asyncio.gather(*(solo(chat, f"p{number}") for number in range(12)))
    assert all("Dealer" in table.text for table in tables)
    assert (chat.fake.requests["post"], chat.fake.requests["edit"]) == (0, 0)
    refusal = (await chat.type("p1", "join")).last
    assert "Solo blackjack" in (await press(chat, refusal, "Solo", "p20")).text


@on_slack
async def test_it_needs_no_invitation(chat, cards):
    cards.stack(WINNER)
    await chat.type("p1", "balance")
    chat.slack.channel().has_bot = False
    assert "wins 100" in (await press(chat, await solo(chat), "Stand")).text


async def test_verify_proves_the_last_hand_at_once(chat):
    await seat(chat, "p2")
    table = await solo(chat, bet="")
    for number in (1, 2):
        promised = table.text.split("fingerprint: ")[1][:16]
        table = await press(chat, table, "Bet 10")
        while move := next((m for m in ("Decline", "Stand") if m in table.buttons), None):
            table = await press(chat, table, move)
        proof = (await chat.type("p1", "verify")).last
        assert f"Shoe {number}, retired after 1 round" in proof.text
        assert "Passed." in proof.text
        assert json.loads(*proof.files.values())["shoe"]["commitment"].startswith(promised)


async def test_one_table_follows_its_player_and_takes_the_rules_where_the_bet_is_made(chat, cards):
    await chat.type("you", "admin set min_bet 200 channel", channel="vip")
    assert "from 200 to 500" in (await solo(chat, channel="vip")).text
    cards.stack(WINNER)
    await solo(chat)
    again = await solo(chat, bet="300", channel="vip")
    assert "Finish this hand first" in again.text
    result = await press(chat, again, "Stand")
    assert "wins 100" in result.text
    assert "Bet 200" in result.buttons
    assert await balance(chat, "p1", server="away") == 1000


async def test_there_is_no_clock_but_a_day_after_its_deal_the_hand_stands(chat, cards, wait):
    cards.stack(f"{SMALL} KS")
    await solo(chat, bet="")
    await wait(DAY_SECONDS - 1)
    table = await solo(chat)
    await wait(DAY_SECONDS - 2)
    await chat.type("you", "admin set decks 2")
    await press(chat, table, "Hit")
    await chat.type("p1", "hint")
    await wait(1)
    assert "Your move" in (await solo(chat, bet="")).text
    await wait(1)
    assert (await chat.type("p2", "balance @p1")).text.startswith("@p1 has 900 chips.")
    await wait(30 * DAY_SECONDS)
    told = (await chat.type("p1", "balance")).text
    assert "so it stood, and you lost 100" in told
    assert "2♠ 3♥ 4♣" in told
    assert "so it stood" not in (await chat.type("p1", "balance")).text


async def test_an_outdated_message_is_put_right_when_it_is_pressed(chat, cards):
    cards.stack(SMALL)
    old = await solo(chat)
    await chat.type("p1", "play hit")
    table = await press(chat, old, "Hit")
    assert "earlier moment" in table.text
    assert ("4♣" in table.text, "5♣" in table.text) == (True, False)


async def test_typed_moves_go_to_the_channel_only_for_whoever_has_a_seat(chat, cards):
    cards.stack("5S AD 6H 8C 2C")
    await solo(chat)
    cards.stack(SMALL)
    await deal(chat, "p2")
    assert "insured" not in (await chat.type("p1", "hint")).text
    assert "insurance lost 20" in (await chat.type("p1", "play insure 20")).text
    assert "5♠ 6♥ 2♣" in (await chat.type("p1", "play hit")).text
    assert "Solo blackjack" in (await chat.type("p1", "hint")).text
    await chat.type("p1", "bet 50")
    assert "bets 50" in chat.table().text
    assert "solo shows your solo hand" in (await chat.type("p1", "play hit")).text
    assert "solo shows your hand" in (await chat.type("p1", "leave", channel="den")).text
    for line in ("table", "hint"):
        assert "5♠ 6♥ 2♣" in (await chat.type("p1", line, channel="den")).text
    assert "balance" in (await chat.type("p1", "solo stand")).text
    await chat.type("p2", "play stand")
    await chat.type("p2", "leave")
    await chat.type("you", "admin close")
    assert "Solo round 1" in (await chat.type("p1", "history")).text
    assert "Checking a solo shuffle" in (await chat.type("p1", "verify solo")).text


async def test_a_typed_move_is_for_the_hand_in_the_channel_if_there_are_two(chat, cards):
    cards.stack(LOSER)
    await solo(chat)
    cards.stack(SMALL)
    await deal(chat, "p1")
    await chat.type("p1", "play hit")
    assert "2♠ 3♥ 4♣" in chat.table().text


@on_slack
async def test_a_double_click_leaves_the_result_on_show(chat, cards):
    cards.stack(LOSER)
    table = await solo(chat)
    for _ in range(2):
        assert "loses 100" in (await press(chat, table, "Stand")).text
    assert "loses 100" in (await solo(chat, bet="")).text


async def test_the_form_takes_side_bets(chat, cards):
    cards.stack("8S 7S 8S TC")
    form = (await chat.click("p1", await solo(chat, bet=""), "Other…")).form
    table = (await chat.submit("p1", form, amount="all", pairs="10")).last
    assert "suited pair won 250" in table.text
    assert "cut down to the table's maximum, 500" in table.text


@pytest.mark.parametrize(
    ("person", "line", "refusal"),
    [
        ("you", "admin settings solo off", "Solo tables are off"),
        ("you", "admin settings channels #den", "not allowed in this channel"),
        ("you", "admin settings rounds_per_day 1", "today's cap"),
    ],
)
async def test_a_new_limit_lets_the_hand_be_finished_and_no_other(
    chat, cards, person, line, refusal
):
    cards.stack(WINNER)
    await solo(chat)
    await chat.type(person, line)
    result = await press(chat, await solo(chat, bet=""), "Stand")
    assert refusal in (await chat.click("p1", result, "Bet 100")).text
    assert await balance(chat, "p1") == 1100


async def test_it_is_offered_to_whoever_would_wait_unless_it_is_off(chat, cards):
    cards.stack(SMALL)
    await deal(chat, "p1")
    assert "Solo blackjack" in (await chat.press("p2", "Solo")).text
    assert "Solo" in (await chat.type("p3", "join")).last.buttons
    await chat.click("you", (await chat.type("you", "admin settings")).last, "Turn solo off")
    assert "Solo" not in (await chat.type("p4", "join")).last.buttons
    assert "Solo" not in chat.table().buttons
    assert "solo" not in (await chat.type("p4", "help")).text
    assert "settings solo" in (await chat.type("you", "admin set solo on")).text


async def test_a_break_stands_the_hand(chat, cards):
    cards.stack(LOSER)
    await solo(chat)
    assert "you lost 100" in (await chat.type("p1", "me break 1d")).text
    assert (await chat.type("p1", "solo 100")).text.startswith("You are on a break")


async def test_a_reset_closes_it(chat, cards):
    cards.stack(LOSER)
    await solo(chat)
    await chat.click("you", (await chat.type("you", "admin chips reset")).last, "Reset everything")
    assert (await chat.type("p1", "balance")).text.startswith("You have 1,000 chips.")


@pytest.mark.parametrize("chat", ["terminal"], indirect=True)
async def test_being_forgotten_leaves_nothing_of_it(chat, cards, redis):
    cards.stack("AS 9D KH 7C")
    await chat.type("zelda", "bet 100")
    await chat.type("you", "admin close")
    await redis.delete(*await redis.keys("*:history:zelda"))  # As a hundred solo rounds would.
    cards.stack(LOSER)
    await solo(chat, "zelda")
    await chat.click("zelda", (await chat.type("zelda", "me forget")).last, "Erase my data")
    stored = [(key, await redis.type(key)) async for key in redis.scan_iter()]
    hashes = [await redis.hgetall(key) for key, kind in stored if kind == "hash"]
    assert "zelda" not in repr([stored, hashes])
    assert [key for key, _ in stored if "solo" in key and ":request:" not in key] == []
    assert await balance(chat, "zelda") == 1000
    assert "zelda" not in chat.table().text


@pytest.mark.parametrize("chat", ["terminal"], indirect=True)
async def test_damage_to_it_or_to_its_news_keeps_nobody_from_playing(chat, cards, redis):
    cards.stack(LOSER)
    await solo(chat)
    keys = keys_of(home := Server("terminal", "home"))
    await redis.hset(keys.of_table("table", personal_table(home, SOLO, "p1")), "state", "{")
    await redis.lpush(keys.of("news", "p1"), "{")
    assert "no hand in play" in (await chat.type("p1", "play hit")).text
    assert "Place your bet" in (await solo(chat, bet="")).text
    assert await balance(chat, "p1") == 1000


@pytest.mark.parametrize("chat", ["terminal"], indirect=True)
async def test_the_pit_boss_ignores_it(chat, cards):
    cards.stack("AS 9D KH 7C")
    await solo(chat)
    assert "does not watch solo play" in (await chat.type("you", "admin pit")).text


@pytest.mark.parametrize("is_shown_again", [False, True])
async def test_a_bet_button_takes_nothing_once_the_rules_have_changed(chat, cards, is_shown_again):
    cards.stack("AS 9D KH 7C")
    old = await solo(chat, bet="")
    await chat.type("you", "admin set blackjack_pays 1:1")
    if is_shown_again:
        await solo(chat, bet="")
    renewed = await press(chat, old, "Bet 100")
    assert "The rules have changed" in renewed.text
    assert "3:2 → 1:1" in renewed.text
    assert await balance(chat, "p1") == 1000
    assert "wins 100" in (await press(chat, renewed, "Bet 100")).text


async def test_nor_does_a_form_but_a_rule_for_shared_tables_stops_neither(chat, cards):
    cards.stack("AS 9D KH 7C")
    table = await solo(chat, bet="")
    form = (await chat.click("p1", table, "Other…")).form
    await chat.type("you", "admin set min_bet 200")
    renewed = (await chat.submit("p1", form, amount="100")).last
    assert ("The rules have changed" in renewed.text, "Bet 200" in renewed.buttons) == (True, True)
    await chat.type("you", "admin set seats 3")
    assert "wins 300" in (await press(chat, renewed, "Bet 200")).text


@in_terminal
async def test_a_bet_button_that_names_no_rules_takes_nothing(chat, cards):
    cards.stack("AS 9D KH 7C")
    table = await solo(chat, bet="")
    table.buttons["Bet 100"] = re.sub(r"\+\w+", "", table.buttons["Bet 100"])
    renewed = await press(chat, table, "Bet 100")
    assert await balance(chat, "p1") == 1000
    assert "wins 150" in (await press(chat, renewed, "Bet 100")).text


async def test_verify_claims_only_what_it_has_proved(chat, cards):
    for number in 1, 2:
        table = await solo(chat, bet="50")
        while "Bet 50" not in table.buttons:
            table = await press(chat, table, "Stand" if "Stand" in table.buttons else "Decline")
        proof = (await chat.type("p1", "verify")).text
        assert "fair" not in proof.lower()
        assert "before your bet only if you saw the fingerprint" in proof
        assert ("nobody saw that fingerprint" in proof) == (number == 1)
