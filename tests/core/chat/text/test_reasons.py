"""A hint's reason fits the move, in every game."""

import pytest

from core.chat.text.locale import ENGLISH
from core.chat.text.reasons import reason
from core.game.cards import parse_cards
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import situation_of
from core.game.rules import Rules
from tests.core.odds.figures import solved

CLASSIC, EARLY, CHARLIE = Rules(), Rules(surrender="early"), Rules(charlie=5)
SPANISH, EXPOSED, PONTOON = (Rules(game=g) for g in ("spanish-21", "double-exposure", "pontoon"))


def told(rules, deal, *, bet=100, is_offer=False):
    """Return the best move and its reason for a deal such as "T 6 v 9", with * once doubled."""
    held, shown = (
        parse_cards(" ".join(f"{rank}H" for rank in ranks.split()))
        for ranks in deal.strip("*").partition("v")[::2]
    )
    hand, game = Hand(held, bet, ending="doubled" if "*" in deal else None), game_of(rules)
    moves = game.offers(hand, shown[0], rules) if is_offer else game.legal_moves(hand, 1, rules)
    situation, solution = situation_of(hand, shown, 1, moves), solved(rules)
    return solution.best(situation), " ".join(map(ENGLISH.text, reason(solution, situation)))


@pytest.mark.parametrize(
    ("rules", "deal", "move", "words"),
    [
        (CLASSIC, "T 6 v 6", "stand", "busts: 42% of the time. Another card busts it 61% of"),
        (CLASSIC, "T 6 v 7", "hit", "26% of the time. Another card busts it 61% of the time, but"),
        (CLASSIC, "A 7 v 9", "hit", "wins 35% of the time. No card can bust it."),
        (CLASSIC, "A 8 v 9", "stand", "Another card lowers its total 54% of the time."),
        (CLASSIC, "6 5 v 6", "double", "wins 64% of the time and loses 30%."),
        (CLASSIC, "8 8 v T", "split", "loses on average either way, but less as two hands"),
        (CLASSIC, "8 8 v 6", "split", "loses as one hand, and gains as two"),
        (CLASSIC, "A A v 6", "split", "31% of the time. The pair gains on average either way"),
        (
            CLASSIC,
            "T 6 v T",
            "surrender",
            "23% of the time. Another card busts it 61% of the time. Pl",
        ),
        (CHARLIE, "2 3 4 7 v T", "hit", "makes a charlie 38% of the time"),
        (
            SPANISH,
            "6 5 v A",
            "double",
            "wins 46% of the time, and after a poor card you can rescue",
        ),
        (SPANISH, "6 7 v 6", "hit", "21 with a bonus 8% of the time"),
        (SPANISH, "6 5 2 v K*", "rescue", "too seldom"),
        (SPANISH, "6 5 2 v 6*", "stand", "often enough"),
        (EXPOSED, "T 9 v T 9", "hit", "must stop on 19, so this hand loses as it is."),
        (EXPOSED, "T 9 v T 8", "stand", "must stop on 18, so this hand wins as it is."),
        (PONTOON, "T 4", "hit", "do not let you stop on 14."),
        (PONTOON, "6 5", "double", "no card can bust it, and it may take"),
        (PONTOON, "2 3 4 5", "double", "five-card trick 53% of the time"),
    ],
)
def test_a_turn_has_the_reason_for_its_best_move(rules, deal, move, words):
    best, why = told(rules, deal)
    assert best == move
    assert words in why


@pytest.mark.parametrize(
    ("rules", "deal", "bet", "move", "words"),
    [
        (CLASSIC, "9 7 v A", 100, "decline", "31.1% of the time. Insurance breaks even only"),
        (CLASSIC, "A K v A", 100, "decline", "30.7% of the time. The rest of the time you get 3:2"),
        (CLASSIC, "A K v A", 3, "even-money", "rounding"),
        (EARLY, "T 6 v A", 100, "surrender", "more than half your bet"),
        (EARLY, "T 9 v T", 100, "decline", "7.8% of the time. Playing this hand is better"),
    ],
)
def test_an_offer_goes_by_the_chance_of_a_blackjack(rules, deal, bet, move, words):
    best, why = told(rules, deal, bet=bet, is_offer=True)
    assert best == move
    assert words in why
