"""A chart's key: the letter and the word for each move, in the reader's language."""

from collections.abc import Callable
from typing import NamedTuple

from core.game.games import game_of
from core.game.rules import Rules
from core.odds.chart_cells import EARLY, LETTERS


class Entry(NamedTuple):
    letter: str
    meaning: str


Key = dict[str, Entry]
"""The entry for each move that the rules allow, by the move's English letter."""


def key_for(rules: Rules, gettext: Callable[[str], str]) -> Key:
    """Return a chart's key. A letter is translated with its word, so that it can suit the word."""
    texts = {
        "hit": gettext("H hit"),
        "stand": gettext("S stand"),
        "split": gettext("P split"),
        "double": gettext("D double"),
        "surrender": gettext("R surrender"),
        "rescue": gettext("X rescue"),
        "twist": gettext("H twist"),
        "stick": gettext("S stick"),
        "buy": gettext("D buy"),
    }
    game = game_of(rules)
    entries = {
        letter: texts[game.word_for(move)]
        for move, letter in LETTERS.items()
        if move in game.possible_moves(rules)
    }
    if rules.surrender == "early":
        entries[EARLY] = gettext("E surrender early")
    return {letter: Entry(*text.split(maxsplit=1)) for letter, text in entries.items()}


def spelled(cell: str, key: Key) -> str:
    """Return a cell, such as "Ds", with the key's letters in place of the English ones."""
    capitals = {english: entry.letter for english, entry in key.items()}
    small = {english.lower(): own.lower() for english, own in capitals.items()}
    return cell.translate(str.maketrans(capitals | small))


def with_own_ten(cards: str, gettext: Callable[[str], str]) -> str:
    """Return a label such as "T+T" with the language's sign for a ten. T may be a move there."""
    return cards.replace("T", gettext("T ten").split()[0])
