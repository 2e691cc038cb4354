"""Guesses which player's command an unknown word was meant to be."""

from collections.abc import Sequence

from core.chat.dispatch.typed_moves import move_word
from core.chat.text.catalogue import Term
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.typed_text import nearest, unaccented

_TYPO_LIKENESS = 0.75
"""How alike a word and a name must be if they begin differently, or "share" would be "chart"."""
_OTHER_WORDS = {
    "balance": Term("words typed for the command balance", "chips, money, wallet"),
    "bet": Term("words typed for the command bet", "wager, again, same"),
    "daily": Term("words typed for the command daily", "claim, bonus"),
    "help": Term("words typed for the command help", "commands, instructions"),
    "hint": Term("words typed for the command hint", "advice, tip"),
    "join": Term("words typed for the command join", "enter, seat"),
    "leaderboard": Term("words typed for the command leaderboard", "scores, rank"),
    "leave": Term("words typed for the command leave", "quit, exit, stop"),
    "practice": Term("words typed for the command practice", "exercise, learn"),
    "puzzle": Term("words typed for the command puzzle", "quiz, challenge"),
    "rules": Term("words typed for the command rules", "limits, payouts"),
    "shop": Term("words typed for the command shop", "market, purchase"),
    "stats": Term("words typed for the command stats", "statistics, profile"),
    "tournament": Term("words typed for the command tournament", "contest, competition"),
}
"""Commands' names are English, so a translation lists what its readers would type instead."""


def command_meant(typed: str, locale: Locale) -> str | None:
    """Return the command or move for which the text is another word, in English or the locale."""
    word = unaccented(typed)
    for name, others in _OTHER_WORDS.items():
        if any(word in map(unaccented, each.text(others).split(",")) for each in (locale, ENGLISH)):
            return name
    return move_word(typed, locale)


def name_mistyped(typed: str, names: Sequence[str]) -> str | None:
    """Return the name that the text misspells or shortens, if any."""
    same_initial = [name for name in names if name[:1] == typed[:1]]
    return nearest(typed, names, _TYPO_LIKENESS) or nearest(typed, same_initial)
