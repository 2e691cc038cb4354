"""Reads and saves local files, in place of a chat platform's uploads and downloads."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from core.chat.message import Attachment
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

_QUOTED_LETTERS = 200


def read_start(path: Path, limit_bytes: int) -> bytes:
    """Return a file's first `limit_bytes`. Raise `Declined` if the file cannot be read."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises for an unknown user)
    try:
        if path.is_file():  # Opening a pipe or a device could wait for ever.
            with path.open("rb") as file:
                return file.read(limit_bytes)
        if path.exists():
            problem = Phrase("Cannot read {file}. It is not a file.")
        else:
            problem = Phrase("Cannot read {file}. There is no such file.")
    except OSError as error:
        problem = Phrase("Cannot read {file}. {error}.", error=str(error.strerror))
    raise Declined(problem.given(file=quoted(str(path), _QUOTED_LETTERS)))


def save(attachment: Attachment) -> Phrase:
    """Save an attachment in the current folder, numbering its name if that name is taken.

    Return a phrase that tells the player where the file is, or why it could not be saved.
    """
    name, numbers = Path(attachment.name), count(2)
    try:
        path = Path.cwd() / name.name
        while True:
            with suppress(FileExistsError), path.open("xb") as file:
                file.write(attachment.content)
                return Phrase("Saved {file}", file=str(path))
            path = path.with_stem(f"{name.stem}-{next(numbers)}")
    except OSError as error:
        return Phrase(
            "Cannot save {file} in the current folder: {error}.",
            file=str(name),
            error=str(error.strerror),
        )
