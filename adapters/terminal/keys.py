"""Buttons and menus, for someone who has only a keyboard."""

from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from core.chat.message import Menu, Message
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


def _plain(text: str) -> str:
    word = slug(text).rstrip("….")
    return _SYNONYMS.get(word, word)
