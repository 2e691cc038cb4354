"""A JSON file as tables: each array of rows, and each object whose keys are people's ids.

They may lie inside other objects, as a page of a leaderboard holds its list of users.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, TextIO

from core.chat.files.balances.ids import find_person
from core.chat.files.balances.json_stream import JsonStream, NestedTooDeeply
from core.chat.files.balances.rows import MAX_ROWS, Cell, NoRows, PersonMeant, Row, TooManyRows
from core.chat.files.balances.table import (
    SAMPLE_CHARACTERS,
    SAMPLE_ROWS,
    Column,
    Layout,
    Table,
    column_labels,
)
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

_MOST_MARKS = {b",": 20 * MAX_ROWS, b"[": 2 * MAX_ROWS, b"{": 4 * MAX_ROWS}
"""Counted before parsing, to bound the number of values."""
_MOST_ENTRIES = 2 * MAX_ROWS + 1000
"""Room for a list of balances, a list of their owners, and what describes the two."""
_MOST_TABLES = 10
_MOST_COLUMNS = 1000
_MOST_DEPTH = 8
_LONGEST_KEY = 100
_LIST_LABEL_LETTERS = 20
_PAGES = "totalpages"

_Path = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""


class _Entry(NamedTuple):
    """An item of an array, or a member of an object."""

    container: _Path
    key: str | None
    value: Any
    """A nested array or object that has entries of its own is given here as an empty one."""


@dataclass
class _Survey:
    """What one pass over the file learns of a table."""

    is_keyed: bool
    sample: list[_Entry] = field(default_factory=list)
    sample_characters: int = 0
    names: dict[str | int, None] = field(default_factory=dict)
    """Its keys are those of all the rows, since a bank may first appear far down."""

    def add(self, entry: _Entry, characters: int) -> None:
        if len(self.sample) < SAMPLE_ROWS and self.sample_characters <= SAMPLE_CHARACTERS:
            self.sample.append(entry)
            self.sample_characters += characters
        members = _members(entry.value)
        if not members.keys() <= self.names.keys():
            self.names |= dict.fromkeys(members)
            if len(self.names) > _MOST_COLUMNS:
                raise _TooMuch


class _TooMuch(Declined):
    def __init__(self) -> None:
        super().__init__(
            Several("That JSON holds more than a leaderboard of {n} users would.", MAX_ROWS)
        )


def check_size(content: bytes) -> None:
    if any(content.count(mark) > most for mark, most in _MOST_MARKS.items()):
        raise _TooMuch


def json_tables(file: TextIO, person_meant: PersonMeant) -> tuple[list[Table], int]:
    """The tables, and the number of pages of the leaderboard that the file says it is part of."""
    surveys, pages = _survey(JsonStream(file), person_meant)
    tables = []
    for path, survey in surveys.items():
        fields = _fields(survey)
        label = quoted(_name(path), _LIST_LABEL_LETTERS) if len(surveys) > 1 else ""
        rows = partial(_rows, file, person_meant, path, fields)
        tables.append(Table(_columns(survey, fields), rows, label))
    return tables, pages


def _survey(stream: JsonStream, person_meant: PersonMeant) -> tuple[dict[_Path, _Survey], int]:
    surveys: dict[_Path, _Survey] = {}
    wrappers: set[_Path] = set()
    pages, entries, parsed = 1, 0, 0
    for entries, entry in enumerate(_entries(stream, (), person_meant), start=1):
        if entries > _MOST_ENTRIES:
            raise TooManyRows
        path, key, value = entry
        characters, parsed = stream.characters_parsed - parsed, stream.characters_parsed
        if key is not None and isinstance(value, list):
            if path in surveys or find_person(key, person_meant):
                wrappers.add(path)  # In the terminal, a key such as "page" passes for an id.
        elif key and key.lower().replace("_", "") == _PAGES:
            pages = read_number(str(value)[:20].partition(".")[0]) or 1
        elif path in surveys or _starts_table(entry, person_meant):
            if path not in surveys:
                surveys[path] = _Survey(is_keyed=key is not None)
            surveys[path].add(entry, characters)
        if len(surveys) + len(wrappers) > _MOST_TABLES:
            raise Declined("That JSON holds too many lists. Keep only the list of balances.")
    stream.check_end()
    if not entries:
        raise NoRows
    return {path: survey for path, survey in surveys.items() if path not in wrappers}, pages


def _starts_table(entry: _Entry, person_meant: PersonMeant) -> bool:
    if entry.key is None:
        return isinstance(entry.value, dict | list)
    return entry.value != {} and bool(find_person(entry.key, person_meant))


def _entries(stream: JsonStream, path: _Path, person_meant: PersonMeant) -> Iterator[_Entry]:
    """The entries of the array or object that comes next, and those of the tables inside it."""
    if len(path) > _MOST_DEPTH:
        raise NestedTooDeeply
    if stream.peek() == "[":
        for _ in stream.items():
            yield _Entry(path, None, stream.value())
        return
    for key in stream.keys():  # noqa: SIM118 (the stream is no dict)
        opening = stream.peek()
        if opening == "[" or (opening == "{" and not _is_row(stream, key, person_meant)):
            yield _Entry(path, key, [] if opening == "[" else {})
            yield from _entries(stream, (*path, key), person_meant)
        else:
            yield _Entry(path, key, stream.value())


def _is_row(stream: JsonStream, key: str, person_meant: PersonMeant) -> bool:
    """Whether the next object is one person's. A server's id has people's ids below it."""
    if not find_person(key, person_meant):
        return False
    inner = stream.peek_first_key()
    return not (any(map(str.isdecimal, inner)) and find_person(inner, person_meant))


def _fields(survey: _Survey) -> list[_Path | None]:
    """Where each column's cell is in a row. None stands for the row's own key."""
    nested = {
        (name, inner): None
        for entry in survey.sample
        for name, value in _members(entry.value).items()
        if isinstance(value, dict)
        for inner in value
    }
    outer = {name for name, _ in nested}
    plain = [(name,) for name in survey.names if name not in outer]
    fields: list[_Path | None] = [*plain, *nested]
    if len(fields) > _MOST_COLUMNS:
        raise _TooMuch
    return [None, *(fields or [()])] if survey.is_keyed else fields


def _columns(survey: _Survey, fields: list[_Path | None]) -> list[Column]:
    names = [_name(each or ()) for each in fields]
    unnamed: dict[_Path | None, Fact] = {None: Phrase("the keys"), (): Phrase("the values")}
    columns = []
    for place, name, label in zip(fields, names, column_labels(names), strict=True):
        sample = [text for entry in survey.sample if (text := str(_cell(entry, place)))]
        columns.append(Column(name, unnamed.get(place, label), sample, place is None))
    return columns


def _rows(
    file: TextIO, person_meant: PersonMeant, path: _Path, fields: list[_Path | None], layout: Layout
) -> Iterator[Row]:
    entries = _entries(JsonStream(file), (), person_meant)
    for number, entry in enumerate((each for each in entries if each.container == path), start=1):
        amounts = [_cell(entry, fields[column]) for column in layout.amounts]
        yield Row(number, str(_cell(entry, fields[layout.person])), amounts)


def _name(path: _Path) -> str:
    return ".".join(key[:_LONGEST_KEY] for key in path if isinstance(key, str))


def _members(row: Any) -> dict[Any, Any]:
    """A row's values by their keys or, in an array, by their indexes."""
    if isinstance(row, list):
        return dict(enumerate(row))
    return row if isinstance(row, dict) else {}


def _cell(entry: _Entry, place: _Path | None) -> Cell:
    value = entry.key if place is None else entry.value
    for key in place or ():
        if isinstance(value, list) and isinstance(key, int):
            value = value[key] if key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    match value:
        case Decimal():
            return value
        case str():
            return value.strip()
        case bool():
            return str(value).lower()
    return "…" if value else ""
