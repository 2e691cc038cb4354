"""The longest message that a table can need. The fakes refuse whatever a platform would."""

from core.chat.rules.fields import RULES
from core.chat.text.languages import LOCALES
from core.game.rules import MAX_BET
from tests.scenarios.conftest import on_slack
from tests.scenarios.steps import seat

PLAYERS = [f"p{number}" for number in range(1, 8)]
WAITING = [f"p{number}" for number in range(8, 14)]
"""The last of them never bets, or the next deal would replace the result."""
# 28 hands of 8 cards are more than a real shoe could give: it has too few small cards.
HITS = "4C 3H 3S AD 4D AH"
HAND = "2♠ 3♦ 4♣ 3♥ 3♠ A♦ 4♦ A♥"
SEAT = "2S 3D  2S 3D  3D 3D " + f"{HITS} " * 4

OLD_RULES = f"""
decks = 8
hole_card = "european"
min_bet = {MAX_BET}
max_bet = {MAX_BET}
"""
# It changes every rule but `seats` and `game`, so a new rule needs a line here.
NEW_RULES = f"""
decks = 7
penetration = 0.123456
dealer_hits_soft_17 = true
blackjack_pays = "6:5"
hole_card = "peek"
double_on = "10-11"
double_after_split = false
max_hands = 3
resplit_aces = true
hit_split_aces = true
surrender = "early"
insurance = false
charlie = 7
side_bets = ["pairs"]
hints = false
min_bet = {MAX_BET - 2}
max_bet = {MAX_BET - 1}
bet_seconds = 600
turn_seconds = 600
pace = "together"
"""


def assert_whole(table, *, hands, waiting, changes):
    text = table.text
    assert text.count(HAND) == hands
    assert text.count("suited pair won 25,000,000,000, flush won 5,000,000,000") == len(PLAYERS)
    assert text.count("plays the next round") == waiting
    assert text.count("→") == changes
    assert "pays " in "".join(text.splitlines()[-2:])
    assert "…" not in text


async def assert_whole_in_every_language(chat):
    hands = chat.table().text.count(HAND)
    for code in reversed(LOCALES):
        await chat.type("you", f"admin settings language {code}")
        text = chat.table().text
        assert (code, text.count(HAND), text.count("…")) == (code, hands, 0)
        assert LOCALES[code].text("The rest is too long for Slack.") not in text


@on_slack
async def test_the_biggest_table_is_shown_whole(chat, cards):
    cards.stack("2S " * 7 + "AS " + "2S " * 7 + (SEAT * 7).removesuffix("AH ") + "KS")
    await chat.type("you", "admin import", file=OLD_RULES.encode())
    for person in PLAYERS + WAITING:
        await chat.type("you", f"admin chips set @{person} {7 * MAX_BET}")
    await seat(chat, *PLAYERS)
    for person in PLAYERS:
        await chat.type(person, "bet max max max")
    for person in PLAYERS:
        await chat.press(person, "Insure")
    await chat.type("you", "admin import", file=NEW_RULES.encode())

    moves = ["Split"] * 3 + ["Hit"] * 24
    for person, newcomer in zip(PLAYERS, WAITING, strict=False):
        for move in moves:
            await chat.press(person, move)
        await chat.type(person, "leave")
        await chat.type(newcomer, "bet max max" if newcomer != WAITING[-1] else "join")
    for move in moves[:-1]:
        await chat.press("p7", move)
    # Whoever is to act holds a seat, so only six can wait.
    assert_whole(chat.table(), hands=27, waiting=6, changes=len(RULES) - 2)
    assert list(chat.table().buttons) == ["Hit", "Stand", "Join", "Leave", "Hint", "Solo"]
    await assert_whole_in_every_language(chat)

    await chat.type("p7", "leave")
    await chat.type("p8", "bots add basic")
    result = chat.table()
    assert_whole(result, hands=27, waiting=7, changes=len(RULES) - 2)
    assert result.text.count("lost 1,000,000,000 to blackjack") == 28
    assert result.text.count("insurance won 1,000,000,000") == 7
    assert result.text.count("balance") == 7
    assert "Same bet" in result.buttons
    await assert_whole_in_every_language(chat)

    await chat.type("you", "admin set seats 6")  # The last rule, which unseats the bot.
    assert_whole(chat.table(), hands=27, waiting=6, changes=len(RULES) - 1)
