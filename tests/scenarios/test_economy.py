import asyncio

from tests.scenarios.steps import balance, deal, seat


async def forget(chat, person):
    return await chat.click(person, (await chat.type(person, "me forget")).last, "Erase my data")


async def test_fifty_daily_claims_at_once_pay_once(chat, clock):
    answers = await asyncio.gather(*(chat.type("p1", "daily") for _ in range(50)))
    assert sum("Here are your daily" in answer.text for answer in answers) == 1
    clock.advance(86_399)
    assert "already claimed" in (await chat.type("p1", "daily")).text
    clock.advance(1)
    assert "You now have 2,000" in (await chat.type("p1", "daily")).text


async def test_crossing_gifts_conserve_chips(chat):
    gifts = [("p1", "give @p2 100"), ("p2", "give @p1 30")] * 4
    await asyncio.gather(*(chat.type(person, line) for person, line in gifts))
    assert [await balance(chat, person) for person in ("p1", "p2")] == [720, 1280]


async def test_bad_gifts_are_refused(chat):
    await seat(chat, "p1", "p2")
    await chat.type("p1", "bet 500")
    refusals = {
        "@p1 5": "to yourself",
        "@robot 5": "not bots",
        "@p2 0": "not an amount",
        "@p2 -5": "not an amount",
        "@p2 501": "you are 1 short",
    }
    for gift, reason in refusals.items():
        assert reason in (await chat.type("p1", f"give {gift}")).text
    assert await balance(chat, "p2") == 1000


async def test_spare_accounts_can_feed_in_only_so_much_a_day(chat, clock):
    await chat.type("p2", "give @p1 800")
    assert "the limit of 1,000 chips in gifts a day" in (await chat.type("p3", "give @p1 201")).text
    clock.advance(86_400)
    await chat.type("p3", "give @p1 all")
    assert await balance(chat, "p1") == 2800
    await chat.type("you", "admin settings gift_limit 0")
    assert "Gifts are off" in (await chat.type("p1", "give @p2 1")).text


async def test_a_gift_in_mid_hand_changes_nothing_in_the_hand(chat, cards):
    cards.stack("TS 9D KH TC")
    await chat.type("p1", "join 100")
    table = chat.table()
    await chat.type("p2", "give @p1 500")
    assert chat.table().text == table.text
    await chat.click("p1", table, "Stand")
    assert "wins 100 · balance 1,600" in chat.table().text


async def test_leaderboards_rank_people_and_show_your_own_place(chat, cards, clock):
    cards.stack("AS TH 9D  KS 6H TC")
    await deal(chat, "p1", "p2")
    await chat.press("p2", "Stand")
    richest = (await chat.type("p2", "leaderboard")).last
    assert richest.text.index("@p1") < richest.text.index("@p2")
    assert "You are number 2 of 2, with 900 chips" in richest.text
    assert "+150" in (await chat.click("p2", richest, "Biggest win")).text
    assert "with −100" in (await chat.type("p2", "leaderboard week")).text
    clock.advance(7 * 86_400)
    assert "not ranked" in (await chat.type("p2", "leaderboard week")).text


async def test_stats_keep_side_bets_apart_and_draw_the_bankroll(chat, cards):
    cards.stack("AS 9D KH 7C  TS 9H KD TC  TH TD QH KC  TH TD 6H KC")
    await chat.type("p1", "bet 100 10")
    for _ in range(3):
        await chat.type("p1", "bet 100")
        await chat.press("p1", "Stand")
    stats = (await chat.type("p1", "stats")).last
    for fact in (
        "4 rounds: 2 won, 1 pushed, 1 lost",
        "Blackjacks: 1 · best streak: 2 wins",
        "Main game: net +150",
        "Side bets: 1 made, net −10",
        "Bankroll: 1,140 chips",
    ):
        assert fact in stats.text
    assert stats.files["bankroll.png"].startswith(b"\x89PNG")


async def test_nothing_ends_a_break_early(chat, clock):
    await seat(chat, "p1", "p2")
    await chat.type("p1", "bet 100")
    await chat.type("p1", "me break 7d")
    assert await balance(chat, "p1") == 1000
    await chat.type("p1", "me break 1h")
    await forget(chat, "p1")
    await chat.click("you", (await chat.type("you", "admin chips reset")).last, "Reset everything")
    clock.advance(7 * 86_400 - 1)
    assert "on a break" in (await chat.type("p1", "join 10")).text
    clock.advance(1)
    await seat(chat, "p1")
    assert "@p1" in chat.table().text


async def test_being_forgotten_mints_no_chips(chat):
    await chat.type("p1", "daily")
    await chat.type("p1", "give @p2 1000")
    assert "90 days" in (await forget(chat, "p1")).text
    await forget(chat, "p1")
    assert await balance(chat, "p1") == 500
    assert "already claimed" in (await chat.type("p1", "daily")).text
    assert "@p1" not in (await chat.type("you", "admin ledger @p2")).text
    assert "cannot take this gift" in (await chat.type("p2", "give @p1 1")).text
    assert "@p1" not in (await chat.type("p2", "leaderboard")).text


async def test_a_very_long_break_is_confirmed_first(chat):
    question = (await chat.type("p1", "me break 300d")).last
    await chat.click("p1", question, "Start my break")
    assert "on a break" in (await chat.type("p1", "join")).text


async def test_a_break_can_be_given_in_months_or_as_a_year(chat, clock):
    assert "Start my break" in (await chat.type("p2", "me break 1y")).last.buttons
    assert "not a length" in (await chat.type("p2", "me break 30m")).text
    await chat.type("p1", "me break 1 Month")
    clock.advance(30 * 86_400 - 1)
    assert "on a break" in (await chat.type("p1", "join")).text
    clock.advance(2)
    assert "on a break" not in (await chat.type("p1", "join")).text


async def test_forgetting_waits_for_a_dealt_hand(chat, cards):
    cards.stack("TS TH 9D  6S KH TC")
    await deal(chat, "p1", "p2")
    assert "Nothing is erased yet" in (await forget(chat, "p1")).text
    await chat.press("p1", "Stand")
    await chat.press("p2", "Stand")
    assert "Your data is erased" in (await forget(chat, "p1")).text
    assert "no recent rounds" in (await chat.type("p1", "history")).text
    assert await balance(chat, "p1") == 900
    assert "@p1" not in chat.table().text


async def test_someone_out_of_chips_is_told_how_to_get_more(chat):
    await chat.type("p1", "daily")
    await chat.type("you", "admin chips set @p1 0")
    assert "daily pays you 500 chips" in (await chat.type("p1", "balance")).text
    await chat.type("you", "admin settings daily_chips 0")
    assert "ask an admin" in (await chat.type("p1", "join all")).text
