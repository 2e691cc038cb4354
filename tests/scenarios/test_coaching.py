import re

import pytest

from tests.scenarios.conftest import on_discord, platforms_only
from tests.scenarios.steps import balance, deal, seat


async def test_a_hint_gives_a_reason_and_costs_and_spoils_no_button(chat, cards):
    cards.stack("TS TD 6H 7C")
    await chat.type("p1", "join 100")
    table = chat.table()
    hint = (await chat.click("p1", table, "Hint")).text
    assert "Surrender is best" in hint
    assert "only when the dealer busts: 23% of the time. Another card busts it 61%" in hint
    assert "✗ Hit costs 3.5 chips." in hint
    assert "−" not in hint
    await chat.click("p1", table, "Surrender")
    assert await balance(chat, "p1") == 950
    assert "No decisions without a hint" in (await chat.type("p1", "stats")).text


async def test_a_hint_leaves_out_what_the_wallet_cannot_cover(chat, cards):
    cards.stack("6S 6D 5H 7C")
    await chat.type("you", "admin chips set @p1 100")
    await chat.type("p1", "join 100")
    hint = (await chat.type("p1", "hint")).text
    assert "Hit is best" in hint
    assert "Double" not in hint


async def test_a_hint_covers_the_offers(chat, cards):
    cards.stack("AS AD KH 7C")
    await chat.type("p1", "join 100")
    hint = (await chat.type("p1", "hint")).text
    assert "Decline is best" in hint
    assert "Even money" in hint


async def test_a_hint_marks_a_close_move(chat, cards):
    cards.stack("2S 4D QS TC")
    await chat.type("p1", "join 500")
    assert "≈ Stand is close: it costs 0.4 chips." in (await chat.type("p1", "hint")).text


async def test_hints_can_be_off(chat, cards):
    cards.stack("TS TD 6H 7C")
    await chat.type("you", "admin set hints off")
    await chat.type("p1", "join 100")
    assert "Hint" not in chat.table().buttons
    assert "Hints are off" in (await chat.type("p1", "hint")).text


async def test_a_close_call_is_no_mistake_or_habit_but_counts_against_accuracy(chat, cards):
    cards.stack("2S 4D QS TC TH")
    await chat.type("you", "admin set max_bet 1000")
    await chat.type("p1", "join 1000")
    await chat.press("p1", "Stand")
    review = (await chat.type("p1", "review")).text
    assert "≈ 2♠ Q♠ against 4♦: Stand was close. Hit was better by only 0.8 chips." in review
    assert "Mistakes" not in review
    stats = " ".join((await chat.type("p1", "stats")).text.replace("·", "").split())
    assert "the best move in 0 of 1 decision" in stats
    assert "but should" not in stats
    for share in "House edge −3", "Mistakes ±0", "Close calls −1", "Luck +1,004":
        assert share in stats


async def test_a_tiny_cost_never_reads_as_nothing(chat, cards):
    cards.stack("2S 4D QS TC TH")
    await chat.type("p1", "join 50")
    await chat.press("p1", "Stand")
    assert "only 0.04 chips" in (await chat.type("p1", "review")).text


async def test_review_and_stats_put_a_price_on_a_mistake(chat, cards):
    cards.stack("6S 6D 5H TC TH")
    await chat.type("p1", "join 100")
    await chat.press("p1", "Stand")
    assert "Double was better, by 83.3 chips" in (await chat.type("p1", "review")).text
    stats = (await chat.type("p1", "stats")).text
    assert "the best move in 0 of 1 decision" in stats
    assert "With hard 11 against 6 you stand, but should double" in stats
    assert "−83" in stats
    assert "+183" in stats


@on_discord
async def test_the_chart_is_a_picture_with_its_text_a_button_away(chat):
    picture = (await chat.type("p1", "chart")).last
    assert picture.files["chart.png"].startswith(b"\x89PNG")
    assert "Hard" not in picture.text
    text = (await chat.click("p1", picture, "Show as text")).last
    assert "Hard" in text.text
    assert not text.files


@pytest.mark.parametrize("chat", ["slack", "terminal"], indirect=True)
async def test_where_an_answer_cannot_show_a_picture_the_chart_is_text_first(chat):
    text = (await chat.type("p1", "chart")).last
    assert "Hard" in text.text
    assert not text.files
    picture = (await chat.click("p1", text, "Get the picture")).last
    assert picture.files["chart.png"].startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("deal", "label"),
    [
        ("TS 6D 9H TC 5H", "✓ Well played"),
        ("2S 4D QS TC TH", "≈ Close call"),
        ("6S 6D 5H TC TH", "✗ Mistake"),
    ],
)
async def test_a_solo_result_has_a_mark_that_opens_its_review(chat, cards, deal, label):
    await chat.type("p1", "chart")  # This solves the rules.
    cards.stack(deal)
    await chat.type("p1", "solo 100")
    result = (await chat.type("p1", "solo stand")).last
    review = (await chat.click("p1", result, label)).text
    assert "Review of solo round 1" in review
    assert f"\n{label[0]} " in review


@platforms_only
async def test_an_old_mark_reviews_its_own_round_while_that_is_kept(chat, cards, clock):
    await chat.type("p1", "chart")
    cards.stack("6S 6D 5H TC TH")
    await chat.type("p1", "solo 100")
    result = (await chat.type("p1", "solo stand")).last
    cards.stack("AS 9D KH 7C")
    assert not re.search("Review|[✓≈✗]", "".join((await chat.type("p1", "solo 100")).last.buttons))
    assert "Double was better" in (await chat.click("p1", result, "✗ Mistake")).text
    assert "That round is gone" in (await chat.click("p2", result, "✗ Mistake")).text
    clock.advance(15 * 86_400)
    assert "That round is gone" in (await chat.click("p1", result, "✗ Mistake")).text


async def test_bots_play_with_house_chips_and_never_alone(chat, cards, wait):
    cards.stack("6S TD TS 6D  5H 9H KH TC  9C TH")
    await chat.type("p1", "bots add count:2" if hasattr(chat, "fake") else "bots add 2")
    await wait(60)
    assert "Place your bets" in chat.table().text
    await chat.type("p1", "join 100")
    assert "doubled" in chat.table().text
    await chat.press("p1", "Stand")
    assert "🤖 Basic bot 1 wins 20" in chat.table().text
    assert "🤖 Counter bot 2 wins 10" in chat.table().text
    assert "You are number 1 of 1" in (await chat.type("p1", "leaderboard")).text
    await wait(60)
    assert "round 1" in chat.table().text


async def test_a_bot_gives_its_seat_to_a_person(chat):
    await chat.type("you", "admin set seats 2")
    await seat(chat, "p1")
    await chat.type("p1", "bots add")
    assert "full" in (await chat.type("p1", "bots add")).text
    await seat(chat, "p2")
    assert "bot" not in chat.table().text


async def test_the_pit_boss_withholds_judgement_on_a_few_rounds(chat, cards):
    cards.stack("AS 9D KH 7C")
    await deal(chat, "p1")
    pit = (await chat.type("you", "admin pit")).text
    assert "too few to say" in pit
    assert "1 round" in pit
