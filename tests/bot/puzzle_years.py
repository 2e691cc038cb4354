"""A year of puzzles under each of several rules, held against `upcard advise`."""

import io
import json
import re
from contextlib import redirect_stdout
from random import Random
from unittest.mock import patch

from bot.commands import advise
from core.chat.text.locale import ENGLISH
from core.chat.views.question import MARKS, verdict_blocks
from core.game.rules import Rules
from core.house.coaching.grading import losses
from core.odds.positions import Position
from core.odds.puzzles import DECISIONS, FRESH_DAYS, make_puzzle
from tests.core.odds.figures import solved

RULES = {
    "classic": Rules(),
    "spanish-21": Rules(game="spanish-21"),
    "double-exposure": Rules(game="double-exposure"),
    "pontoon": Rules(game="pontoon"),
    "one deck, no doubling": Rules(decks=1, double_on="none"),
    "no hole card, early surrender": Rules(hole_card="european", surrender="early"),
}


def year_of_puzzles(rules, seed=1):
    days, asked, random = [], [], Random(seed)
    for _ in range(365):
        days.append(make_puzzle(solved(rules), asked[-FRESH_DAYS * DECISIONS :], random))
        asked += map(Position.of, days[-1])
    return days


def advised(situations, rules):
    """Return the JSON that the command prints for each situation."""
    printed, solution = io.StringIO(), solved(rules)
    with (
        patch.multiple(advise, solve=lambda _: solution, load_rules=lambda _: rules),
        redirect_stdout(printed),
    ):
        for each in situations:
            cards, dealer = tuple(map(str, each.cards)), " ".join(map(str, each.upcards))
            advise.run(cards, dealer, doubled=False, rules_file=None, as_json=True)
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def check_verdict(situation, move, advice, rules):
    """Check the words of a verdict: whether the move is right, and what a miss costs.

    A split that is less bad if it is not repeated has that cost first, as in a hint.
    """
    (block,) = verdict_blocks(solved(rules), situation, move, ENGLISH)
    words = "".join(span for span in block.lines[0] if isinstance(span, str))
    cost = advice["ev"][advice["best"]] - advice["ev"][move]
    costs = [losses(solved(rules), situation)[move]] * (move == "split") + [cost]
    expected = [] if move == advice["best"] else [*dict.fromkeys(f"{100 * n:.1f}" for n in costs)]
    assert words.startswith(MARKS[move == advice["best"]]), (situation, words)
    assert re.findall(r"([\d.]+)%", words) == expected, (situation, words)
