"""Saves a setting in `.env`, keeping every other line as it is.

python-dotenv's own `set_key` would not do: it drops the earlier value, rewrites line endings,
keeps wide file permissions, and misses a name in another case, which the settings do read.
"""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import StringIO
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from adapters.durable_files import move_into_place
from bot.env_file import ENV_FILE
from bot.errors import Failure

REPLACED = "# Replaced by upcard setup: "
_BOM = "\ufeff"
_NEWLINE = re.compile(r"\r\n|\n|\r")
_LINE = re.compile(r"[^\r\n]+")


def check_writable() -> None:
    """Raise a `Failure` if `.env` could not be saved, so that no token is typed in vain."""
    with _writable_path() as path:
        tempfile.TemporaryFile(dir=path.parent).close()


def save_setting(name: str, value: str) -> bool:
    """Make `value`, which must need no quotes, the file's only value of `name`.

    Return True if an earlier line became a comment.
    """
    with _writable_path() as path:
        text = path.read_bytes().decode() if path.exists() else ""
        bom = _BOM if text.startswith(_BOM) else ""
        edited = bom + _with_setting(text.removeprefix(bom), name, value)
        _replace(path, edited.encode())
    return edited.count(REPLACED) > text.count(REPLACED)


def make_private() -> None:
    """Let only the owner read `.env`, if there is one."""
    with _writable_path() as path:
        if path.exists():
            path.chmod(0o600)


@contextmanager
def _writable_path() -> Iterator[Path]:
    """Yield the path of `.env` with symlinks resolved. Turn an `OSError` into a `Failure`."""
    path = Path(os.path.realpath(ENV_FILE))  # Path.resolve raises at a loop of symlinks.
    try:
        if os.path.lexists(path) and not path.is_file():
            raise Failure(f"Cannot write {path}: it is not a regular file. Move it aside.")
        yield path
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None


def _with_setting(text: str, name: str, value: str) -> str:
    """Return `.env` text with `name` set to `value`, at the name's first line or at the end."""
    newline = found[0] if (found := _NEWLINE.search(text)) else os.linesep
    if text and not text.endswith(("\n", "\r")):
        text += newline
    bindings = list(parse_stream(StringIO(text)))
    parts = [binding.original.string for binding in bindings]
    places = [at for at, binding in enumerate(bindings) if (binding.key or "").upper() == name]
    if not places:
        return f"{text}{name}={value}{newline}"
    if all(bindings[at].value == value for at in places):
        return text
    for at in places:
        new_line = f"{name}={value}{newline}" if at == places[0] else ""
        parts[at] = _superseded(bindings[at], new_line)
    return "".join(parts)


def _superseded(binding: Binding, new_line: str) -> str:
    """Return the binding's text commented out, then `new_line`. An empty binding is replaced.

    The earlier token is kept as a comment because Discord shows a token only once.
    """
    statement = binding.original.string.lstrip()
    blanks = binding.original.string.removesuffix(statement)
    comment = _LINE.sub(lambda line: REPLACED + line[0], statement)
    if not new_line:
        return blanks + comment
    export = "export " if statement.split()[0] == "export" else ""
    is_empty = not binding.value and "#" not in statement
    return blanks + ("" if is_empty else comment) + export + new_line


def _replace(path: Path, content: bytes) -> None:
    """Replace the file atomically with one of mode 0600."""
    descriptor, name = tempfile.mkstemp(prefix=f"{path.name}.", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        if sys.platform != "win32":
            # After `sudo upcard setup`, the bot's own user must still be able to read the file.
            with suppress(FileNotFoundError, PermissionError):
                earlier = path.stat()
                os.chown(draft, earlier.st_uid, earlier.st_gid)
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)
