"""The base of a stored value that is read, changed and saved with optimistic locking."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True, slots=True, kw_only=True)
class Revised:
    revision: int = 0
    """How often the value has been saved. With 0, it is not stored yet."""

    @property
    def mark(self) -> str:
        """The mark of the stored document that this value was read from, or "" if there is none."""
        return str(self.revision or "")

    def as_saved(self) -> Self:
        """Return the value as it is stored once it has been saved."""
        return replace(self, revision=self.revision + 1)
