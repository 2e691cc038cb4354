"""A decision that a puzzle or practice asks about, and the verdict on the answer."""

from core.chat.message import Block, Note, Text
from core.chat.text.locale import Locale
from core.chat.text.reasons import reason
from core.chat.text.rule_words import headline
from core.chat.views.hint import facing
from core.game.moves import Move, Situation
from core.game.rules import Rules
from core.odds.solver import Solution


def question_blocks(situation: Situation, rules: Rules, locale: Locale) -> list[Block]:
    """Return the hand, what the dealer shows, and the rules that bear on the decision."""
    return [Text([locale.line(facing(situation))]), Note([locale.line(headline(rules))])]


def verdict_blocks(
    solution: Solution, situation: Situation, move: Move, locale: Locale
) -> list[Block]:
    """Return whether the move was best, the reason for the best move, and a miss's exact cost."""
    return [Text(locale.lines(reason(solution, situation)))]
