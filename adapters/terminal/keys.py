"""Buttons and menus, for someone who has only a keyboard."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from core.chat.commands import COMMANDS_BY_PATH
from core.chat.dispatch.command_line import parse_line
from core.chat.message import Menu, Message
from core.chat.text.declined import Declined
from core.chat.text.typed_text import slug

_SPARE_LETTERS = "acfgkmtuvwxz"
"""Those that neither the table nor yes, no and quit use."""
_SYNONYMS = {"y": "yes", "confirm": "yes", "n": "no"}


class Key(NamedTuple):
    name: str
    label: str
    control: str
    values: Mapping[str, str]
    style: str = "plain"


def keys_of(message: Message) -> list[list[Key]]:
    """Row by row."""
    spare = (letter * times for times in count(1) for letter in _SPARE_LETTERS)
    return [
        [Key(next(spare), each.label, row.id, {"choice": each.value}) for each in row.choices]
        if isinstance(row, Menu)
        else [Key(each.key or next(spare), each.label, each.id, {}, each.style) for each in row]
        for row in message.controls
    ]


def find_key(message: Message | None, typed: str) -> Key | None:
    """The one with this name or label."""
    keys = [key for row in keys_of(message) for key in row] if message else []
    wanted = _plain(typed)
    return next((key for key in keys if wanted in (_plain(key.name), _plain(key.label))), None)


def find_table_key(table: Message | None, typed: str) -> Key | None:
    """A label that is also a command goes as that, which decides for itself what table is meant."""
    key = find_key(table, typed)
    if key and _plain(key.name) != _plain(typed):
        with suppress(Declined):
            parse_line(typed, COMMANDS_BY_PATH, admin=False)
            return None
    return key


def _plain(text: str) -> str:
    word = slug(text).rstrip("….")
    return _SYNONYMS.get(word, word)
