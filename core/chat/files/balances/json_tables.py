"""Finds the tables in a JSON file: each array of rows, and each object keyed by people's ids.

A table may be nested in other objects, as a page of a leaderboard holds its list of users.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, TextIO

from core.chat.files.balances.ids import find_person
from core.chat.files.balances.json_stream import JsonStream, NestedTooDeeply
from core.chat.files.balances.rows import (
    MAX_ROWS,
    BalanceRow,
    Cell,
    NoRows,
    PersonMeant,
    TooManyRows,
)
from core.chat.files.balances.table import (
    SAMPLE_CHARACTERS,
    SAMPLE_ROWS,
    BalanceColumn,
    BalanceTable,
    Layout,
    column_labels,
)
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

_MOST_MARKS = {b",": 20 * MAX_ROWS, b"[": 2 * MAX_ROWS, b"{": 4 * MAX_ROWS}
"""The most commas and opening brackets in a file, counted before parsing to bound its size."""
_MOST_ENTRIES = 2 * MAX_ROWS + 1000
"""The most entries in a file: enough for a list of balances, a list of owners and metadata."""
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
    """The parsed value. It is an empty placeholder if its own entries are yielded separately."""


@dataclass
class _Survey:
    """What the first pass over the file learns about one table: sample rows and column names."""

    is_keyed: bool
    sample: list[_Entry] = field(default_factory=list)
    sample_characters: int = 0
    names: dict[str | int, None] = field(default_factory=dict)
    """The keys of all the rows, as an ordered set, since a column may first appear far down."""

    def add(self, entry: _Entry, characters: int) -> None:
        if len(self.sample) < SAMPLE_ROWS and self.sample_characters <= SAMPLE_CHARACTERS:
            self.sample.append(entry)
            self.sample_characters += characters
        members = _members(entry.value)
        if not members.keys() <= self.names.keys():
            self.names |= dict.fromkeys(members)
            if len(self.names) > _MOST_COLUMNS:
                raise _JsonTooLarge


class _JsonTooLarge(Declined):
    def __init__(self) -> None:
        super().__init__(
            Several("That JSON holds more than a leaderboard of {n} users would.", MAX_ROWS)
        )


def check_size(content: bytes) -> None:
    if any(content.count(mark) > most for mark, most in _MOST_MARKS.items()):
        raise _JsonTooLarge


def json_tables(file: TextIO, person_meant: PersonMeant) -> tuple[list[BalanceTable], int]:
    """Return the file's tables, and its leaderboard's page count (1 unless the file states one)."""
    surveys, pages = _survey(JsonStream(file), person_meant)
    tables = []
    for path, survey in surveys.items():
        fields = _fields(survey)
        label = quoted(_name(path), _LIST_LABEL_LETTERS) if len(surveys) > 1 else ""
        rows = partial(_rows, file, person_meant, path, fields)
        tables.append(BalanceTable(_columns(survey, fields), rows, label))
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
    """Yield the entries of the next array or object, and those of the tables nested in it."""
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
    """True if the next object is one person's row, and not a server's object keyed by people."""
    if not find_person(key, person_meant):
        return False
    inner = stream.peek_first_key()
    return not (any(map(str.isdecimal, inner)) and find_person(inner, person_meant))


def _fields(survey: _Survey) -> list[_Path | None]:
    """Return the path to each column's cell within a row. None stands for the row's own key."""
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
        raise _JsonTooLarge
    return [None, *(fields or [()])] if survey.is_keyed else fields


def _columns(survey: _Survey, fields: list[_Path | None]) -> list[BalanceColumn]:
    names = [_name(each or ()) for each in fields]
    unnamed: dict[_Path | None, Fact] = {None: Phrase("the keys"), (): Phrase("the values")}
    columns = []
    for place, name, label in zip(fields, names, column_labels(names), strict=True):
        sample = [text for entry in survey.sample if (text := str(_cell(entry, place)))]
        columns.append(BalanceColumn(name, unnamed.get(place, label), sample, place is None))
    return columns


def _rows(
    file: TextIO, person_meant: PersonMeant, path: _Path, fields: list[_Path | None], layout: Layout
) -> Iterator[BalanceRow]:
    entries = _entries(JsonStream(file), (), person_meant)
    for number, entry in enumerate((each for each in entries if each.container == path), start=1):
        amounts = [_cell(entry, fields[column]) for column in layout.amounts]
        yield BalanceRow(number, str(_cell(entry, fields[layout.person])), amounts)


def _name(path: _Path) -> str:
    return ".".join(key[:_LONGEST_KEY] for key in path if isinstance(key, str))


def _members(row: Any) -> dict[Any, Any]:
    """Return a row's values by their keys or, for an array, by their indexes."""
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
