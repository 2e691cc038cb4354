"""The longest message that a table can need. The fakes refuse whatever a platform would."""

import tomllib
from dataclasses import replace
from functools import partial
from itertools import cycle, product

import pytest

from adapters.discord.markup import BARE_FACES
from adapters.discord.rendering import render
from core.chat.rules.fields import RULES
from core.chat.text.languages import LOCALES
from core.chat.text.round_words import outcome_words
from core.chat.views.table import table_message
from core.game.bets import Bet
from core.game.cards import parse_cards
from core.game.games import GAMES
from core.game.hand import Hand
from core.game.heat import Heat
from core.game.log import Settled
from core.game.rules import MAX_BET, Rules
from core.game.sitting import MOST_PEOPLE, Sitting
from core.game.state import TableState
from core.game.view import RoundView, SeatView, SpotView, view_of
from core.house.model.config import ServerSettings
from core.house.model.place import Place, Server, TableRef
from core.house.model.posted import Posted
from core.house.tables.snapshot import Snapshot
from tests.adapters.discord.script import EMOJI_FACES
from tests.fakes.chance import RiggedCards
from tests.fakes.discord.client import DiscordClient
from tests.fakes.discord.limits import check_message
from tests.fakes.discord.posted import texts_in
from tests.fakes.discord.screen import read
from tests.scenarios.conftest import platforms_only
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


def assert_whole(chat, *, hands, waiting, changes):
    text = chat.table().text
    assert text.count(HAND) == hands
    assert text.count("plays the next round") == waiting
    assert "New rules from the next deal" in text
    assert "…" not in text
    if not isinstance(chat, DiscordClient):  # Discord has no room for these.
        assert text.count("suited pair won 25,000,000,000, flush won 5,000,000,000") == 7
        assert text.count("→") == changes
        assert "pays " in "".join(text.splitlines()[-2:])


async def assert_whole_in_every_language(chat):
    hands = chat.table().text.count(HAND)
    for code in reversed(LOCALES):
        await chat.type("you", f"admin settings language {code}")
        text = chat.table().text
        assert (code, text.count(HAND), text.count("…")) == (code, hands, 0)
        assert LOCALES[code].text("The rest is too long for Slack.") not in text


@platforms_only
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
    assert_whole(chat, hands=27, waiting=6, changes=len(RULES) - 2)
    assert list(chat.table().buttons) == ["Hit", "Stand", "Join", "Leave", "Hint", "Solo"]
    await assert_whole_in_every_language(chat)

    await chat.type("p7", "leave")
    await chat.type("p8", "bots add basic")
    result = chat.table()
    assert_whole(chat, hands=27, waiting=7, changes=len(RULES) - 2)
    assert result.text.count("lost 1,000,000,000 to blackjack") == 28
    assert result.text.count("wins 27,000,000,000") == 7
    assert result.text.count("balance") == 7
    assert "Other…" in result.buttons
    await assert_whole_in_every_language(chat)

    await chat.type("you", "admin set seats 6")  # The last rule, which unseats the bot.
    assert_whole(chat, hands=27, waiting=6, changes=len(RULES) - 1)


# From here on, tables are built and not played, so that every part is at its longest at once.

PEOPLE = [str(10**18 + number) for number in range(MOST_PEOPLE)]
LONGEST_NAMES = [
    "*" * 32,
    "\N{PLAYING CARD ACE OF SPADES}" * 32,
    "\N{HEBREW LETTER ALEF}" + "_" * 31,  # It gains two marks of direction.
    "*" * 7 + "… (" + "_" * 32 + ")",  # A namesake, with their username.
]
NAMES = dict(zip(PEOPLE, cycle(LONGEST_NAMES)))
EIGHT_CARDS = "2S 3D 4C 3H 3S AD 4D AH"
DEALERS_17 = "2S 2S 2S 2S 2S 2S AS AS AS AS AS"
WORDIEST_ROUNDS = {
    "classic, to blackjack": ("classic", EIGHT_CARDS, None, "AS KS"),
    "classic, won": ("classic", EIGHT_CARDS, None, DEALERS_17),
    "classic, bust": ("classic", "2S 3D 4C 3H 3S AD 4D TH", None, DEALERS_17),
    "spanish, bonus": ("spanish-21", EIGHT_CARDS, None, DEALERS_17),
    "spanish, doubled": ("spanish-21", "2S 3D 4C 3H 3S AD 3D AH", "doubled and stood", "AS KS"),
    "spanish, rescued": ("spanish-21", "2S 3D 4C 3H 3S AD 3D AH", "rescued", DEALERS_17),
    "exposure, tie": ("double-exposure", EIGHT_CARDS, None, "2S 2S 2S 2S 2S 2S 2S 2S 5S"),
    "pontoon, trick": ("pontoon", "2S 3D 2C 3H TS", "doubled", "2S 2S 3S KS"),
    "pontoon, to a trick": ("pontoon", "2S 3D 2C 3H TS", "doubled", "2S 2S 2S 2S KS"),
}
"""A game, the cards and the ending of each of 28 hands, and the dealer's cards."""
BET = Bet(MAX_BET, MAX_BET, MAX_BET)


def wordiest_round(game, cards, ending, dealers_cards):
    rules = Rules(game=game, max_hands=4, max_bet=MAX_BET)
    hand = Hand(tuple(parse_cards(cards)), MAX_BET, True, ending)
    dealer = Hand(tuple(parse_cards(dealers_cards)))
    outcome = GAMES[game].outcome(hand, dealer, rules)
    payout = GAMES[game].payout(outcome, hand.wager, rules)
    settled = (
        Settled(1, 0, "pairs", "suited pair", MAX_BET, 26 * MAX_BET),
        Settled(1, 0, "21+3", "suited trips", MAX_BET, 101 * MAX_BET),
        Settled(1, 0, "insurance", "win", MAX_BET // 2, 3 * MAX_BET // 2),
        *(Settled(1, number, "hand", outcome, hand.wager, payout) for number in range(1, 5)),
    )
    spots = [SpotView(who, BET, (hand,) * 4, 1, "timeout", (), settled) for who in PEOPLE[:7]]
    return RoundView(rules, None, "over", dealer, False, tuple(spots), "0" * 64, "0" * 64)


def table_with(**parts):
    view = view_of(TableState.new("table", Rules(), RiggedCards()))
    ref, balances = (
        TableRef(Place(Server("discord", "1"), "2")),
        dict.fromkeys(PEOPLE, 999 * MAX_BET),
    )
    return Snapshot(
        ref, replace(view, **parts), 1, None, Posted(), balances, ServerSettings(), "en"
    )


def fullest_tables(round_):
    """The round's result, with all else that a table can say."""
    players, newcomers = (
        tuple(SeatView(who, BET, BET) for who in people) for people in (PEOPLE[:7], PEOPLE[7:14])
    )
    table = partial(
        table_with,
        is_closed=False,
        rules=Rules(**tomllib.loads(NEW_RULES)),
        former_rules=round_.rules,
        round=round_,
        round_number=999_999,
        deadline=2e9,
        waiting_list=PEOPLE[14:],
    )
    yield table(seats=players)
    yield table(seats=newcomers)
    yield table(seats=players, sitting=Sitting(heat=Heat("final", PEOPLE[:7], 30, 9 * MAX_BET)))


def read_on_discord(message):
    (payload,) = render(message, EMOJI_FACES, names=NAMES)
    check_message(payload, {})
    return read(*texts_in(payload), {}, [])


@pytest.mark.parametrize("case", WORDIEST_ROUNDS)
def test_discord_cuts_no_hand_and_no_result(case):
    round_ = wordiest_round(*WORDIEST_ROUNDS[case])
    spot = round_.spots[0]
    cards = " ".join(BARE_FACES[card.code] for card in spot.hands[0].cards)
    for table, locale in product(fullest_tables(round_), LOCALES.values()):
        text = read_on_discord(table_message(table, locale))
        hands = [line for line in text.splitlines() if cards in line]
        outcome = locale.text(outcome_words(spot.settled[-1]))
        assert [line.endswith(outcome) for line in hands] == [True] * 28, locale.code
        assert text.count(locale.text(spot.net)) == 7, locale.code
        assert not text.endswith("…"), locale.code


def test_a_closed_table_on_discord_has_everyones_result():
    table = table_with(sitting=Sitting(rounds=999, nets=dict.fromkeys(PEOPLE, -999 * MAX_BET)))
    for locale in LOCALES.values():
        text = read_on_discord(table_message(table, locale))
        assert text.count(locale.text(999 * MAX_BET)) == MOST_PEOPLE
