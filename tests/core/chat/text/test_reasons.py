"""A hint's reason fits the move, in every game."""

import pytest

from core.chat.text.locale import ENGLISH
from core.chat.text.reasons import reason
from core.game.cards import parse_cards
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, situation_of
from core.game.rules import Rules
from tests.core.odds.figures import solved

CLASSIC, EARLY, CHARLIE = Rules(), Rules(surrender="early"), Rules(charlie=5)
NO_HOLE, HITS_17 = Rules(hole_card="european"), Rules(dealer_hits_soft_17=True)
SPANISH, EXPOSED, PONTOON = (Rules(game=g) for g in ("spanish-21", "double-exposure", "pontoon"))


def told(rules, deal, *, bet=100, is_offer=False, chosen=None):
    """Return the best move and its reason for a deal such as "T 6 v 9", with * once doubled."""
    held, shown = (
        parse_cards(" ".join(f"{rank}H" for rank in ranks.split()))
        for ranks in deal.strip("*").partition("v")[::2]
    )
    hand, game = Hand(held, bet, ending="doubled" if "*" in deal else None), game_of(rules)
    moves = game.offers(hand, shown[0], rules) if is_offer else game.legal_moves(hand, 1, rules)
    situation, solution = situation_of(hand, shown, 1, moves), solved(rules)
    lines = reason(solution, situation, chosen and Move(chosen))
    return solution.best(situation), "\n".join(" ".join(map(ENGLISH.text, each)) for each in lines)


@pytest.mark.parametrize(
    ("rules", "deal", "move", "words"),
    [
        (CLASSIC, "T 6 v 6", "stand", "busts: 42% of the time. Another card busts it 61% of"),
        (CLASSIC, "T 6 v 7", "hit", "26% of the time. Another card busts it 61% of the time, but"),
        (CLASSIC, "A 7 v 9", "hit", "wins 35% of the time. No card can bust it."),
        (CLASSIC, "A 8 v 9", "stand", "Another card lowers its total 54% of the time."),
        (
            CLASSIC,
            "6 5 v 6",
            "double",
            "64% of the time and loses 30%. That is good enough to risk",
        ),
        (CLASSIC, "8 8 v T", "split", "loses on average either way, but less if you split"),
        (CLASSIC, "8 8 v 6", "split", "loses if you keep it, and gains if you split"),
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
    ("rules", "deal", "chosen", "words"),
    [
        (NO_HOLE, "A A v A", "split", "blackjack 31% of the time, and would take a second bet"),
        (NO_HOLE, "6 5 v T", "double", "blackjack 8% of the time, and would take a second bet"),
        (NO_HOLE, "T 9 v A", "double", "a hand that then loses"),
        (CLASSIC, "3 3 v 9", "split", "together lose more"),
        (CLASSIC, "5 5 v 9", "split", "gains on average into two that lose"),
        (CLASSIC, "T T v 6", "split", "together gain less"),
        (HITS_17, "8 8 v A", "split", "the pair loses more than a surrender"),
        (CLASSIC, "5 4 v 7", "double", "Double allows just one card"),
        (CLASSIC, "A 9 v 6", "double", "Double forces a card"),
        (CLASSIC, "A A v 6", "double", "gains more on a second hand"),
        (EXPOSED, "6 5 v 6 4", "double", "Double would put a second bet on a hand that then"),
        (SPANISH, "5 4 v 5", "double", "further cards and any bonus"),
        (PONTOON, "A 5", "double", "see another card before you raise"),
        (CLASSIC, "T 3 v 9", "surrender", "playing on loses less"),
        (CLASSIC, "T T v 9", "surrender", "give up a hand that gains"),
        (CLASSIC, "5 4 v 7", None, "Double allows just one card"),
        (CLASSIC, "5 4 v 7", "hit", "Double allows just one card"),
        (CLASSIC, "5 4 v 7", "stand", "No card can bust it.\n"),
        (CLASSIC, "T T v 9", None, "not worth the risk.\n"),
    ],
)
def test_the_chosen_move_or_a_tempting_one_is_argued_against(rules, deal, chosen, words):
    assert words in told(rules, deal, chosen=chosen)[1]


@pytest.mark.parametrize(
    ("deal", "chosen", "averages"),
    [
        ("T 2 v 5", None, "Stand loses 16.4, Hit loses 18.9"),
        ("T 2 v 2", None, "Hit loses 25.2, Stand loses 29.6"),
        ("T 2 v 4", None, "Hit loses 21.0, Stand loses 21.1"),
        ("6 5 v 6", "stand", "Double gains 68.3, Stand loses 15.1"),
        ("T T v 9", "split", "Stand gains 75.6, Split gains 22.5, Hit loses 84.9"),
    ],
)
def test_the_averages_stand_side_by_side_with_the_best_first(deal, chosen, averages):
    _, why = told(CLASSIC, deal, chosen=chosen)
    assert why.splitlines()[-1] == f"On average, from a bet of 100: {averages}."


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
