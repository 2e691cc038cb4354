"""Chips that come in from a file, and go out in one."""

import json

import pytest

from core.chat.commands.admin import balances
from tests.fakes.slack.world import Names
from tests.scenarios.conftest import on_discord, on_slack
from tests.scenarios.steps import balance, deal, seat


@pytest.fixture
def id_of(chat, request):
    return {
        "discord": lambda name: chat.fake.directory.id("person", name),
        "slack": lambda name: Names.id("U", name),
        "terminal": str,
    }[request.node.callspec.params["chat"]]


@pytest.fixture
def offer(chat, id_of):
    async def offer(**amounts):
        rows = "".join(f"{id_of(name)},{amount}\n" for name, amount in amounts.items())
        return (await chat.type("you", "admin chips import", file=rows.encode())).last

    return offer


async def confirm(chat, question):
    return (await chat.click("you", question, "Import chips")).last


async def forget(chat, person):
    await chat.type(person, "daily")
    await chat.click(person, (await chat.type(person, "me forget")).last, "Erase my data")


async def test_an_import_shows_its_changes_and_sets_wallets_once(chat, offer):
    await chat.type("p1", "daily")
    amounts = {"p1": "70.9", "p2": 9000, "p3": -5, "p4": "Infinity", "p5": 10**12 + 1}
    question = await offer(**amounts)
    assert "3 wallets, from 1,500 to 9,070 chips" in question.text
    assert "p1: 1,500 → 70" in question.text
    assert await balance(chat, "p1") == 1500

    done = (await confirm(chat, question)).text.replace("@", "")
    assert "has set 3 wallets" in done
    assert "infinite: p4" in done
    assert "over 1,000,000,000,000: p5" in done
    assert [await balance(chat, each) for each in amounts] == [70, 9000, 0, 1000, 1000]
    assert "admin import" in (await chat.type("you", "admin ledger @p2")).text
    assert "chips import · wallets 3" in (await chat.type("you", "admin log")).text
    assert "p2" not in (await chat.type("you", "leaderboard")).text

    again = await offer(**amounts)
    assert "No wallet would change" in again.text
    assert not again.buttons
    assert (await chat.type("you", "admin log")).text.count("chips import") == 1

    await deal(chat, "p2")
    assert "p2" in (await chat.type("you", "leaderboard")).text


async def test_the_forgotten_and_the_staked_are_skipped_however_late(chat, offer):
    await forget(chat, "p1")
    await seat(chat, "p2", "p4", "p5")
    await chat.press("p2", "Bet 100")
    question = await offer(p1=1, p2=2, p3=3, p4=4, p5=5)
    await chat.type("p2", "bet cancel")
    await forget(chat, "p3")
    await chat.press("p4", "Bet 100")

    done = (await confirm(chat, question)).text.replace("@", "")
    assert "has set 1 wallet" in done
    assert "forgotten: p1 and p3" in done
    assert "on a table: p2 and p4" in done
    assert [await balance(chat, each) for each in ("p2", "p4", "p5")] == [1000, 900, 5]


async def test_an_export_counts_staked_chips_and_imports_again(chat):
    assert "Nobody has a wallet" in (await chat.type("you", "admin chips export")).text
    await chat.type("p1", "daily")
    await seat(chat, "p1", "p2")
    await chat.press("p2", "Bet 100")
    file = (await chat.type("you", "admin chips export")).last.files["upcard-chips.csv"]
    assert [line.split(b",")[1] for line in file.splitlines()] == [b'"chips"', b"1500", b"1000"]

    await chat.type("p2", "bet cancel")
    assert "2 wallets already" in (await chat.type("you", "admin chips import", file=file)).text
    moved = await chat.type("you", "admin chips import", file=file, server="new")
    await confirm(chat, moved.last)
    assert await balance(chat, "p1", server="new") == 1500


async def test_long_lists_come_as_files(chat, offer, monkeypatch):
    monkeypatch.setattr(balances, "_SLOW_FROM_WALLETS", 12)
    question = await offer(**{f"p{n}": n if n < 12 else "Infinity" for n in range(25)})
    assert "and 3 others" in question.text
    assert len(question.files["import-preview.csv"].splitlines()) == 26
    answer = await chat.click("you", question, "Import chips")
    assert "has begun" in answer.text
    assert "has set 12 wallets" in answer.text
    (file,) = [content for each in answer.messages for content in each.files.values()]
    assert file.count(b"infinite") == 13


@on_discord
async def test_one_page_of_a_leaderboard_brings_a_warning(chat, id_of):
    page = {"users": [{"user_id": id_of("p1"), "total": "25"}], "total_pages": 3}
    answer = await chat.type("you", "admin chips import", file=json.dumps(page).encode())
    assert "one page of 3" in answer.text


@on_slack
async def test_a_late_second_click_does_nothing(chat, offer):
    question = await offer(p1=1)
    await confirm(chat, question)
    await chat.type("p1", "daily")
    assert "already done" in (await confirm(chat, question)).text
    assert await balance(chat, "p1") == 501


@on_discord
async def test_only_an_admins_newest_question_can_be_confirmed_and_not_for_long(chat, offer, clock):
    older, newer = await offer(p1=1), await offer(p1=2)
    assert "a newer one" in (await confirm(chat, older)).text
    chat.set_admin("you", False)
    assert "Only this server's admins" in (await confirm(chat, newer)).text
    chat.set_admin("you", True)
    clock.advance(301)
    assert "expired" in (await confirm(chat, newer)).text
    assert await balance(chat, "p1") == 1000


@on_slack
async def test_a_bad_paste_keeps_the_form_open(chat, id_of):
    form = (await chat.type("you", "admin chips import")).form
    rows = f"<@{id_of('p1')}|ann>,1\n@{id_of('p2')},2\n{id_of('p3').lower()},3\n"
    refused = await chat.submit("you", form, rows=rows + "@Bob,4")
    assert "Row 4: “@Bob” is not a person's id" in refused.text
    assert "3 wallets" in (await chat.submit("you", refused.form, rows=rows)).text
