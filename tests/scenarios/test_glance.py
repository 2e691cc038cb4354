"""What the table says, and the help that it gives."""

from tests.scenarios.steps import balance, deal, seat


async def test_a_result_is_said_once_and_fingerprints_only_while_bets_are_open(chat, cards):
    cards.stack("TS 9D KH 8C")
    await seat(chat, "p1")
    assert "fingerprint" in chat.table().text
    await chat.type("p1", "bet 77")
    assert "fingerprint" not in chat.table().text
    await chat.press("p1", "Stand")
    result = chat.table().text
    assert (result.split("Shoe")[0].count(" 77"), "fingerprint" in result) == (1, True)


async def test_a_hint_before_ones_turn_marks_that_decision(chat, cards):
    cards.stack("2S TH 9D  3H 6C 8C  2C")
    await deal(chat, "p1", "p2")
    table = chat.table()
    await chat.press("p1", "Hit")
    assert "10♥ 6♣ against 9♦: Surrender is best" in (await chat.click("p2", table, "Hint")).text
    await chat.press("p1", "Stand")
    assert "played out" in (await chat.press("p1", "Hint")).text
    await chat.press("p2", "Surrender")
    told = (await chat.type("p2", "history @p2 1")).text
    assert (told.count("after a hint"), "surrenders (after a hint)" in told) == (1, True)


async def test_the_leave_button_asks_before_it_gives_up_a_hand(chat, cards):
    cards.stack("TS TD 6H KC  TS TD 6H KC")
    await chat.type("p1", "join 100")
    old_question = (await chat.press("p1", "Leave")).last
    assert "to act" in chat.table().text
    await chat.press("p1", "Stand")
    await chat.press("p1", "Same bet")
    assert "earlier moment" in (await chat.click("p1", old_question, "Leave the table")).text
    question = (await chat.press("p1", "Leave")).last
    assert "You have left" in (await chat.click("p1", question, "Leave the table")).text
    assert await balance(chat, "p1") == 800


async def test_the_editor_opens_on_the_rules_that_hold_here(chat):
    await chat.type("you", "admin set decks 2 channel")
    assert "rules for #lobby" in (await chat.type("you", "admin rules")).text
    assert "the whole server" in (await chat.type("you", "admin rules server")).text
    assert "the whole server" in (await chat.type("you", "admin rules", channel="den")).text
