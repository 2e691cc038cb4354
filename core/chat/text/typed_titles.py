"""Reads the typed name of a title: a new name from an admin, or the name of a known title."""

# ruff: noqa: RUF001  (the tables are of look-alike letters)

import re
import unicodedata
from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

from core.chat.message import Usage
from core.chat.text.catalogue import Phrase, Several, Term
from core.chat.text.declined import Declined
from core.chat.text.earned_words import EARNED
from core.chat.text.facts import quoted
from core.chat.text.languages import LOCALES
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.shop_words import BUILT_IN_NAMES, title_name
from core.chat.text.typed_text import nearest, plain_letters, printable
from core.house.model.shop import Listing, WornTitle

LONGEST_NAME = 32

_Title = TypeVar("_Title", bound=Listing | WornTitle)

_NONE = Term("the words for wearing no title", "none, nothing, off")
_AS_LATIN = str.maketrans("аеіорсухαεινο", "aeiopcyxaeino")
"""Maps Cyrillic and Greek letters to the Latin letters that they, or their capitals, pass for."""
_GREEK_CAPITALS = str.maketrans("ΒΓΖΗΚΛΜΠΡΤΥΦΧ", "BГZHKЛMПPTYФX")
"""Maps Greek capitals to the letters that they pass for, which their small forms may not."""
_LOOK_ALIKES = {
    "a": "ɑ", "b": "вβ", "d": "đԁ", "g": "ɡ", "h": "нһ", "j": "ј", "k": "кκ", "l": "1iıłӏ",
    "m": "м", "n": "η", "o": "0ø", "oe": "œ", "p": "ρ", "s": "5ѕ", "t": "тτ", "u": "υ",
    "x": "χ", "y": "γ", "з": "3",
}  # fmt: skip
"""For a letter, the digits and letters that pass for it, or for its capital, even after `_key`."""
_AS_LOOK_ALIKE = {ord(each): letter for letter, alike in _LOOK_ALIKES.items() for each in alike}
_SYMBOLS_AS_LETTERS = str.maketrans("|!@$€", "llase")
_ACCENTED_SCRIPTS = "LATIN", "GREEK", "CYRILLIC"
"""The scripts in which a combining mark is only an accent. In others it makes another word."""
_INVISIBLE = re.compile("VARIATION SELECTOR|GRAPHEME JOINER|VOWEL INHERENT")
"""Matches the Unicode names of the combining marks that show as nothing."""


def read_new_title(typed: str) -> tuple[str, str]:
    """Return the id and the `Listing.name` of the title that an admin names, or refuse the name.

    A built-in title's name, in any language, stands for that title. An earned title's name is
    refused, and so is an imitation of it.
    """
    name = _unquoted(printable(typed))
    if not 0 < len(name) <= LONGEST_NAME:
        raise Declined(Several("A title's name has from 1 to {n} characters.", LONGEST_NAME))
    if means_none(name, *LOCALES.values()):
        raise Declined(
            "A title cannot be named {typed}, since {command} takes a title off.",
            typed=quoted(name),
            command=Usage("shop wear none"),
        )
    if earned := _imitated_title(name):
        raise Declined(
            "That name is too close to <b>{title}</b>, a title that can only be earned. "
            "Choose another.",
            title=earned,
        )
    key = _key(name)
    for title_id, built_in in BUILT_IN_NAMES.items():
        if key in _keys_of(built_in):
            return title_id, ""
    return sha256(key.encode()).hexdigest()[:16], name


def means_none(typed: str, *locales: Locale) -> bool:
    """True if the text is a word for no title, in English or in one of the locales."""
    words = (word for locale in (*locales, ENGLISH) for word in locale.text(_NONE).split(","))
    return _letters(typed.replace("0", "o")) in map(_letters, words)


def find_title(typed: str, titles: Sequence[_Title], *locales: Locale) -> _Title:
    """Return the title that the text names in English or one of the locales, or raise `Declined`.

    A name's emojis and other symbols need to be typed only to tell two titles apart. Of titles
    that have the very same name, the first is meant.
    """
    locales = *locales, ENGLISH
    named = [(locale.text(title_name(each)), each) for each in titles for locale in locales]
    key, letters = _key(typed), _letters(typed)
    if same := [title for name, title in named if _key(name) == key]:
        return same[0]
    if letters and len(alike := {title for name, title in named if _letters(name) == letters}) == 1:
        return alike.pop()
    by_name = {name.casefold(): name for name, _ in named}
    if guess := nearest(typed, list(by_name)):
        raise Declined(
            "There is no title {typed}. Did you mean {guess}?",
            typed=quoted(typed),
            guess=quoted(by_name[guess]),
        )
    raise Declined(
        "There is no title {typed}. {command} lists them.",
        typed=quoted(typed),
        command=Usage("shop"),
    )


def _imitated_title(name: str) -> Phrase | None:
    """Return the name of the earned title that a name passes for in some language, if any."""
    # A symbol may be a decoration, as in "Hydra™", or stand for a letter, as in "Hydr@".
    undecorated = "".join(each for each in name if unicodedata.category(each)[0] != "S")
    looks = {_look(undecorated), _look(name), _look(name.translate(_SYMBOLS_AS_LETTERS))}
    for earned, _ in EARNED.values():
        if any(_look(locale.text(earned)) in looks for locale in LOCALES.values()):
            return earned
    return None


def _look(name: str) -> str:
    """Return a name's letters, with those that are easily confused made the same.

    This is stricter than `_key`, and is stored nowhere.
    """
    letters = _letters(unicodedata.normalize("NFKD", name).translate(_GREEK_CAPITALS))
    return letters.translate(_AS_LOOK_ALIKE).replace("rn", "m").replace("vv", "w")


def _keys_of(name: Phrase) -> set[str]:
    return {_key(locale.text(name)) for locale in LOCALES.values()}


def _key(name: str) -> str:
    """Return what names that look alike share: their letters, digits and symbols, made plain.

    Titles' ids are hashes of it, so this is a stored format.
    """
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_AS_LATIN)
    kept, keeps_marks = [], False
    for each in letters:
        kind, unicode_name = unicodedata.category(each)[0], unicodedata.name(each, "")
        if kind != "M":
            keeps_marks = kind == "L" and not unicode_name.startswith(_ACCENTED_SCRIPTS)
        if kind in "LNS" or (kind == "M" and keeps_marks and not _INVISIBLE.search(unicode_name)):
            kept.append(each)
    return "".join(kept) or name


def _letters(name: str) -> str:
    return "".join(each for each in _key(name) if unicodedata.category(each)[0] in "LNM")


def _unquoted(name: str) -> str:
    """Return a name without any quotation marks that were typed to keep its words together."""
    marks = plain_letters(name)
    is_quoted = marks.startswith('"') and marks.endswith('"') and marks.count('"') == 2
    return printable(name[1:-1]) if is_quoted else name
