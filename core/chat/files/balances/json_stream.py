"""Reads JSON one bounded value at a time.

Parsed whole, a file takes many times its size in memory, and holds the interpreter's lock all the
while. So the caller steps through the outer arrays and objects, and `json` parses what they hold.
A general streaming parser would not do, since a single value must be bounded too.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, TextIO

from core.chat.files.balances.rows import MAX_ROW_CHARACTERS
from core.chat.text.catalogue import Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

_CHUNK_CHARACTERS = 4 * MAX_ROW_CHARACTERS
_SPACE = re.compile(r"[ \t\r\n]+")
_FIRST_KEY = re.compile(r'\{[ \t\r\n]{0,200}"([^"]{0,200})"')


class NestedTooDeeply(Declined):
    def __init__(self) -> None:
        super().__init__(Phrase("That JSON is nested too deeply, or has an endless number."))


class JsonStream:
    """A cursor that reads a JSON file piece by piece. Malformed JSON raises `Declined`."""

    def __init__(self, file: TextIO) -> None:
        file.seek(0)
        self._file = file
        self._buffer = ""
        self._position = 0
        self._lines_before_buffer = 0
        self._refill_at: float = 0
        # A float would round a long id.
        self._decoder = json.JSONDecoder(
            object_pairs_hook=_unique_keys,
            parse_int=Decimal,
            parse_float=Decimal,
            parse_constant=str,
        )
        self.characters_parsed = 0

    def peek(self) -> str:
        """Skip white space and return the next character without consuming it, or "" at the end."""
        while True:
            if self._position >= self._refill_at:
                self._refill()
            character = self._buffer[self._position : self._position + 1]
            if not (character.isspace() and (space := _SPACE.match(self._buffer, self._position))):
                return character
            self._position = space.end()

    def peek_first_key(self) -> str:
        """Return the next object's first key, unparsed and unconsumed, or "" if there is none."""
        self.peek()
        found = _FIRST_KEY.match(self._buffer, self._position)
        return found[1] if found else ""

    def value(self) -> Any:
        """Parse and return the next value. Raise `Declined` if it exceeds `MAX_ROW_CHARACTERS`."""
        self.peek()
        start = self._position
        try:
            value, end = self._decoder.raw_decode(self._buffer, start)
        except json.JSONDecodeError as error:
            # A value that runs past the buffer's end looks malformed too.
            is_open_string = self._buffer.rfind('"') == error.pos
            self._check_length((len(self._buffer) if is_open_string else error.pos) - start)
            raise self._malformed(error.pos) from None
        except (RecursionError, InvalidOperation):
            raise NestedTooDeeply from None
        self._check_length(end - start)
        self.characters_parsed += end - start
        self._position = end
        return value

    def items(self) -> Iterator[None]:
        """Yield once before each item of the next array. The caller must read the item."""
        return self._parts("[", "]")

    def keys(self) -> Iterator[str]:
        """Yield each key of the next object. The caller must read the key's value."""
        for _ in self._parts("{", "}"):
            if self.peek() != '"':
                raise self._malformed(self._position)
            key = self.value()
            self._expect(":")
            yield key

    def check_end(self) -> None:
        self._expect("")

    def _parts(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._position += 1
                yield
        self._expect(closing)

    def _expect(self, character: str) -> None:
        if self.peek() != character:
            raise self._malformed(self._position)
        self._position += 1

    def _refill(self) -> None:
        """Read another chunk, so that the buffer holds more than the longest allowed value."""
        self._lines_before_buffer += self._buffer.count("\n", 0, self._position)
        chunk = self._file.read(_CHUNK_CHARACTERS)
        self._buffer, self._position = self._buffer[self._position :] + chunk, 0
        is_last = len(chunk) < _CHUNK_CHARACTERS
        self._refill_at = float("inf") if is_last else len(self._buffer) - 2 * MAX_ROW_CHARACTERS

    def _check_length(self, characters: int) -> None:
        if characters > MAX_ROW_CHARACTERS:
            raise Declined(
                Several(
                    "In that JSON, the row or value on line {line} has more than {n} characters.",
                    MAX_ROW_CHARACTERS,
                    line=self._line_at(self._position),
                )
            )

    def _malformed(self, position: int) -> Declined:
        rest = self._buffer[position:].strip()
        if not rest:
            return Declined("That JSON ends too early. Was it copied or downloaded whole?")
        return Declined(
            "That is not JSON. It goes wrong on line {line}, at {typed}.",
            line=self._line_at(position),
            typed=quoted(rest),
        )

    def _line_at(self, position: int) -> str:
        return str(self._lines_before_buffer + self._buffer.count("\n", 0, position) + 1)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise Declined("That JSON has the key {key} twice in one object.", key=quoted(key))
    return members
