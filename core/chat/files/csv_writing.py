"""Writes the lines of every CSV file that Upcard sends, so that no cell becomes a formula."""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from io import StringIO

from core.chat.text.typed_text import printable

Cells = Sequence[str | int | None]

# A spreadsheet that separates cells by semicolons ignores the quotes around ours. There, a cell
# also starts after each semicolon. Some spreadsheets read full-width signs too.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[ "]*[-=+@\uff0d\uff1d\uff0b\uff20])""")


def csv_file(rows: Iterable[Cells]) -> bytes:
    """Return the rows as a CSV file, with a byte order mark that tells Excel that it is UTF-8."""
    return BOM_UTF8 + b"".join(map(csv_line, rows))


def csv_line(cells: Cells) -> bytes:
    line = StringIO()
    guarded = [_without_formulas(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(guarded)
    return line.getvalue().encode()


def _without_formulas(text: str) -> str:
    """Return printable text, with an apostrophe wherever a spreadsheet could start a formula."""
    return _FORMULA_START.sub("'", printable(text))
