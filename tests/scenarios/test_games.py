"""Spanish 21, Double Exposure and Pontoon, as their players and admins meet them."""

import json
import re

import pytest

from core.game.shoe import Shoe
from core.house.model.calendar import DAY_SECONDS
from tests.core.game import verifier
from tests.scenarios.conftest import in_terminal, on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance, deal
from tests.scenarios.tournaments import begin, final, notice


async def test_spanish_21_names_its_bonus_and_rescues_a_double(chat, cards):
    cards.stack("7S 5H 4D  8S 6H QD  6S 2H")
    await chat.type("you", "admin set game spanish21")
    await chat.type("you", "admin set pace together")
    await deal(chat, "p1", "p2")
    assert "Spanish 21 · round 1" in chat.table().text
    assert "your 21 always wins" in chat.table().text
    assert list(chat.table().buttons)[:5] == ["Hit", "Stand", "Double", "Surrender", "Join"]
    assert "Hit is best" in (await chat.type("p1", "hint")).text
    await chat.press("p1", "Hit")
    await chat.type("p2", "play double")
    assert "after doubling against 4♦: Stand is best" in (await chat.type("p2", "hint")).text
    await chat.press("p2", "Rescue")
    assert "spade 6-7-8 pays 3:1" in chat.table().text
    assert "rescued" in chat.table().text
    assert (await balance(chat, "p1"), await balance(chat, "p2")) == (1300, 900)
    assert (
        "With hard 13 in 3 cards after doubling against 4 you rescue, but should stand"
        in (await chat.type("p2", "stats")).text
    )


@on_slack
async def test_double_exposure_advises_against_both_cards_and_tells_of_a_tie(chat, cards):
    cards.stack("TS TD 9S 9D")
    await chat.type("you", "admin set game double-exposure")
    assert "Solo Double Exposure" in (await chat.type("p1", "solo 100")).text
    assert "dealer wins the tie" in (await chat.type("p1", "stand")).text
    assert "against 10♦ 9♦: Stand. Hit was better" in (await chat.type("p1", "review")).text
    chart = (await chat.type("p1", "chart")).last
    assert "With more, the best move can differ." in chart.text
    picture = (await chat.click("p1", chart, "Get the picture")).last
    assert picture.files["chart.png"].startswith(b"\x89PNG")
    await chat.type("you", "admin set game classic")
    stats = (await chat.type("p1", "stats")).text
    assert "Double Exposure · With hard 19 against hard 19 you stand" in stats


async def test_pontoon_speaks_its_own_words_and_hides_both_cards(chat, cards, wait, caplog):
    cards.stack("2S QD 3S 9C  4S 2H 3H")
    await chat.type("you", "admin set game pontoon")
    await chat.type("p1", "join 100")
    assert list(chat.table().buttons)[:2] == ["Twist", "Buy"]
    refusal = await chat.type("p1", "play stick")
    assert "stick now. You can twist or buy. A hand must twist until it has 15." in refusal.text
    assert "2♠ 3♠: Twist is best" in (await chat.type("p1", "hint")).text
    await chat.type("p1", "play buy")
    await chat.press("p1", "Twist")
    await wait(16)
    for line in "table", "history", "review", "verify", "rules", "help":
        await chat.type("p1", line)

    def shown():
        heard = chat.everything_received() + repr([vars(record) for record in caplog.records])
        return [
            bool(re.search(card, heard)) for card in (r"\bQD\b|Q♦|queen", r"\b9C\b|9♣|of.clubs")
        ]

    assert shown() == [False, False]
    await chat.press("p1", "Twist")
    assert shown() == [True, True]
    assert "five-card trick pays 2:1" in chat.table().text
    assert await balance(chat, "p1") == 1400
    assert "Seat 1 buys for 100" in (await chat.type("p1", "history @p1 1")).text


@in_terminal
async def test_a_forgotten_solo_hand_of_pontoon_draws_to_15(chat, cards, wait):
    cards.stack("KS QD 4S 9C  KH")
    await chat.type("you", "admin set game pontoon")
    await chat.type("p1", "solo 100")
    await wait(DAY_SECONDS)
    news = (await chat.type("p1", "balance")).text
    assert "Solo Pontoon" in news
    assert "24 bust" in news
    assert "until it has 15" in news
    assert re.search(r"Dealer\D+Your hand", news)


@in_terminal
async def test_a_soft_21_that_plays_on_and_a_loss_to_a_trick_say_so(chat, cards):
    cards.stack("AS 2D 5H 2C  5D 2H 3D 3C")
    await chat.type("you", "admin set game pontoon")
    await chat.type("p1", "solo 100")
    assert "soft 21" in (await chat.type("p1", "twist")).text
    assert "dealer's trick wins" in (await chat.type("p1", "stick")).text


@on_discord
async def test_a_change_of_game_waits_for_the_next_round_and_retires_another_pack(
    chat, monkeypatch
):
    # A stacked shoe would not verify, and a bet's id depends on the tests that ran before.
    shuffle = Shoe.shuffle
    monkeypatch.setattr(Shoe, "shuffle", lambda shoe, cards, _, at: shuffle(shoe, cards, "1", at))
    await chat.type("p1", "join 100")
    await chat.type("you", "admin set game spanish-21")
    assert "Game: classic → spanish-21" in chat.table().text
    assert "Blackjack · round 1" in chat.table().text
    await chat.press("p1", "Stand")
    await chat.type("p1", "bet 100")
    assert "Spanish 21 · round 2" in chat.table().text
    await chat.type("you", "admin close")
    for number, format_, cards_a_deck in (1, 1, 52), (2, 2, 48):
        answer = (await chat.type("p1", f"verify {number}")).last
        assert "Passed." in answer.text
        record = json.loads(*answer.files.values())
        verifier.check(record)
        assert (record["format"], len(verifier.pack_of(record["shoe"]))) == (format_, cards_a_deck)


@platforms_only
async def test_the_editor_shows_only_what_the_game_has(chat):
    panel = (await chat.type("you", "admin rules")).last
    classic_form = (await chat.click("you", panel, "Doubles and splits")).form
    form = (await chat.click("you", panel, "The game")).form
    assert "Insurance: yes → no" in (await chat.submit("you", form, game="pontoon")).text
    panel = (await chat.type("you", "admin rules")).last
    assert "0.43%" in panel.text
    assert not re.search("Charlie|Side bets|Hole card|Insurance|Surrender", panel.text)
    assert list((await chat.click("you", panel, "Extras")).form.values) == ["hints"]
    assert "earlier moment" in (await chat.submit("you", classic_form, max_hands="1")).text


@in_terminal
async def test_a_word_of_another_game_moves_no_chips(chat, cards):
    for person, bet in ("p1", "join 100"), ("p2", "solo 100"):
        cards.stack("TS 9D TH 8C")
        await chat.type(person, bet)
    await chat.type("you", "admin set game pontoon")
    for person, line in ("p1", "buy"), ("p2", "buy"), ("p2", "solo buy"):
        assert "no move “buy”" in (await chat.type(person, line)).text
        assert await balance(chat, person) == 900


@in_terminal
async def test_a_change_of_game_lists_the_overrides_that_it_drops(chat):
    await chat.type("you", "admin set blackjack_pays 6:5 channel")
    preview = (await chat.type("you", "admin preset pontoon")).last
    applied = await chat.click("you", preview, "Apply")
    for told in preview, applied:
        assert "these overrides go: #lobby (blackjack_pays)" in told.text
    refusal = await chat.type("you", "admin set side_bets pairs")
    assert "in Pontoon, side_bets can only be none, not pairs" in refusal.text
    exported = (await chat.type("you", "admin export")).last.files["upcard-rules.toml"]
    assert b"charlie" not in exported
    assert "same as before" in (await chat.type("you", "admin import", file=exported)).text
    await chat.type("you", "admin set game classic channel")
    assert "keeps its own game" in (await chat.type("you", "admin set decks 2")).text


@in_terminal
@pytest.mark.parametrize(
    ("game", "told", "untold"),
    [
        ("spanish-21", ["0.36%", "24.74%", "3:1 seven-plus-card 21", "Rescue"], "even money"),
        ("double-exposure", ["0.96%", "wins every tie", "see both"], "urrender"),
        ("pontoon", ["0.43%", "Twist takes a card", "A pontoon pays 2:1"], "nsurance"),
    ],
)
async def test_rules_and_help_tell_the_game(chat, game, told, untold):
    await chat.type("you", f"admin set game {game}")
    text = (await chat.type("p1", "rules")).text + await the_game(chat)
    assert [words for words in told if words not in text] == []
    assert untold not in text


@in_terminal
async def test_only_basic_bots_play_a_variant_and_the_pit_does_not_watch_it(chat, cards):
    cards.stack("2S TS TH QD  3S 9S TC 9C  4S 2H 3H")
    await chat.type("you", "admin set game pontoon")
    assert "classic blackjack alone" in (await chat.type("p1", "bots add counter")).text
    await chat.type("p1", "bots add 2")
    await chat.type("p1", "join 100")
    await chat.press("p1", "Stick")
    assert "🤖 Basic bot 1 wins 40" in chat.table().text
    assert "🤖 Basic bot 2 loses 10" in chat.table().text
    assert "The pit does not watch" in (await chat.type("you", "admin pit")).text


@on_discord
async def test_a_tournament_keeps_the_game_that_it_was_opened_with(chat, cards):
    await chat.type("you", "admin set game pontoon")
    await begin(chat, "p1", "p2")
    await chat.type("you", "admin set game classic")
    assert "Twist is hit" in notice(chat).text
    assert "How to play Pontoon" in await the_game(chat)
    cards.stack("TS TH QD  KS 9S 9C")
    for person in "p1", "p2":
        await chat.type(person, "bet 100")
    for person in "p1", "p2":
        await chat.click(person, final(chat), "Stick")
    assert "dealer wins the tie" in final(chat).text
    assert "1,100" in final(chat).text


async def the_game(chat):
    return (await chat.click("p1", (await chat.type("p1", "help")).last, "The game in full")).text


async def test_help_teaches_only_the_moves_that_the_rules_allow(chat):
    moves = ["Double", "Split", "Surrender", "Insurance"]
    for rule in "double_on none", "max_hands 1", "surrender none", "insurance no":
        await chat.type("you", f"admin set {rule}")
        moves.pop(0)
        taught = await the_game(chat)
        assert re.findall("Double|Split|Surrender|Insurance", taught) == moves
