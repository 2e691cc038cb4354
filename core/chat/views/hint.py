"""A hint: the best move, the reason for it, and what each other move costs against it."""

import math

from core.chat.message import Block, Cards, Note, Text
from core.chat.text.catalogue import Fact, Phrase, Rounded
from core.chat.text.locale import Locale
from core.chat.text.reasons import reason
from core.chat.text.terms import label_of
from core.game.moves import Move, Situation
from core.house.coaching.grading import Mark, losses
from core.odds.solver import Solution

SIGNS = {Mark.BEST: "✓ ", Mark.CLOSE: "≈ ", Mark.MISTAKE: "✗ "}
_COSTS = {
    Mark.BEST: Phrase("{move} is just as good."),
    Mark.CLOSE: Phrase("{move} is close: it costs {cost} chips."),
    Mark.MISTAKE: Phrase("{move} costs {cost} chips."),
}
_AVERAGES = Phrase("A cost is how much worse a move does than the best one, on average.")


def hint_blocks(solution: Solution, situation: Situation, locale: Locale) -> list[Block]:
    rules, lost = solution.rules, losses(solution, situation)
    best, *others = lost
    advised = Text(locale.lines(advice(solution, situation, best, locale)))
    if not others:
        return [advised]
    costs: list[Fact] = []
    for move in sorted(others, key=lost.__getitem__):
        mark, cost = Mark.of(lost[move]), visible_cost(lost[move] * situation.bet)
        costs.append([SIGNS[mark], _COSTS[mark].given(move=label_of(move, rules), cost=cost)])
    return [advised, Text(locale.lines(costs)), Note([locale.line(_AVERAGES)])]


def advice(
    solution: Solution, situation: Situation, best: Move, locale: Locale, chosen: Move | None = None
) -> list[Fact]:
    """Return a line that names the hand and its best move, and the lines of the `reason`."""
    move = label_of(best, solution.rules)
    verdict = Phrase("{facing}: <b>{move}</b> is best.", facing=facing(situation), move=move)
    why = reason(solution, situation, chosen)
    return [verdict, *(" ".join(map(locale.text, sentences)) for sentences in why)]


def facing(situation: Situation) -> Fact:
    """Return words for the player's hand, and for the dealer's upcards if any are shown."""
    hand: Fact = Cards(situation.cards)
    if situation.doubled:
        hand = Phrase("{hand} after doubling", hand=hand)
    if not situation.upcards:
        return hand
    return Phrase("{hand} against {upcard}", hand=hand, upcard=Cards(situation.upcards))


def visible_cost(cost: float) -> Rounded:
    """Return a move's cost to one decimal, or to as many as keep it from reading as 0."""
    return Rounded(cost, max(1, -math.floor(math.log10(2 * cost)))) if cost > 0 else Rounded(0, 1)
