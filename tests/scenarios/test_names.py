"""On Discord, people are shown by the names that Upcard keeps."""

import re

import pytest

from core.house.people.names import NameCache
from tests.scenarios.conftest import on_discord
from tests.scenarios.steps import seat

pytestmark = on_discord


async def stored_names(redis):
    return {name for key in await redis.keys("*:names") for name in await redis.hvals(key)}


async def test_names_are_shown_everywhere_and_outlast_the_process(chat, cards, house):
    chat.fake.nicknames = {"p1": "Ada", "p2": "Bo", "you": "Boss"}
    cards.stack("AS 9D KH 7C")
    await chat.type("p1", "join 100")
    await chat.type("you", "admin chips grant @p2 5")
    await chat.type("p1", "give @p2 50")
    house.names = NameCache(house.store.books)
    assert "@Ada wins 150" in chat.table().text
    for line in "leaderboard", "history @p1":
        assert "@Ada" in (await chat.type("you", line)).text
    assert chat.fake.requests["user"] == 0
    for line, names in {
        "admin ledger @p2": ["@Bo (p2)", "@Ada (p1)"],
        "admin log": ["@Boss (you)", "@Bo (p2)"],
    }.items():
        text = (await chat.type("you", line)).text
        assert [name for name in names if name not in text] == []


async def test_an_answer_of_one_line_names_people_too(chat):
    chat.fake.nicknames["p2"] = "Bo"
    assert "@Bo" in (await chat.type("you", "admin chips grant @p2 5")).text


async def test_namesakes_are_told_apart(chat):
    chat.fake.nicknames = {"p1": "Ann", "p2": "ann\N{ZERO WIDTH SPACE}", "p3": "Bo"}
    for person in chat.fake.nicknames:
        await chat.type(person, "daily")
    board = (await chat.type("p3", "leaderboard")).text
    assert ("@Ann (p1)" in board, "@ann (p2)" in board, "@Bo (" in board) == (True, True, False)


async def test_a_nickname_cannot_pass_for_a_name_with_its_username(chat):
    chat.fake.nicknames = {"p1": "Ann", "p2": "Ann\N{COMBINING GRAPHEME JOINER}", "p3": "Ann (p1)"}
    for person in chat.fake.nicknames:
        await chat.type(person, "daily")
    board = (await chat.type("p3", "leaderboard")).text
    assert ("(p2)" in board, "@Ann (p1) (p3)" in board) == (True, True)


async def test_a_stored_name_of_fillers_gives_way_to_the_username(chat, house, redis):
    await chat.type("p1", "daily")
    (key,) = await redis.keys("*:names")
    await redis.hset(key, chat.fake.directory.id("person", "p1"), "\N{HANGUL FILLER}")
    house.names = NameCache(house.store.books)
    assert "@p1" in (await chat.type("p2", "leaderboard")).text


@pytest.mark.parametrize(
    "address", ["discord.gg/abc", "https://discord.com/invite/a", "www.a.test"]
)
async def test_neither_a_name_nor_a_reason_holds_an_address_that_discord_would_link(chat, address):
    chat.fake.nicknames["p1"] = address
    await chat.type("p1", "join")
    await chat.type("you", f"admin chips grant @p2 5 {address}")
    assert address in (await chat.type("you", "admin ledger @p2")).text
    assert address in chat.table().text
    assert not re.search(r"discord\.gg|\.com/invite|www\.a\.test", chat.everything_received())


async def test_the_last_name_counts_and_each_server_has_its_own(chat, redis):
    for nickname, server in [("Old", "home"), ("New", "home"), ("Abroad", "away")]:
        chat.fake.nicknames["p1"] = nickname
        await seat(chat, "p1", server=server)
    await seat(chat, "p2")
    assert "@New" in chat.table().text
    assert await stored_names(redis) == {"New", "Abroad", "p2"}


@pytest.mark.parametrize(
    ("nickname", "shown"),
    [
        ("**[a](https://b.test)** `", "@**[a](https://b.test)** `"),
        ("everyone <@1> </a b:1>", "@everyone <@1> </a b:1>"),
        ("a\n# b\N{RIGHT-TO-LEFT OVERRIDE}", "@a # b"),
        ("שרה", "@\N{FIRST STRONG ISOLATE}שרה\N{POP DIRECTIONAL ISOLATE}"),
        ("\N{ZERO WIDTH SPACE}", "@p1"),
        ("\N{HANGUL FILLER}\N{BRAILLE PATTERN BLANK}", "@p1"),
        ("\N{ZERO WIDTH JOINER}\N{VARIATION SELECTOR-16}", "@p1"),
    ],
)
async def test_a_name_stays_text(chat, nickname, shown):
    chat.fake.nicknames["p1"] = nickname
    await seat(chat, "p1")
    table = chat.table()
    assert f"{shown}\N{EN SPACE}has not bet yet" in table.text
    assert (table.links, table.pinged) == ([], set())


async def test_a_name_that_automod_blocks_does_not_block_the_table(chat):
    chat.fake.nicknames["p1"] = chat.fake.blocked_word = "rude"
    await seat(chat, "p1")
    assert "has not bet yet" in chat.table().text


async def test_forgetting_erases_the_name_and_looking_around_stores_none(chat, redis):
    chat.fake.nicknames["p1"] = "Ada"
    await seat(chat, "p1", "p2")
    await chat.click("p1", (await chat.type("p1", "me forget")).last, "Erase my data")
    for line in ("help", "balance", "leaderboard"):
        await chat.type("p1", line)
    assert await stored_names(redis) == {"p2"}


async def test_someone_from_before_names_were_kept_is_looked_up_once(chat, house, redis):
    await chat.type("p1", "daily")
    await redis.delete(*await redis.keys("*:names"))
    house.names = NameCache(house.store.books)
    for _ in range(2):
        assert "@p1" in (await chat.type("p2", "leaderboard")).text
    assert (chat.fake.requests["user"], await stored_names(redis)) == (1, set())
