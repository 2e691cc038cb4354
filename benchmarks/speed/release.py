"""The source of the last release, to measure beside today's."""

import subprocess
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "072c0bd"
TODAY = Path(__file__).parents[2]


@contextmanager
def released_source():
    """Yield a folder for `PYTHONPATH` that holds the release. It runs on today's libraries."""
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "release.tar")
        subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=TODAY, check=True)
        with tarfile.open(archive) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)
