"""Reads and writes backup files: gzipped JSON lines with a header, the keys and a checksum.

A large key is split over several lines, each of which adds items to it. Values are stored as text,
because the output of DUMP is not portable between Redis and Valkey.
"""

import gzip
import hashlib
import math
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Annotated, Literal, Self

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from adapters.redis.backup.key_list import KeyList
from adapters.redis.client.formats import FORMAT
from adapters.redis.layout.keys import is_data, shows_use

VERSION = 1
"""The version of the backup file's layout, which is separate from the store's format."""
LONGEST_LINE = 64 * 2**20
MOST_ITEMS = 4_000_000
"""The most JSON items in a line. Format 1 wrote a line per key; a million wallets still fit."""

_DAMAGED = "is damaged or cut short"
_SCORE = re.compile(r"[+-]?(inf|\d+(\.\d+)?(e[+-]?\d+)?)", re.ASCII)


class BadArchive(Exception):
    """A backup file cannot be used. The message completes a sentence that starts "The file"."""


class _Key(BaseModel):
    key: Annotated[str, Field(pattern="^upcard:")]
    expires_at_ms: Annotated[int, Field(gt=0, lt=2**53)] | None = None


class Text(_Key):
    """A backup entry for a Redis string."""

    type: Literal["string"]
    value: str


class Items(_Key):
    """A backup entry for all or part of a Redis hash, list, set or sorted set.

    For a hash, `value` alternates fields and values; for a sorted set, members and scores.
    """

    type: Literal["hash", "list", "set", "zset"]
    value: Annotated[list[str], Field(min_length=1, fail_fast=True)]

    def as_hash(self) -> dict[str, str]:
        return dict(zip(self.value[::2], self.value[1::2], strict=True))

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if self.type in ("hash", "zset") and len(self.value) % 2:
            raise ValueError("half a pair")
        if self.type == "zset" and not all(map(_is_score, self.value[1::2])):
            raise ValueError("a score that is no number")
        return self


Entry = Text | Items
ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="type")])


class _Header(BaseModel):
    upcard_backup: int
    store_format: Annotated[int, Field(ge=1)] = 1


class _Trailer(BaseModel):
    sha256: str


def encode(model: BaseModel) -> bytes:
    return model.model_dump_json(exclude_none=True).encode() + b"\n"


class ArchiveWriter:
    """Writes a backup file. The checksum is added only if the `with` block ends without error."""

    def __init__(self, file: IO[bytes], store_format: int = FORMAT) -> None:
        self._lines = gzip.GzipFile(filename="", fileobj=file, mode="wb", compresslevel=6)
        self._digest = hashlib.sha256()
        self.write(_Header(upcard_backup=VERSION, store_format=store_format))

    def __enter__(self) -> "ArchiveWriter":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._lines:
            if failure is None:
                self.write(_Trailer(sha256=self._digest.hexdigest()))

    def write(self, model: BaseModel) -> None:
        self.write_encoded(encode(model))

    def write_encoded(self, lines: bytes) -> None:
        self._digest.update(lines)
        self._lines.write(lines)


def read_format(file: IO[bytes]) -> int:
    """Return the format of the store that the backup was made from."""
    file.seek(0)
    with gzip.GzipFile(fileobj=file, mode="rb") as lines:
        return _read_header(lines)[1].store_format


def read_archive(file: IO[bytes]) -> Iterator[Entry]:
    """Yield a backup file's entries, and raise `BadArchive` if the file is damaged.

    The checksum is verified only after the last entry, so run `check_entries` before using any.
    """
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as lines:
            digest, number = hashlib.sha256(_read_header(lines)[0]), 2
            line = _read_line(lines, number)
            while following := _read_line(lines, number + 1):
                digest.update(line)
                if is_data((entry := _read_entry(line, number)).key):
                    yield entry
                line, number = following, number + 1
            is_whole = _Trailer.model_validate_json(line).sha256 == digest.hexdigest()
    except (gzip.BadGzipFile, zlib.error, EOFError, ValidationError):
        is_whole = False
    if not is_whole:
        raise BadArchive(_DAMAGED)


def check_entries(entries: Iterable[Entry]) -> int:
    """Return the number of distinct keys. Raise `BadArchive` if the entries are unusable."""
    has_data = False
    with KeyList() as types:
        for entry in entries:
            has_data = has_data or shows_use(entry.key)
            if (first := types.add(entry.key, entry.type)) != entry.type:
                raise BadArchive(f"{_DAMAGED}: one key is both a {first} and a {entry.type}")
        if not has_data:
            raise BadArchive("holds no data")
        return len(types)


def _read_header(lines: gzip.GzipFile) -> tuple[bytes, _Header]:
    try:
        line = lines.readline(4096)
        header = _Header.model_validate_json(line)
    except (gzip.BadGzipFile, ValidationError):
        raise BadArchive("is not an Upcard backup, or has been unzipped") from None
    except (zlib.error, EOFError):
        raise BadArchive(_DAMAGED) from None
    if header.upcard_backup > VERSION or header.store_format > FORMAT:
        raise BadArchive("was made by a newer Upcard, so upgrade this one")
    return line, header


def _read_line(lines: gzip.GzipFile, number: int) -> bytes:
    line = lines.readline(LONGEST_LINE + 1)
    if len(line) > LONGEST_LINE or sum(map(line.count, (b",", b"[", b"{"))) > MOST_ITEMS:
        raise BadArchive(f"{_DAMAGED}: line {number:,} is longer than any that Upcard writes")
    return line


def _read_entry(line: bytes, number: int) -> Entry:
    try:
        return ENTRY.validate_json(line)
    except ValidationError as error:
        # The message never quotes the line, which may hold a shoe's hidden cards.
        first = error.errors(include_input=False)[0]
        what = first["ctx"]["error"] if first["type"] == "value_error" else "no key of Upcard's"
        raise BadArchive(f"{_DAMAGED}: line {number:,} holds {what}") from None


def _is_score(text: str) -> bool:
    """True if Redis would accept `text` as a sorted set's score.

    `float` alone is too lenient: it reads more forms, and turns values that are out of range into 0
    or infinity.
    """
    if len(text) > 100 or not (match := _SCORE.fullmatch(text)):
        return False
    return not match[3] or 0 < abs(float(text)) < math.inf
