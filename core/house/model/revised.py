"""The base of a stored value that is read, changed and saved with optimistic locking."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Revised:
    revision: int = 0
    """How often the value has been saved. With 0, it is not stored yet."""
