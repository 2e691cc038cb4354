"""The column headers that an import recognises. Any other column is judged by its cells."""

import re

from core.chat.text.typed_text import plain_letters

ID = ("userid", "id", "user")
"""The headers of an id column, best first: `id` may number the rows and `user` may hold names."""
CHIPS = "chips"
TOTAL = (CHIPS, "total")
"""The headers of a column that holds a person's whole amount, best first."""
BALANCE = "balance"
"""The header of a column that holds the whole amount or, beside a bank column alone, the cash."""
CASH = ("cash", "wallet")
BANK = "bank"
RANK = "rank"

_LONGEST = 100
_DECORATION = re.compile(r"[^\w%#+]|_")
"""Matches the punctuation to drop from a header. %, # and + stay, as they change its meaning."""


def keyword(header: str) -> str:
    """Normalise a header to match these constants: `User ID` is userid, `Bank balance` is bank."""
    letters = _DECORATION.sub("", plain_letters(header[:_LONGEST]).casefold())
    return letters.removesuffix(BALANCE) or letters
