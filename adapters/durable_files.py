"""Flushing files to the disk, so that a power cut cannot undo a step that a later one relies on."""

import os
import sys
from pathlib import Path


def sync(path: Path) -> None:
    """Flush a file's contents, or a folder's list of names."""
    if sys.platform == "win32" and path.is_dir():  # Windows cannot open a folder.
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def move_into_place(draft: Path, path: Path) -> None:
    """Rename `draft` over `path` atomically, and flush the change to the disk.

    After a crash, `path` holds either all of its former contents or all of the draft's.
    """
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def write_whole(path: Path, contents: bytes) -> None:
    """Replace a small file atomically, by writing a draft beside it and renaming the draft.

    The draft's name is fixed, so only one process may write to `path` at a time.
    """
    draft = path.with_suffix(".draft")
    draft.write_bytes(contents)
    move_into_place(draft, path)
