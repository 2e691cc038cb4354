"""A ledger says what was won and lost."""

import csv
import re

import pytest

from core.chat.views.ledger import entries
from core.house.model.ledger import LedgerLine, Movement


async def rows(chat):
    text = (await chat.type("you", "admin ledger @p1")).text
    return re.sub(r"\s+", " ", text)


async def test_a_lost_bet_reads_as_a_loss_on_the_page_and_in_the_file(chat, cards):
    cards.stack("TS TD 7H 9C")
    await chat.type("p1", "join 500")
    await chat.press("p1", "Stand")
    page = await rows(chat)
    assert "−500 hand: loss, #lobby, round 1 (staked 500, got 0 back) · wallet 500 ·" in page
    assert "500 staked · bet, #lobby · wallet 500, 500 on tables" in page
    assert "±0" not in page
    (file,) = (await chat.type("you", "admin ledger @p1 csv")).last.files.values()
    header, *lines = csv.reader(file.decode("utf-8-sig").splitlines())
    assert ",".join(header) == "time_utc,from,to,amount,reason,channel,round,wallet,on_tables,net"
    assert [line[-1] for line in lines] == ["1000", "0", "-500"]


@pytest.mark.parametrize("chat", ["terminal"], indirect=True)
@pytest.mark.parametrize(
    ("deal", "moves", "results"),
    [
        ("TS TD TH 9C", ["stand"], ["+100 hand: win, solo, round 1 (staked 100, got 200 back)"]),
        ("TS TD 9H 9C", ["stand"], ["±0 hand: push, solo, round 1 (staked 100, got 100 back)"]),
        (
            "TS TD 6H 9C",
            ["surrender"],
            ["−50 hand: surrender, solo, round 1 (staked 100, got 50 back)"],
        ),
        ("TS AD 6H KC", ["insure"], ["−100 hand: dealer blackjack", "+100 insurance: win"]),
        ("9S TD 9H 8C TH 8H", ["split", "stand", "stand"], ["−100 hand: loss", "+100 hand: win"]),
    ],
)
async def test_each_wager_is_one_row_with_its_net_result(chat, cards, deal, moves, results):
    cards.stack(deal)
    for word in "100", *moves:
        await chat.type("p1", f"solo {word}")
    page = await rows(chat)
    assert [result for result in results if result not in page] == []
    assert page.count("(staked") == len(results)


async def test_a_returned_bet_is_no_win(chat):
    await chat.type("p2", "join")
    await chat.type("p1", "join 100")
    await chat.type("p1", "leave")
    assert "100 back · bet returned" in await rows(chat)


def test_a_win_whose_first_step_was_trimmed_never_reads_as_a_push():
    paid = LedgerLine(2, Movement("ann", "table", "wallet", 200, "hand: win"), 200, 0)
    older_gift = LedgerLine(1, Movement("ann", "house", "wallet", 5, "gift from"), 5, 0)
    assert list(entries([paid])) == []
    assert list(entries([paid, older_gift])) == [(older_gift, 5)]


async def test_a_correction_that_changes_nothing_is_no_returned_stake(chat):
    await chat.type("p1", "daily")
    await chat.type("you", "admin chips set @p1 1500")
    assert "±0 admin set" in await rows(chat)
