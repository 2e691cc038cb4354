"""UnbelievaBoat's leaderboard: a list of users or, if a page was asked for, an object with one."""

import json
import re
from decimal import Decimal, InvalidOperation
from itertools import count
from typing import Any

from core.chat.files.balances.rows import MAX_ROWS, BadRow, Row, TooManyRows
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

_MOST_MARKS = {",": 20 * MAX_ROWS, "[": 2 * MAX_ROWS, "{": 4 * MAX_ROWS}
"""Counted before parsing, which could not be stopped in a list of millions."""
_KEYS = ("users", "total_pages", "user_id", "total")
_PLAIN_DECIMAL = re.compile(r"-?[0-9]{1,3}\.[0-9]{3}")
_NO_USER = Phrase("It needs a user_id and a total, each a number or text.")


def json_rows(text: str) -> tuple[list[Row], int]:
    """Also gives the number of pages that the leaderboard has."""
    match _parse(text):
        case list(users):
            pages = 1
        case {"users": list(users)} as page:
            pages = read_number(str(page.get("total_pages")).partition(".")[0]) or 1
        case _:
            raise Declined(
                "That JSON is not a leaderboard. It needs a list of users, "
                "each with a user_id and a total."
            )
    if len(users) > MAX_ROWS:
        raise TooManyRows
    return list(map(_row, count(1), users)), pages


def _parse(text: str) -> Any:
    if any(text.count(mark) > most for mark, most in _MOST_MARKS.items()):
        raise Declined(
            Several("That JSON holds more than a leaderboard of {n} users would.", MAX_ROWS)
        )
    try:
        # A float would round a long id.
        return json.loads(
            text,
            object_pairs_hook=_known_keys,
            parse_int=Decimal,
            parse_float=Decimal,
            parse_constant=str,
        )
    except json.JSONDecodeError as error:
        raise Declined("That is not JSON: {error}.", error=str(error)) from None
    except (RecursionError, InvalidOperation):
        raise Declined("That JSON is nested too deeply, or has an endless number.") from None


def _known_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Being Python, it also lets the event loop's thread run in the course of a long parse."""
    known: dict[str, Any] = {}
    for key, value in pairs:
        if key in _KEYS and known.setdefault(key, value) is not value:
            raise Declined("That JSON has the key {key} twice in one object.", key=quoted(key))
    return known


def _row(number: int, user: object) -> Row:
    match user:
        case {"user_id": str() | Decimal() as person, "total": str() | Decimal() as total}:
            amount = total.strip() if isinstance(total, str) else total
            if isinstance(amount, str) and _PLAIN_DECIMAL.fullmatch(amount):
                amount = Decimal(amount)  # A program wrote it, so its point parts no thousands.
            return Row(number, str(person).strip(), amount)
    raise BadRow(number, _NO_USER)
