"""What ledgers, boards, statistics and the admin log say is so."""

import pytest

from tests.scenarios.steps import balance, deal, seat
from tests.scenarios.test_economy import forget


@pytest.mark.usefixtures("short_ledgers")
async def test_gifts_and_corrections_outlast_a_flood_of_small_lines(chat):
    await chat.type("p2", "give @p1 700")
    await chat.type("you", "admin chips grant @p1 300 prize")
    await seat(chat, "p1", "p2")
    for line in ["give @p3 1"] * 9 + ["bet 10", "bet 20", "bet 30"]:
        await chat.type("p1", line)
    file = (await chat.type("you", "admin ledger @p1 csv")).last.files["ledger.csv"].decode()
    assert '700,"gift from ' in file
    assert '300,"admin grant: prize"' in file
    assert file.count("gift to") == 3
    assert "gift from @p2" in (await chat.type("you", "admin ledger @p1")).text
    await forget(chat, "p2")
    assert "gift from (forgotten)" in (await chat.type("you", "admin ledger @p1")).text


async def test_a_gift_or_a_grant_is_kept_but_ranks_nobody_who_has_not_used_the_bot(chat):
    await chat.type("p1", "give @p2 100")
    await chat.type("you", "admin chips grant @p3 5000")
    assert "number 1 of 1" in (await chat.type("p1", "leaderboard")).text
    assert await balance(chat, "p2") == 1100
    await chat.type("p2", "daily")
    await chat.type("p1", "give @p2 1")
    assert "number 1 of 2, with 1,601" in (await chat.type("p2", "leaderboard")).text


@pytest.mark.parametrize("how", ["timeout", "close"])
async def test_what_the_table_decides_is_valued_fairly_and_is_no_habit(chat, cards, wait, how):
    cards.stack("6S 6D 5H TC TH")
    await chat.type("p1", "join 100")
    await (wait(300) if how == "timeout" else chat.type("you", "admin close"))
    review = (await chat.type("p1", "review")).text
    assert "Double was better, by 83.3 chips" in review
    assert "no mistake of yours" in review
    stats = " ".join((await chat.type("p1", "stats")).text.split())
    assert "No decisions" in stats
    assert "should" not in stats
    assert stats.index("±0 ") < stats.index("Absences") < stats.index("−83") < stats.index("+183")


async def test_a_reset_in_mid_hand_shows_no_balance_that_it_takes_away(chat, cards):
    cards.stack("TS 9D KH 8C")
    await deal(chat, "p1")
    await chat.click("you", (await chat.type("you", "admin chips reset")).last, "Reset everything")
    assert "@p1 +100" in chat.table().text
    assert "balance" not in chat.table().text
    assert await balance(chat, "p1") == 1000


async def test_a_former_manager_who_is_forgotten_leaves_the_admin_log(chat):
    await chat.type("you", "admin settings managers @p1 @p2")
    for manager in ("p1", "p2"):
        await chat.type(manager, "admin chips grant @p3 5")
    await chat.type("you", "admin settings managers @p2")
    for person in ("p1", "p2"):
        await forget(chat, person)
    log = (await chat.type("you", "admin log")).text
    assert "@p1" not in log
    assert log.count("chips grant") == 2
    assert log.count("@p2") == 4, "whoever still holds the office stays named"


async def test_the_log_gives_a_new_tournaments_buy_in_with_no_old_value(chat):
    await chat.type("you", "admin tournament open buy-in:100")
    assert "· buy-in 100" in (await chat.type("you", "admin log")).text
