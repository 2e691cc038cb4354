"""Reports a full or unwritable disk clearly, which the embedded server's own errors do not."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from adapters.redis.embedded.server_log import ServerLog
from adapters.redis.errors import StoreUnusable

PROBE_BYTES = 2**20
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_disk(folder: Path) -> None:
    """Write and sync a test file in `folder`. Raise `StoreUnusable` if that fails.

    The server would start on a full disk, and die only at its first write.
    """
    with disk_errors_explained(folder), tempfile.TemporaryFile(dir=folder) as file:
        file.write(os.urandom(PROBE_BYTES))  # Zeros take no room on a disk that compresses.
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def disk_errors_explained(folder: Path) -> Iterator[None]:
    """Turn an `OSError` in the block into a `StoreUnusable` with advice about `folder`."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise StoreUnusable(
                f"The disk that holds {folder} is full: {error.strerror}."
                f"{ServerLog(folder).quote()}\nFree some space there. The stored chips are safe."
            ) from error
        raise StoreUnusable(
            f"Cannot keep Upcard's data in {folder}: {error}\n"
            "Set UPCARD_DATA_DIR to a folder that you can write to."
        ) from error
