"""Buying and wearing titles, and the listings that admins keep."""

from dataclasses import replace

import pytest

from adapters.discord.rendering import render
from adapters.slack import blocks
from core.chat.text.locale import ENGLISH
from core.chat.text.typed_titles import read_new_title
from core.chat.views.table import table_message
from core.house.model.calendar import DAY_SECONDS
from core.house.model.shop import WornTitle
from tests.adapters.discord.script import EMOJI_FACES
from tests.adapters.slack.test_blocks import DIALECT
from tests.scenarios import test_biggest_table as biggest
from tests.scenarios.conftest import in_terminal, on_discord, platforms_only
from tests.scenarios.steps import balance, confirm, deal, seat

NO_BLACKJACK = "TS 9H 8D  9S 9C 9D"


async def owning(chat, person, name="VIP", terms="price 100"):
    await chat.type("you", f"admin shop add {name} {terms}")
    return await confirm(chat, person, f"shop buy {name}")


async def test_a_built_in_title_is_bought_with_buttons_and_worn(chat):
    await chat.type("you", "admin chips set @you 4000")
    wallet = (await chat.type("you", "balance")).last
    shop = (await chat.click("you", wallet, "Shop")).last
    assert "3,500 chips" in shop.text
    assert "182,500 chips" in shop.text
    question = (await chat.click("you", shop, "Buy Night Owl")).last
    assert "You would have 500 chips left" in question.text
    assert await balance(chat, "you") == 4000

    bought = await chat.click("you", question, "Pay 3,500")
    assert "You now wear Night Owl" in bought.text
    assert "yours already" in (await chat.type("you", "shop buy Night Owl")).text
    assert await balance(chat, "you") == 500
    assert "Shop" not in (await chat.type("you", "balance")).last.buttons
    assert "purchase: Night Owl" in (await chat.type("you", "admin ledger @you")).text
    assert "14,500 short" in (await chat.type("you", "shop buy card shark")).text

    shop = (await chat.type("you", "shop")).last
    shop = (await chat.click("you", shop, "Take off Night Owl")).last
    assert "Wear Night Owl" in shop.buttons
    assert "Buy Night Owl" not in shop.buttons


async def test_a_title_is_shown_at_the_table_on_boards_and_in_stats(chat, cards):
    await seat(chat, "p1", "p2")
    await owning(chat, "p1", "Big *Fish*")
    assert "@p1 [Big *Fish*]" in chat.table().text
    cards.stack(NO_BLACKJACK)
    await deal(chat, "p1", "p2")
    await chat.press("p1", "Stand")
    await chat.press("p2", "Stand")
    assert chat.table().text.count("Fish") == 1
    assert "@p1 [Big *Fish*]" in chat.table().text
    assert "@p1 [Big *Fish*]" in (await chat.type("p2", "leaderboard")).text
    assert "@p1 [Big *Fish*]" in (await chat.type("p1", "stats")).text

    await chat.type("p1", "shop wear none")
    assert "Fish" not in chat.table().text
    assert "do not hold" in (await chat.type("p2", "shop wear big fish")).text
    await chat.type("p1", "shop wear big fish")
    assert "Fish" in chat.table().text


@platforms_only
async def test_a_rental_is_extended_once_however_often_it_is_confirmed(chat):
    await owning(chat, "p1", "Glory Days", "price 100 days 30")
    question = (await chat.type("p1", "shop buy Glory Days")).last
    assert "Extend this title?" in question.text
    again = (await chat.type("p1", "shop buy Glory Days")).last
    assert "is yours, and ends" in (await chat.click("p1", question, "Pay 100")).text
    assert "cost you nothing" in (await chat.click("p1", again, "Pay 100")).text
    assert await balance(chat, "p1") == 800


@in_terminal
async def test_a_rental_is_shown_until_its_extension_ends(chat, clock):
    await owning(chat, "p1", terms="price 100 days 1")
    await confirm(chat, "p1", "shop buy VIP")
    clock.advance(2 * DAY_SECONDS - 5)
    await seat(chat, "p1")
    await chat.type("p1", "daily")
    assert "[VIP]" in chat.table().text
    assert "[VIP]" in (await chat.type("p1", "leaderboard")).text
    clock.advance(5)
    await seat(chat, "p2")
    assert "VIP" not in chat.table().text
    assert "VIP" not in (await chat.type("p1", "leaderboard")).text
    await chat.type("you", "admin shop remove VIP")
    await owning(chat, "p1", "Other")
    assert "Your rental of VIP ended" in (await chat.type("p1", "shop wear VIP")).text
    assert "your rental ended" in (await chat.type("p1", "shop")).text
    clock.advance(7 * DAY_SECONDS)
    assert "VIP" not in (await chat.type("p1", "shop")).text


@in_terminal
async def test_what_a_newcomer_might_type_works_or_leads_on(chat):
    for number, terms in enumerate(
        ["14 days", "for 14 days", "days 14d", "days 14 days", "chips for 14 days"]
    ):
        answer = await chat.type("you", f"admin shop add Rent {number} price 200 {terms}")
        assert "200 chips for 14 days" in answer.text
    assert "days” is missing" in (await chat.type("you", "admin shop add X price 200 days")).text
    assert "shop wear none" in (await chat.type("p1", "shop remove Rent 1")).text
    assert "wear no title" in (await chat.type("p1", "shop wear off")).text
    for name in "バカ", "ハカ", "कला", "किला":
        assert f"{name} is yours" in (await owning(chat, "p1", name)).text


@pytest.mark.parametrize(
    ("name", "alike"), [("Café", "cafe"), ("Ёж", "еж"), ("❤️ 1️⃣", "❤ 1"), ("葛\U000e0100", "葛")]
)
def test_accents_and_invisible_marks_make_no_other_title(name, alike):
    assert read_new_title(name)[0] == read_new_title(alike)[0]


@in_terminal
async def test_only_the_terms_that_were_shown_are_charged(chat):
    await chat.type("you", "admin shop add VIP price 100")
    question = (await chat.type("p1", "shop buy vip")).last
    await chat.type("you", "admin shop remove VIP")
    assert "no longer for sale" in (await chat.click("p1", question, "Pay 100")).text
    for terms in "price 900", "price 100 days 1":
        await chat.type("you", f"admin shop add VIP {terms}")
        assert "terms have changed" in (await chat.click("p1", question, "Pay 100")).text
        await chat.type("you", "admin shop remove VIP")
    assert await balance(chat, "p1") == 1000


@in_terminal
async def test_an_owner_keeps_a_title_through_its_removal_and_a_reset(chat):
    await owning(chat, "p1")
    second = await owning(chat, "p1", "👑 Queen")
    assert "You now wear" not in second.text
    assert "You now wear 👑 Queen" in (await chat.click("p1", second.last, "Wear 👑 Queen")).text
    await chat.type("you", "admin shop remove queen")
    await chat.type("you", "admin shop remove vip")
    await confirm(chat, "you", "admin chips reset")
    assert "You now wear VIP" in (await chat.type("p1", "shop wear:VIP")).text
    await chat.type("you", "shop add v.i.p. price 5")
    assert "yours already" in (await chat.type("p1", "shop buy VIP")).text


@in_terminal
async def test_a_ban_stops_a_purchase_and_a_break_does_not(chat):
    await chat.type("you", "admin shop add VIP price 100")
    question = (await chat.type("p1", "shop buy VIP")).last
    await chat.type("you", "admin ban @p1")
    assert "banned" in (await chat.click("p1", question, "Pay 100")).text
    await chat.type("p2", "me break 1d")
    assert "yours for good" in (await confirm(chat, "p2", "shop buy VIP")).text


@in_terminal
async def test_spending_counts_against_being_broke_for_a_day(chat, clock):
    await chat.type("you", "admin settings daily_hours 168")
    await chat.type("p1", "daily")
    await owning(chat, "p1", terms="price 1500")
    assert "come to 1,500 chips" in (await chat.type("p1", "bailout")).text
    clock.advance(DAY_SECONDS)
    assert "Here is a bailout" in (await chat.type("p1", "bailout")).text


@in_terminal
async def test_being_forgotten_leaves_no_title_in_the_store(chat, cards, redis):
    await owning(chat, "p1", "Zebra")
    cards.stack(NO_BLACKJACK)
    await deal(chat, "p1", "p2")
    await chat.press("p1", "Stand")
    await chat.press("p2", "Stand")
    await chat.type("p1", "solo")

    async def hashes_with_the_title():
        keys = [key async for key in redis.scan_iter(_type="hash")]
        return [key for key in keys if "Zebra" in str(await redis.hgetall(key))]

    assert any("table" in key for key in await hashes_with_the_title())
    await confirm(chat, "p1", "me forget")
    assert [key.rpartition(":")[2] for key in await hashes_with_the_title()] == ["shop"]


@in_terminal
async def test_a_listing_is_checked_and_logged(chat):
    await chat.type("you", 'admin shop add "The Price Is Right" days 7, price 1.5k')
    refused = {
        "the PRICE is right! price 5": "for sale already",
        "Nachteule price 5": "Night Owl is for sale already",
        "N\N{CYRILLIC SMALL LETTER O}ne. price 5": "takes a title off",
        "n0ne price 5": "takes a title off",
        f"{'x' * 33} price 5": "from 1 to 32",
        "\N{HANGUL FILLER} price 5": "from 1 to 32",
        "@p1 price 5": "no mention",
        "VIP price 0": "price cannot be",
        "VIP price 5 days 366": "days cannot be",
        "VIP 5k": "shop add NAME price … [days …] [role …]",
        "price 5k": "The name is missing",
    }
    for line, why in refused.items():
        assert why in (await chat.type("you", f"admin shop add {line}")).text, line
    assert "Only this server's admins" in (await chat.type("p1", "shop add VIP price 5")).text
    assert "Did you mean “Tycoon”?" in (await chat.type("you", "admin shop remove tycon")).text
    await chat.type("you", "admin shop remove night owl")
    log = (await chat.type("you", "admin log")).text
    assert "shop add · price 1,500 · days 7 (The Price Is Right)" in log
    assert "shop remove (Night Owl)" in log


@on_discord
async def test_built_in_titles_follow_the_language_and_the_daily(chat):
    await chat.type("you", "admin shop remove Tycoon")
    await chat.type("you", "admin settings daily_chips 100")
    await chat.type("you", "admin settings language de")
    assert "Nachteule kostet 700 Chips" in (await chat.type("p1", "shop buy night owl")).text
    await confirm(chat, "p1", "shop buy nachteule")
    assert ": Nachteule" in (await chat.type("you", "admin ledger @p1")).text


@platforms_only
async def test_the_fullest_shop_fits_in_russian(chat):
    for name in "Night Owl", "Card Shark", "High Roller", "Tycoon", "Living Legend":
        await chat.type("you", f"admin shop remove {name}")
    names = [f"{'Ж_<&' * 7}Ж {number:02}" for number in range(25)]
    await chat.type("you", "admin chips set @p1 1000000000000")
    for name in names:
        await chat.type("you", f"admin shop add {name} price 9999999999 days 365")
    assert "is full" in (await chat.type("you", "admin shop add VIP price 1")).text
    for name in names[10:20]:
        await confirm(chat, "p1", f"shop buy {name}")
    await chat.type("you", "admin settings language ru")
    page = (await chat.type("p1", "shop")).last
    for shown, buttons in (names[:10], 11), (names[10:20], 22), (names[20:], 6):
        assert [name for name in names if name in page.text] == shown
        assert len(page.buttons) == buttons + 1  # With the way to the earned titles.
        page = (await chat.click("p1", page, list(page.buttons)[-2])).last


@pytest.mark.parametrize(("players", "has_room"), [(2, True), (7, False)])
def test_on_discord_titles_go_before_the_pictures_of_cards(players, has_room):
    round_ = biggest.wordiest_round(*biggest.WORDIEST_ROUNDS["classic, won"])
    spots = [
        replace(each, hands=each.hands[:1], settled=each.settled[3:4]) for each in round_.spots
    ]
    bare = biggest.table_with(is_closed=False, round=replace(round_, spots=spots[:players]))
    titled = bare._replace(titles=dict.fromkeys(biggest.PEOPLE, WornTitle("id", "Z" + "_" * 31)))
    without, shown = (
        str(render(table_message(each, ENGLISH), EMOJI_FACES)) for each in (bare, titled)
    )
    assert shown.count("<:") == without.count("<:") > 0
    assert (shown != without) == has_room


def test_on_slack_titles_go_before_the_summary_is_cut():
    round_ = biggest.wordiest_round(*biggest.WORDIEST_ROUNDS["classic, won"])
    bare = biggest.table_with(is_closed=False, round=round_)
    titled = bare._replace(titles=dict.fromkeys(biggest.PEOPLE, WornTitle("id", "👑" * 32)))
    without, shown = (blocks.render(table_message(t, ENGLISH), DIALECT) for t in (bare, titled))
    assert shown["text"] == without["text"]
    assert "👑" in str(shown["blocks"])
