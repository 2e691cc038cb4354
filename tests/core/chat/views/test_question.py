import pytest

from adapters.terminal.rendering import Renderer
from core.chat.message import Message
from core.chat.text.locale import ENGLISH
from core.chat.views.question import question_blocks, verdict_blocks
from core.game.cards import parse_cards
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, situation_of
from core.game.rules import Rules
from core.house.coaching import solutions

SOFT_17 = "6 decks · dealer stands on soft 17"
PEEK = "The dealer checks for blackjack before you play."


def situation(cards, upcards, rules):
    hand = Hand(parse_cards(cards), 10)
    return situation_of(hand, parse_cards(upcards), 1, game_of(rules).legal_moves(hand, 1, rules))


def printed(blocks, *, is_ascii=False):
    return [line.plain for line in Renderer(0, 500, is_ascii).message(Message(blocks))]


@pytest.mark.parametrize(
    ("cards", "upcards", "rules", "told"),
    [
        ("TS 6H", "7D", {}, ["6 decks"]),
        ("TS 6H", "6D", {}, [SOFT_17]),
        ("TS 6H", "KD", {}, ["6 decks", PEEK]),
        ("TS 6H", "AD", {"charlie": 5}, [SOFT_17, PEEK, "Charlie: 5"]),
        ("TS 6H", "KD", {"hole_card": "european"}, ["6 decks", "No hole", "A dealer blackjack"]),
        ("TS 4H 2C", "KD", {"hole_card": "european"}, ["6 decks", "No hole"]),
        ("4S 4H", "8D", {"double_on": "none"}, ["6 decks", "No doubling"]),
        ("AS AH", "8D", {}, ["6 decks", "Split aces get one card"]),
        ("TS 6H", "AD 6C", {"game": "double-exposure"}, ["Double Exposure:", SOFT_17]),
        (
            "AS AH",
            "",
            {"game": "pontoon"},
            ["Pontoon: ties", "Buy doub", "8 decks", "Split", "Buy on"],
        ),
    ],
)
def test_a_question_names_only_the_rules_that_bear_on_it(cards, upcards, rules, told):
    rules = Rules(**rules)
    _, note = question_blocks(situation(cards, upcards, rules), rules, ENGLISH, "Well?")
    lines = printed([note])
    assert [line[: len(start)] for line, start in zip(lines, told, strict=True)] == told
    assert ("soft 17" in "".join(lines)) == (SOFT_17 in told or not upcards)


def test_a_miss_has_its_cost_against_the_best_move_and_the_marks_differ_in_ascii():
    solution, tens = solutions.solve(Rules()), situation("TS KH", "9D", Rules())
    right, hit, split = (
        printed(verdict_blocks(solution, tens, move, ENGLISH), is_ascii=True)
        for move in (Move.STAND, Move.HIT, Move.SPLIT)
    )
    assert right[:2] == ["+ Right.", "10S KH against 9D: Stand is best."]
    assert hit[0] == "x Missed. On average, Hit does worse than Stand by 160.6% of the bet."
    assert split[0].endswith(
        "by 53.1% of the bet, or by 97.2% if you split again whenever you can."
    )
    assert "Splitting would" in split[2]
