"""Validates `.env` in the current folder before python-dotenv reads it."""

import re
from collections import Counter
from io import StringIO
from pathlib import Path

from dotenv.parser import parse_stream

from bot.errors import Failure

ENV_FILE = Path(".env")
ENV_ENCODING = "utf-8-sig"
MAX_LETTERS = 64 * 1024
"""The most characters in `.env`, and in any value once its `${NAME}` references are expanded."""

# python-dotenv's running time is quadratic in each of these three.
_LONGEST_GAP = 200
_MOST_REFERENCES = 50
_MOST_NAMES = 1000
_GAP = re.compile(r"\s+")
_REFERENCE = re.compile(r"\$\{([^}:$]*)")


def check_env_file() -> None:
    """Raise a `Failure` if `.env` is malformed, or too large to parse quickly.

    python-dotenv would skip a bad line, and a skipped REDIS_URL would select the wrong store.
    """
    if not ENV_FILE.is_file():
        return
    with ENV_FILE.open(encoding=ENV_ENCODING) as file:
        text = file.read(MAX_LETTERS + 1)
    if len(text) > MAX_LETTERS:
        raise Failure(f".env is over {MAX_LETTERS // 1024} KB, too large for settings.")
    for number, line in enumerate(text.split("\n"), start=1):
        if "\0" in line:
            raise Failure(
                f"Line {number} of .env is not UTF-8 text, as happens when PowerShell's >> adds "
                "a line. Type it again in an editor, and save the file as UTF-8."
            )
        if any(len(gap) > _LONGEST_GAP for gap in _GAP.findall(line.strip())):
            raise Failure(f"Line {number} of .env has over {_LONGEST_GAP} spaces in a row.")
    lengths: Counter[str] = Counter()
    bindings = list(parse_stream(StringIO(text)))
    if sum(bool(binding.key) for binding in bindings) > _MOST_NAMES:
        raise Failure(f".env sets over {_MOST_NAMES:,} names, too many for settings.")
    for name, value, (original, first), is_bad in bindings:
        number = first + original[: -len(original.lstrip())].count("\n")
        if is_bad:
            raise Failure(
                f"Line {number} of .env is not of the form NAME=value, or has an open quote."
            )
        if name and value:
            references = _REFERENCE.findall(value)
            lengths[name] = len(value) + sum(lengths[each] for each in references)
            if lengths[name] > MAX_LETTERS or len(references) > _MOST_REFERENCES:
                raise Failure(f"Line {number} of .env takes in too much by ${{NAME}}.")
