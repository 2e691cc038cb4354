"""Parses people's ids in an imported file, and detects long ids that were rounded as numbers."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal

from core.chat.files.balances.rows import BadRow, BalanceRow, PersonMeant
from core.chat.text.catalogue import Phrase
from core.chat.text.facts import quoted
from core.chat.text.typed_text import plain_letters

_KEPT_DIGITS = 15
"""The number of significant digits that a spreadsheet keeps of a number."""
_LONGEST = 200
_WRAPPED = re.compile(r"""<@([^<>]+)>|="(.+)"|['@](.+)|`(.+)`|(\d+)[.,]0+""")
_MENTION_AND_NUMBER = re.compile(r"[^<]*<@[^<>]*>.*\b\d")
_RUINED_ID = re.compile(r"\d(?:[.,]\d{1,20})?e\+?1[6-9]", re.IGNORECASE)
_NO_ID = Phrase("The id is missing.")
_BAD_ID = Phrase(
    "{typed} is not a person's id in this chat. On Discord that is what Copy User ID gives, "
    "on Slack what Copy member ID gives, and in the terminal a name of one word."
)
_RUINED = Phrase(
    "A spreadsheet has rounded the id {typed}, and the digits are lost. "
    "Start again from the original file, and open its column of ids as text."
)
_ALL_RUINED = Phrase(
    "The long ids end in zeros, as {typed} does, so a spreadsheet has rounded them. "
    "Start again from the original file, and open its column of ids as text. "
    "If an id really ends so, write it as a mention."
)


def find_person(text: str, person_meant: PersonMeant) -> str | None:
    """Return the id in a cell, even if it is wrapped as in `="123"` or `'123`, or else None."""
    if len(text) > _LONGEST:
        return None
    text = plain_letters(text).strip()
    if _MENTION_AND_NUMBER.match(text):  # Such as "<@1> 1,250", cut at its comma.
        return None
    if person := person_meant(text):
        return person
    wrapped = _WRAPPED.fullmatch(text)
    return person_meant("".join(wrapped.groups(""))) if wrapped else None


def looks_like_id(text: str, person_meant: PersonMeant) -> bool:
    """True if the cell is an id, or an id that a spreadsheet rounded to a form such as 1.2E+17.

    Rounded ids count so that the refusal can say what happened to them.
    """
    return bool(find_person(text, person_meant) or _RUINED_ID.fullmatch(text))


def bad_id(row: BalanceRow) -> BadRow:
    """Return the refusal for a row whose id is missing, invalid or rounded."""
    problem = _RUINED if _RUINED_ID.fullmatch(row.person) else _BAD_ID if row.person else _NO_ID
    return BadRow(row.number, problem, typed=quoted(row.person))


def check_not_rounded(cells: Iterable[tuple[int, str]]) -> None:
    """Raise `BadRow` if a spreadsheet has rounded the ids. `cells` are (row number, id cell).

    One id may end in zeros by chance. A mention is text, which nothing rounds.
    """
    bare = ((number, cell.partition(".")[0]) for number, cell in cells)
    long = [(number, id_) for number, id_ in bare if len(id_) > _KEPT_DIGITS and id_.isdecimal()]
    rounded = [(number, id_) for number, id_ in long if id_.endswith("000")]
    # A rounded id of 17 digits has only two zeros, which proves nothing by itself.
    is_each = all(id_.endswith("0" * min(3, len(id_) - _KEPT_DIGITS)) for _, id_ in long)
    is_most = len(rounded) > max(1, len(long) / 2)  # As when a row was added afterwards.
    if rounded and (is_each or is_most):
        number, id_ = rounded[0]
        raise BadRow(number, _ALL_RUINED, typed=quoted(id_))


def may_be_floats(people: Collection[str]) -> bool:
    """True if every id is a long number that a float holds exactly, or that JavaScript prints.

    That is no proof of rounding, since many real ids on Discord end in enough zero bits.
    """
    return all(
        len(person) > _KEPT_DIGITS
        and person.isdecimal()
        and Decimal(person) in (Decimal(float(person)), Decimal(repr(float(person))))
        for person in people
    )
