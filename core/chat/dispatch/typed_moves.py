"""Reads a typed move, for a table, the puzzle or practice."""

import re
from collections.abc import Mapping

from core.chat.command import Option
from core.chat.dispatch.line_options import choice_named
from core.chat.text.locale import Locale
from core.chat.text.terms import MOVE_LABELS, MOVE_VERBS
from core.chat.text.typed_text import plain, unaccented
from core.chat.views.buttons import MOVE_KEYS, MOVE_NAMES
from core.game.moves import Move

MOVE_SHORTHANDS: Mapping[str, Move] = {
    **{letter: move for move, letter in MOVE_KEYS.items()},
    "insurance": Move.INSURE,
    "even": Move.EVEN_MONEY,
    "no": Move.DECLINE,
    "stay": Move.STAND,
}
AFTER_NO = re.compile(r"(?<=^no) (insurance|even money|surrender|thanks|thank you)$")
"""Matches the words that may follow "no", and add nothing to it."""
_MOVE = Option("move", "", choices=list(MOVE_NAMES))


def move_named(typed: str, locale: Locale) -> Move | None:
    """Return the move that text such as "h", "Stand!" or "double down" names, in any game."""
    words = AFTER_NO.sub("", plain(typed).rstrip(".! "))
    name = choice_named(_MOVE, words) or move_word(words, locale)
    return MOVE_NAMES[name] if name else MOVE_SHORTHANDS.get(words)


def move_word(typed: str, locale: Locale) -> str | None:
    """Return the English name of the move that the locale prints as that text, if any."""
    word = unaccented(typed)
    for name in MOVE_NAMES:
        if any(word == unaccented(locale.text(each[name])) for each in (MOVE_LABELS, MOVE_VERBS)):
            return name
    return None
