"""The few headers that mean something. A column with any other header is judged by its cells."""

import re

from core.chat.text.typed_text import plain_letters

ID = ("userid", "id", "user")
"""In order of preference, since `id` may number the rows and `user` may hold names."""
CHIPS = "chips"
TOTAL = (CHIPS, "total")
"""In order of preference."""
BALANCE = "balance"
"""The whole amount, unless a bank stands beside it."""
CASH = ("cash", "wallet")
BANK = "bank"
RANK = "rank"

_LONGEST = 100
_DECORATION = re.compile(r"[^\w%#+]|_")
"""The signs that are kept change the meaning, as in `Total %`."""


def keyword(header: str) -> str:
    """The header as the constants above spell it: `User ID` is userid, `Bank balance` is bank."""
    letters = _DECORATION.sub("", plain_letters(header[:_LONGEST]).casefold())
    return letters.removesuffix(BALANCE) or letters
