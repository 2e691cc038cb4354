"""Maps a message's buttons and menu choices to short names that can be typed."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from core.chat.commands import COMMANDS_BY_PATH
from core.chat.dispatch.command_line import parse_line
from core.chat.message import Menu, Message
from core.chat.text.declined import Declined
from core.chat.text.typed_text import slug
from core.chat.views.buttons import MOVE_KEYS

STAKING_KEYS = {*"12345bo", *MOVE_KEYS.values()}
"""The keys that bet or move at a table."""
_SPARE_LETTERS = "acfgkmtuvwxz"
"""The letters for controls with no key of their own. The table, yes, no and quit use the rest."""
_SYNONYMS = {"y": "yes", "confirm": "yes", "n": "no"}


class Key(NamedTuple):
    """A button or a menu choice, with the name to type for it and what pressing it sends."""

    name: str
    label: str
    control: str
    values: Mapping[str, str]
    style: str = "plain"


def keys_of(message: Message) -> list[list[Key]]:
    """Return a key for each of the message's buttons and menu choices, row by row."""
    spare = (letter * times for times in count(1) for letter in _SPARE_LETTERS)
    return [
        [Key(next(spare), each.label, row.id, {"choice": each.value}) for each in row.choices]
        if isinstance(row, Menu)
        else [Key(each.key or next(spare), each.label, each.id, {}, each.style) for each in row]
        for row in message.controls
    ]


def find_key(message: Message | None, typed: str) -> Key | None:
    """Return the message's key whose name or label was typed, if any."""
    keys = [key for row in keys_of(message) for key in row] if message else []
    wanted = _plain(typed)
    return next((key for key in keys if wanted in (_plain(key.name), _plain(key.label))), None)


def find_table_key(table: Message | None, typed: str) -> Key | None:
    """Return the table's key for the typed text, unless that text is a label and a command.

    Such text is sent as the command, which decides for itself which table is meant.
    """
    key = find_key(table, typed)
    if key and _plain(key.name) != _plain(typed):
        with suppress(Declined):
            parse_line(typed, COMMANDS_BY_PATH, admin=False)
            return None
    return key


def _plain(text: str) -> str:
    word = slug(text).rstrip("….")
    return _SYNONYMS.get(word, word)
