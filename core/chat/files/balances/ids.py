"""People's ids, as a spreadsheet leaves them. It keeps only 15 digits of a number."""

import re
from collections.abc import Sequence

from core.chat.files.balances.rows import BadRow, PersonMeant, Row
from core.chat.text.catalogue import Phrase
from core.chat.text.facts import quoted
from core.chat.text.typed_text import plain_letters

_KEPT_DIGITS = 15
_LONGEST = 200
_WRAPPED = re.compile(r"""<@([^<>]+)>|="(.+)"|['@](.+)|`(.+)`""")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+?\d+", re.IGNORECASE)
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
    if len(text) > _LONGEST:
        return None
    text = plain_letters(text).strip()
    wrapped = _WRAPPED.fullmatch(text)
    return person_meant(text) or (person_meant("".join(wrapped.groups(""))) if wrapped else None)


def read_person(row: Row, person_meant: PersonMeant) -> str:
    if person := find_person(row.person, person_meant):
        return person
    problem = _RUINED if _SCIENTIFIC.fullmatch(row.person) else _BAD_ID if row.person else _NO_ID
    raise BadRow(row.number, problem, typed=quoted(row.person))


def check_not_rounded(rows: Sequence[Row]) -> None:
    """One id may end in zeros by chance. A mention is text, which nothing rounds."""
    long = [row for row in rows if len(row.person) > _KEPT_DIGITS and row.person.isdecimal()]
    rounded = [row for row in long if row.person.endswith("000")]
    # A rounded id of 17 digits has only two zeros, which proves nothing by itself.
    is_each = all(row.person.endswith("0" * min(3, len(row.person) - _KEPT_DIGITS)) for row in long)
    is_most = len(rounded) > max(1, len(long) / 2)  # As when a row was added afterwards.
    if rounded and (is_each or is_most):
        raise BadRow(rounded[0].number, _ALL_RUINED, typed=quoted(rounded[0].person))
