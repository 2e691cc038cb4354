"""Normalises and sanitises typed text, removing what a keyboard or a chat app adds to it."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

_STYLE_MARKS = "*_`"
"""The Markdown marks to strip from around words. Not "~", since struck-out text is not meant."""
_MOST_MARKS = 16
"""The most style marks that are stripped from one word: enough for every style at once."""
_LETTERS_COMPARED = 40
_LOOKALIKES = {
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‘’‚‛ʼ´\N{ARABIC THOUSANDS SEPARATOR}", "'"),  # noqa: RUF001
    "\N{ARABIC COMMA}": ",",
    "\N{ARABIC DECIMAL SEPARATOR}": ".",
    "\N{ARABIC PERCENT SIGN}": "%",
}
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
"""Invisible characters that `printable` keeps, since emojis and Persian words need them."""
_FILLERS = (
    "\N{HANGUL FILLER}\N{HALFWIDTH HANGUL FILLER}\N{HANGUL CHOSEONG FILLER}"
    "\N{HANGUL JUNGSEONG FILLER}\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}"
)
"""Characters that show as blank, although Unicode classes them as letters or symbols."""
_CONTROL_CATEGORIES = ("Cc", "Cf", "Cs")


def printable(text: str) -> str:
    """Sanitise text that a person typed. All such text passes here before it is stored or shown.

    The result is one line with single spaces. It has no control, direction or filler character,
    and is empty if nothing of the text would be visible.
    """
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    kept = " ".join("".join(map(_printable_letter, text)).split())
    return kept if any(unicodedata.category(letter)[0] in "LNPS" for letter in kept) else ""


def _printable_letter(letter: str) -> str:
    if letter.isspace() or letter in _FILLERS:
        return " "
    is_control = unicodedata.category(letter) in _CONTROL_CATEGORIES and letter not in _JOINERS
    return "" if is_control else letter


def isolated(text: str) -> str:
    """Return `printable(text)`, isolating right-to-left text so that it cannot reorder its line."""
    text = printable(text)
    if text.isascii() or {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def plain(text: str) -> str:
    """Normalise text for matching: `plain_letters`, lower case, single spaces, no style marks."""
    return " ".join(unstyled(plain_letters(text).casefold().split()))


def plain_letters(text: str) -> str:
    """Replace Unicode digits, spaces, dashes and quotes with ASCII, and drop invisible marks."""
    if text.isascii():
        return text
    return text.translate({ord(letter): _plain_letter(letter) for letter in set(text)})


def _plain_letter(letter: str) -> str:
    match unicodedata.category(letter):
        case "Nd":
            return str(unicodedata.decimal(letter))
        case "Zs":
            return " "
        case "Cf":
            return ""
        case "Pd":
            return "-"
    # Only these, since NFKC would also make 102 of 10².
    if unicodedata.decomposition(letter).startswith("<wide>"):
        return unicodedata.normalize("NFKC", letter)
    return _LOOKALIKES.get(letter, letter)


def unstyled(words: Sequence[str], keep_last: int = 0) -> list[str]:
    """Return the words with paired Markdown marks, such as *these*, removed from around them.

    A pair that opens within the last `keep_last` words is kept.
    """
    bare = list(words)
    opened: list[tuple[int, str]] = []
    for index, word in enumerate(words):
        core = word.strip(_STYLE_MARKS)
        if not (core and 0 < len(word) - len(core) <= _MOST_MARKS):
            continue
        before, _, after = word.partition(core)
        opened += [(index, mark) for mark in before]
        for mark in after:
            if opened and opened[-1][1] == mark:
                first, _ = opened.pop()
                if first < len(words) - keep_last:
                    bare[first] = bare[first].replace(mark, "", 1)
                    bare[index] = "".join(bare[index].rsplit(mark, 1))
    return bare


def slug(typed: str) -> str:
    """Return a lower-case, hyphenated key: "Vegas Strip" and "vegas_strip" become "vegas-strip"."""
    return "-".join(typed.casefold().replace("_", " ").split())


def unaccented(typed: str) -> str:
    """Return `plain(typed)` without accents, so that "Español" matches "espanol"."""
    letters = unicodedata.normalize("NFD", plain(typed))
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Mn")


def nearest(typed: str, names: Sequence[str], least_likeness: float = 0.6) -> str | None:
    word = typed[:_LETTERS_COMPARED].casefold()
    return next(iter(get_close_matches(word, names, n=1, cutoff=least_likeness)), None)
