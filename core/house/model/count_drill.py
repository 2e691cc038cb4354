"""A person's practice of the Hi-Lo count. This is a stored format."""

from dataclasses import dataclass

from core.house.model.revised import Revised


@dataclass(frozen=True, slots=True)
class CountDrill(Revised):
    """A person's shoe."""
