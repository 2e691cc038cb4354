"""A person's practice of decisions. This is a stored format."""

from dataclasses import dataclass

from core.house.model.revised import Revised


@dataclass(frozen=True, slots=True)
class Practice(Revised):
    """A person's practice."""
