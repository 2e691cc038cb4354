"""Maps a message's buttons and menu choices to short names that can be typed."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from core.chat.commands import COMMANDS_BY_PATH
from core.chat.dispatch.command_line import parse_line
from core.chat.message import Button, Menu, Message
from core.chat.text.declined import Declined
from core.chat.text.typed_text import slug
from core.chat.views.buttons import MOVE_KEYS
from core.chat.views.next_steps import buttons_of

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
    spare = _spare_names({button.key for button in buttons_of(message)})
    return [
        [Key(next(spare), each.label, row.id, {"choice": each.value}) for each in row.choices]
        if isinstance(row, Menu)
        else [Key(each.key or next(spare), each.label, each.id, {}, each.style) for each in row]
        for row in message.controls
    ]


def with_distinct_keys(messages: Sequence[Message]) -> list[Message]:
    """Return messages that are printed together, with no key that an earlier one has taken.

    A table keeps its keys, which people know by heart.
    """
    taken: set[str] = set()
    distinct = []
    for message in messages:
        distinct.append(_avoiding(taken, message) if taken and not message.table else message)
        taken |= {key.name for row in keys_of(distinct[-1]) for key in row}
    return distinct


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


def _avoiding(taken: Set[str], message: Message) -> Message:
    spare = _spare_names(taken | {button.key for button in buttons_of(message)})

    def keyed(button: Button) -> Button:
        is_free = button.key and button.key not in taken
        return button if is_free else replace(button, key=next(spare))

    rows = [row if isinstance(row, Menu) else [*map(keyed, row)] for row in message.controls]
    return replace(message, controls=rows)


def _spare_names(taken: Set[str]) -> Iterator[str]:
    names = (letter * times for times in count(1) for letter in _SPARE_LETTERS)
    return (name for name in names if name not in taken)


def _plain(text: str) -> str:
    word = slug(text).rstrip("….")
    return _SYNONYMS.get(word, word)
