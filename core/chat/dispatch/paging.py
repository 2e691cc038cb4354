"""Long lists, newest first, a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

from core.chat.message import Button
from core.chat.text.amounts import read_number
from core.chat.text.locale import Locale

T = TypeVar("T")

PAGE_SIZE = 10


def page_of(
    items: Sequence[T], page: str, control: str, locale: Locale
) -> tuple[Sequence[T], list[Button]]:
    """A page, counted from 1, and buttons to its neighbours, whose ids end in their numbers."""
    last = max(1, -(-len(items) // PAGE_SIZE))
    number = min(read_number(page) or 1, last)
    neighbours = (number - 1, locale.text("Newer")), (number + 1, locale.text("Older"))
    buttons = [Button(f"{control}:{to}", label) for to, label in neighbours if 1 <= to <= last]
    return items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], buttons
