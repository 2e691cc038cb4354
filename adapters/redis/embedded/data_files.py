"""The embedded server's append-only files: detecting data loss, repairing, moving aside.

The server loads whatever it finds, so a file that was cut short would pass for a smaller store.
Upcard therefore records the files' sizes, and compares them before each start.

From Redis 7 on, a manifest lists one base file and the increments that follow it. A rewrite
replaces them all with a base of a higher number. Redis 6.2 has one file, and no manifest.
"""

import logging
import mmap
import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from adapters.durable_files import sync, write_whole
from adapters.redis.errors import DamagedIndex, DamagedStore
from core.house.model.calendar import DAY_SECONDS

log = logging.getLogger(__name__)

DAMAGED_DAYS = 30
"""How many days damaged files are kept in the `damaged` folder."""

_MANIFEST_LINE = re.compile(r"^file (\S+) seq (\d+) type ([bi])", re.MULTILINE)
_FILE_NAME = re.compile(r"appendonly\.aof(?:\.(\d+)\.(base|incr)\.\w+)?")
_CHECKER_LINE = re.compile(r"AOF analyzed: (?:filename=(\S+), )?size=(\d+), ok_up_to=(\d+)")
_END_OF_COMMIT = b"\r\nEXEC\r\n"


class Sizes(BaseModel):
    """The sizes of the append-only files at one moment, and what is needed to detect a rewrite."""

    by_name: dict[str, int]
    base_number: int = 0
    """The sequence number of the base file, which each rewrite increases."""
    inode: int | None = None
    """The inode of Redis 6.2's single file. A new inode is its only sign of a rewrite."""

    def is_rewrite_of(self, earlier: "Sizes") -> bool:
        if self.inode and earlier.inode:
            return self.inode != earlier.inode
        return self.base_number > earlier.base_number


class _Damage(NamedTuple):
    """The place where an append-only file stops being readable."""

    path: Path
    sound_bytes: int
    """The file's length up to the end of the last complete commit before the damage."""


class DataFiles:
    """The append-only files in one data folder, and Upcard's record of their sizes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parts = folder / "appendonlydir"
        self._manifest = self._parts / "appendonly.aof.manifest"
        self._single = folder / "appendonly.aof"
        self._record = folder / "sizes.json"
        self._damaged = folder / "damaged"

    @property
    def needs_redis_7(self) -> bool:
        """True if Redis 6.2 would overlook the files, and start empty."""
        return self._parts.exists()

    def check(self, written_bytes: int = 0) -> Sizes:
        """Return the files' sizes. Raise `DamagedStore` if they hold less than was recorded.

        `written_bytes` is the total size that a running server reports, which is also a minimum.
        """
        sizes = self.measure()
        for name, size in self._least_sizes(sizes).items():
            if name not in sizes.by_name:
                if (self._parts / name).exists():
                    raise self.damage(f"the manifest no longer lists {name}", DamagedIndex)
                raise self.damage(f"{name} is missing")
            if sizes.by_name[name] < size:
                raise self.damage(f"{name} had {size:,} bytes, and now has {sizes.by_name[name]:,}")
        if (total := sum(sizes.by_name.values())) < written_bytes:
            raise self.damage(f"they have {total:,} bytes, of {written_bytes:,} that were written")
        return sizes

    def record(self, sizes: Sizes) -> None:
        """Save `sizes` as the minimum that later checks expect.

        Pass only sizes that the server has synced, or a power cut would look like data loss.
        """
        text = sizes.model_dump_json().encode()
        if not (self._record.exists() and self._record.read_bytes() == text):
            write_whole(self._record, text)

    def record_stop(self) -> None:
        """Record the files' sizes after a clean shutdown, leaving out the inode.

        A stopped server rewrites nothing, so a new inode then means a copy, which must not be
        shorter.
        """
        self.record(self.check().model_copy(update={"inode": None}))

    def damage(self, finding: str, kind: type[DamagedStore] = DamagedStore) -> DamagedStore:
        """Return, without raising it, an error that reports `finding` about these files."""
        return kind(f"The store's files in {self._folder} are damaged: {finding}.")

    def repair_tail(self, checker: Path) -> bool:
        """Truncate an incomplete last commit that a crash left. Return False if none is found.

        Raise `DamagedStore` if the damage is anywhere else. `checker` is the check-aof program.
        """
        if (damage := self._first_damage(checker)) is None:
            return False
        path, sound_bytes = damage
        size = path.stat().st_size
        if not self._is_tail(damage):
            raise self.damage(f"{path.name} can be read up to byte {sound_bytes:,} of {size:,}")
        copy = self._copy(self._new_aside_folder(), path)
        _truncate(damage)
        log.warning(
            "Repaired the end of the store's log, which a crash had left unfinished",
            extra={"dropped_bytes": size - sound_bytes, "damaged_file": str(copy)},
        )
        return True

    def copy_aside(self) -> Path:
        """Copy the append-only files to a new folder in `damaged`, and return that folder."""
        aside = self._new_aside_folder()
        for path in [*self._parts.glob("appendonly.*"), *self._folder.glob(self._single.name)]:
            self._copy(aside, path)
        return aside

    def move_aside(self) -> Path:
        """Move the files to a new folder in `damaged`, and return it. The server starts empty.

        The record of sizes moves last, so that an interrupted move is still detected as data loss.
        """
        aside = self._new_aside_folder()
        for path in (self._parts, self._single, self._record):
            with suppress(FileNotFoundError):
                path.rename(aside / path.name)
        return aside

    def salvage(self, checker: Path) -> Path:
        """Discard everything from the first damage on. Return the folder with the originals."""
        aside = self.copy_aside()
        self._rebuild_manifest()
        if damage := self._first_damage(checker):
            names = list(self.measure().by_name)
            for later in names[names.index(damage.path.name) + 1 :]:
                (self._parts / later).unlink()
            _truncate(damage)
            self._rebuild_manifest()
        self._record.unlink(missing_ok=True)
        return aside

    def delete_unfinished_rewrites(self) -> None:
        """Delete the temporary files of interrupted rewrites. The server must not be running.

        Each file is a copy of the store, in which a person's erased data would survive.
        """
        for path in self._folder.glob("temp-rewriteaof-*.aof"):
            path.unlink()

    def delete_old_damaged(self) -> None:
        for aside in self._damaged.glob("*Z-*"):
            if aside.stat().st_mtime < time.time() - DAMAGED_DAYS * DAY_SECONDS:
                shutil.rmtree(aside)

    def measure(self) -> Sizes:
        """Return the files' sizes. Raise `DamagedStore` if a file or the manifest is missing."""
        text = self._manifest.read_text(errors="replace") if self._manifest.exists() else ""
        listed = _MANIFEST_LINE.findall(text)
        if not listed and self._single.exists():
            found = self._single.stat()
            # Redis 7 takes the file over as its first base.
            by_name = {self._single.name: found.st_size}
            return Sizes(by_name=by_name, base_number=1, inode=found.st_ino)
        if not listed and any(path.stat().st_size for path in self._files_on_disk()):
            raise self.damage(f"{self._manifest.name} is missing, or lists no file", DamagedIndex)
        sizes = Sizes(by_name={})
        for name, number, kind in listed:
            if not (self._parts / name).is_file():
                raise self.damage(f"{name} is missing")
            sizes.by_name[name] = (self._parts / name).stat().st_size
            if kind == "b":
                sizes.base_number = int(number)
        return sizes

    def _least_sizes(self, present: Sizes) -> dict[str, int]:
        """Return each file's recorded size, or nothing if a rewrite has replaced the files."""
        try:
            recorded = Sizes.model_validate_json(self._record.read_bytes())
        except FileNotFoundError:
            return {}
        except ValidationError:
            raise self.damage(f"{self._record.name} cannot be read", DamagedIndex) from None
        return {} if present.is_rewrite_of(recorded) else recorded.by_name

    def _files_on_disk(self) -> list[Path]:
        return [path for path in self._parts.glob("*") if _FILE_NAME.fullmatch(path.name)]

    def _first_damage(self, checker: Path) -> _Damage | None:
        has_manifest = self._manifest.exists()
        checked = subprocess.run(
            [checker, self._manifest if has_manifest else self._single],
            env={},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        for name, size, sound_bytes in _CHECKER_LINE.findall(checked.stdout):
            if int(sound_bytes) < int(size):
                return _Damage(
                    self._parts / name if has_manifest else self._single, int(sound_bytes)
                )
        return None

    def _is_tail(self, damage: _Damage) -> bool:
        """True if the damage is in the last file, past its recorded size and its last commit."""
        sizes, name = self.measure(), damage.path.name
        known_bytes = self._least_sizes(sizes).get(name, 0)
        is_base = damage.path.parent == self._parts and ".incr." not in name
        if is_base or name != list(sizes.by_name)[-1] or damage.sound_bytes < known_bytes:
            return False
        with damage.path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as contents:
            return contents.find(_END_OF_COMMIT, damage.sound_bytes) < 0

    def _rebuild_manifest(self) -> None:
        """Write a manifest that lists the newest base file on the disk, and every increment."""
        bases, increments = list[tuple[int, str]](), list[tuple[int, str]]()
        for path in self._files_on_disk():
            number, kind = _FILE_NAME.findall(path.name)[0]
            (increments if kind == "incr" else bases).append((int(number or 1), path.name))
        lines = [f"file {name} seq {number} type b\n" for number, name in sorted(bases)[-1:]]
        lines += [f"file {name} seq {number} type i\n" for number, name in sorted(increments)]
        if lines:
            self._manifest.write_text("".join(lines))
            sync(self._manifest)
        else:
            self._manifest.unlink(missing_ok=True)

    def _new_aside_folder(self) -> Path:
        self._damaged.mkdir(mode=0o700, exist_ok=True)
        now = f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}-"
        return Path(tempfile.mkdtemp(prefix=now, dir=self._damaged))

    def _copy(self, aside: Path, path: Path) -> Path:
        copy = aside / path.relative_to(self._folder)
        try:
            copy.parent.mkdir(exist_ok=True)
            shutil.copy2(path, copy)
            sync(copy)
        except OSError:
            shutil.rmtree(aside)  # Half a copy is of no use, and may be what fills the disk.
            raise
        return copy


def _truncate(damage: _Damage) -> None:
    os.truncate(damage.path, damage.sound_bytes)
    sync(damage.path)
