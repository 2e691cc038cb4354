"""From an uploaded file to each person's amount. One bad row refuses it all."""

import json
import re
from decimal import Decimal
from typing import NamedTuple

from core.chat.files.balances.csv_rows import csv_rows
from core.chat.files.balances.ids import check_not_rounded, read_person
from core.chat.files.balances.json_rows import json_rows
from core.chat.files.balances.numbers import read_amounts
from core.chat.files.balances.rows import BadRow, PersonMeant
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

MAX_BYTES = 32 * 2**20

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OPENING_FENCE = re.compile(r"\A```(?:csv|json)?")
_JSON = re.compile(r"\s*+(?:\{|\[\s*+[\[\]{])")
_TWO_AMOUNTS = Phrase("{typed} has another amount in row {other}. Keep one of the two.")


class Balances(NamedTuple):
    amounts: dict[str, Decimal]
    pages: int
    """Above 1, the file is only one page of a leaderboard."""


def read_balances(content: bytes, person_meant: PersonMeant) -> Balances:
    text = _text_of(content)
    rows, pages = json_rows(text) if _JSON.match(text) else (csv_rows(text, person_meant), 1)
    if not rows:
        raise Declined("That file names nobody, so nothing changed.")
    check_not_rounded(rows)
    amounts: dict[str, Decimal] = {}
    first_rows: dict[str, int] = {}
    for row, amount in zip(rows, read_amounts(rows), strict=True):
        person = read_person(row, person_meant)
        first = first_rows.setdefault(person, row.number)
        if amounts.setdefault(person, amount) != amount:
            raise BadRow(row.number, _TWO_AMOUNTS, typed=quoted(row.person), other=str(first))
    return Balances(amounts, pages)


def _text_of(content: bytes) -> str:
    if content.startswith(_WORKBOOKS):
        raise Declined(
            "That is a workbook, such as an .xlsx, or an archive. "
            "Save the sheet as CSV, and import that."
        )
    if len(content) > MAX_BYTES:
        raise Declined(
            "That file is over {size} MB. Split it, and import each part.", size=MAX_BYTES >> 20
        )
    text = content.decode(json.detect_encoding(content), errors="replace")
    return _OPENING_FENCE.sub("", text).rstrip().removesuffix("```")  # As copied out of a chat.
