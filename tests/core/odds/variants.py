"""The outside figures for the variants, and how far the solver and its charts are from them."""

import re

from core.game.cards import PACK
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, situation_of
from core.game.rules import Rules
from core.odds.chart import chart
from tests.core.odds.figures import reference, solved

GAMES = reference("variants")["games"]
CHARTS = {
    "spanish-21": {"s17": {}, "h17": {"dealer_hits_soft_17": True}},
    "double-exposure": {
        "canonical": {},
        "eight_decks_double_any_and_after_split": {
            "decks": 8,
            "double_on": "any",
            "double_after_split": True,
        },
    },
    "pontoon": {"": {}},
}
EXPLAINED = {"s17": {"Hard 11 A": ("D4", "D3"), "Hard 15 6": ("S6", "S6s")}}
"""The cells in which the exact values overrule the published chart, as the benchmarks list."""
_SUITS = {"mixed": "SH", "same, not spades": "HH", "spades": "SS"}
_SECTIONS = {"hard": "Hard", "soft": "Soft", "pairs": "Pair"}
_MARKS = {"*": "", "u": " suited", "s": " in spades"}
_DRAWS_TO_678 = {"13": "7+6", "14": "8+6", "15": "8+7"}


def edge_error(game, case):
    """In percentage points."""
    edge = solved(Rules(game=game, **case["changes"])).house_edge
    return abs(100 * edge - case["house_edge_percent"])


def value_error(game, case):
    rules, suits = Rules(game=game, **case["changes"]), _SUITS.get(case.get("suits"), "S" * 9)
    cards = tuple(PACK[rank + suit] for rank, suit in zip(case["player"], suits, strict=False))
    hand = Hand(cards, 100, ending="doubled" if case.get("doubles") else None)
    upcards = [PACK[rank + "D"] for rank in case["dealer"]]
    situation = situation_of(
        hand, upcards, 1, game_of(rules).legal_moves(hand, 1, rules) or (Move.STAND,)
    )
    values = solved(rules).values(situation, suits="suits" in case)
    assert values.keys() == case["ev"].keys()
    assert next(iter(values)) == case["best"]
    return max(abs(values[move] - value) for move, value in case["ev"].items())


def chart_differences(game, name):
    """How many cells were compared, and those that differ: ours first, then the reference's."""
    made = chart(solved(Rules(game=game, **CHARTS[game][name])))
    ours = {
        (title, row, column): cell
        for title, rows in made.sections.items()
        for label, cells in rows
        for row in _rows(label)
        for column, cell in zip(made.columns, cells, strict=True)
    }
    theirs = {
        (title, row, column): cell
        for section, title in _SECTIONS.items()
        for label, cells in GAMES[game]["charts"].get(name, GAMES[game]["charts"])[section].items()
        for row in _rows(f"{label}+{label}" if section == "pairs" else label)
        for column, cell in zip(made.columns, cells.split(), strict=False)
    }
    shared = [key for key in theirs if "-" not in (ours.get(key, "-"), theirs[key])]
    found = {key: (_as_published(key, ours[key], made), _plain(theirs[key])) for key in shared}
    return len(found), {" ".join(key): both for key, both in found.items() if len(set(both)) > 1}


def _rows(label):
    if total := re.fullmatch(r"(\d+)(?:-(\d+)|(\+))?", label):
        low, high, and_up = total.groups()
        return map(str, range(int(low), 22 if and_up else int(high or low) + 1))
    return [label]


def _plain(cell):
    """With no second choice, nor a mark for a bonus that Upcard does not pay."""
    return re.sub(r"(?<=[DR])[hsp]|\$", "", cell)


def _as_published(key, cell, made):
    """The published chart marks a cell where ours lists an exception."""
    title, total, column = key
    for mark, suits in _MARKS.items():
        hit = rf"{re.escape(_DRAWS_TO_678.get(total, 'none'))}{suits} v \S*{column}\S*: H"
        if title == "Hard" and made.rules.game == "spanish-21" and re.search(hit, made.notes[0]):
            return _plain(cell) + mark
    return _plain(cell)
