"""A decision that a puzzle or practice asks about, and the verdict on the answer."""

from core.chat.message import Block, Bold, Cards, Note, Rows, Text
from core.chat.text.catalogue import Fact, Percent, Phrase
from core.chat.text.locale import Locale
from core.chat.text.round_words import total_words
from core.chat.text.rule_words import bearing_on
from core.chat.text.terms import label_of
from core.chat.views.hint import advice, visible_cost
from core.chat.views.rows import dealer_row
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, Situation
from core.game.rules import Rules
from core.house.coaching.grading import losses
from core.odds.solver import Solution

MARKS = {True: "✅", False: "❌"}
"""The marks of a right answer and of a miss, which differ in shape as well as colour."""


def question_blocks(
    situation: Situation, rules: Rules, locale: Locale, heading: Fact
) -> list[Block]:
    """Return the hand, what the dealer shows, and the rules that bear on the decision.

    The heading sets the question apart from a verdict above it.
    """
    game, has_hole = game_of(rules), rules.hole_card == "peek"
    total = Bold(locale.text(total_words(situation.hand, game, plays_on=True)))
    rows = [
        dealer_row(Hand(situation.upcards), game, locale, has_hole=has_hole),
        locale.lines([Phrase("Your hand"), Cards(situation.cards), total]),
    ]
    return [Rows(rows, locale.text([heading])), Note(locale.lines(bearing_on(situation, rules)))]


def verdict_blocks(
    solution: Solution, situation: Situation, move: Move, locale: Locale, heading: str = ""
) -> list[Block]:
    """Return whether the move was best, the reason for the best move, and a miss's exact cost."""
    best = solution.best(situation)
    verdict = Phrase("<b>Right.</b>") if move is best else _miss(solution, situation, move)
    marked: Fact = [MARKS[move is best], " ", verdict]
    return [Text(locale.lines([marked, *advice(solution, situation, best, locale, move)]), heading)]


def _miss(solution: Solution, situation: Situation, move: Move) -> Phrase:
    """Return what a move costs as a hint counts it, and as `upcard advise` does if that differs."""
    values, best = solution.values(situation), solution.best(situation)
    cost = visible_cost(100 * losses(solution, situation)[move])
    repeated = round(100 * (values[best] - values[move]), cost.places)
    if repeated == round(cost.value, cost.places):
        words = Phrase(
            "<b>Missed.</b> On average, {move} does worse than {best} by {share} of the bet."
        )
    else:
        words = Phrase(
            "<b>Missed.</b> On average, {move} does worse than {best} by {share} of the bet, "
            "or by {more} if you split again whenever you can.",
            more=Percent(repeated / 100, cost.places),
        )
    return words.given(
        move=label_of(move, solution.rules),
        best=label_of(best, solution.rules),
        share=Percent(cost.value / 100, cost.places),
    )
