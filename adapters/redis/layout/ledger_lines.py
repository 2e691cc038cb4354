"""Ledger lines, to and from JSON. This is a stored format, which lua/commit.lua also knows.

A line is an array, since names would be most of its bytes. It leaves out its person, who is named
by the ledger's key. Formats 1 and 2 stored objects, and one ledger may hold lines of both shapes.
"""

import json
from collections.abc import Mapping
from typing import Annotated, NamedTuple, get_args

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from core.house.model.ledger import Account, LedgerLine, Movement

ARRAYS_SINCE_FORMAT = 3

_ACCOUNTS: Mapping[str, Account] = {account[0]: account for account in get_args(Account)}
_COMMON_REASONS = (
    *("bet", "hand: win", "hand: loss", "hand: push", "hand: bust", "hand: dealer bust"),
    *("hand: blackjack", "hand: dealer blackjack", "hand: surrender", "double"),
)
"""The reasons that are stored as their index here, so never reorder them. None is `LASTING`."""
_REASON_CODES = {reason: code for code, reason in enumerate(_COMMON_REASONS)}


class _Row(NamedTuple):
    """The columns of a line, in order. Empty columns at the end are left out."""

    wallet: int
    staked: int
    time: float
    accounts: Annotated[str, Field(pattern="^[wth]{2}$")]
    """The initials of the source and of the target."""
    amount: int
    reason: str | Annotated[int, Field(ge=0, lt=len(_COMMON_REASONS))]
    channel: str = ""
    round: int = 0
    slot: str = ""
    rare: dict[str, str | None] | None = None
    """The movement's `note` and `about`, by name, if it has them."""


_ROW = TypeAdapter(_Row)
_OBJECT = TypeAdapter(LedgerLine)


def encode_after_balances(movement: Movement, time: float) -> str:
    """Return the end of a line, from its time on. Only the commit script knows the balances."""
    rare = {"note": movement.note} if movement.note else {}
    if movement.about:
        rare["about"] = movement.about
    optional = [movement.channel, movement.round, movement.slot, rare]
    while optional and not optional[-1]:
        optional.pop()
    accounts = movement.source[0] + movement.target[0]
    reason = _REASON_CODES.get(movement.reason, movement.reason)
    row = round(time, 3), accounts, movement.amount, reason, *optional
    return to_json(row).decode().removeprefix("[")


def is_array(text: str) -> bool:
    return text.startswith("[")


def decode(person: str, text: str) -> LedgerLine:
    """Parse a line of that person's ledger. Raise `ValueError` if the line is damaged."""
    if not is_array(text):
        return _OBJECT.validate_json(text)
    row = _ROW.validate_json(text)
    source, target, rare = _ACCOUNTS[row.accounts[0]], _ACCOUNTS[row.accounts[1]], row.rare or {}
    reason = row.reason if isinstance(row.reason, str) else _COMMON_REASONS[row.reason]
    note, about = rare.get("note") or "", rare.get("about")
    movement = Movement(
        person, source, target, row.amount, reason, row.channel, note, about, row.round, row.slot
    )
    return LedgerLine(row.time, movement, row.wallet, row.staked)


def as_object(person: str, text: str) -> str:
    """Return a line of that person's ledger in the shape of formats 1 and 2."""
    return _OBJECT.dump_json(decode(person, text), exclude_defaults=True).decode()


def without_party(text: str, person: str) -> str:
    """Return a line with that person blanked as the other party, even if the line is damaged."""
    return text.replace('"about":' + json.dumps(person, ensure_ascii=False), '"about":null')
