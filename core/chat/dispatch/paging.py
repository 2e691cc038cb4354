"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

from core.chat.message import Button
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase, Term
from core.chat.text.locale import Locale

T = TypeVar("T")

PAGE_SIZE = 10

Labels = tuple[Phrase, Phrase]
"""The labels of the buttons to the previous page and to the next page."""
NEWEST_FIRST: Labels = Phrase("Newer"), Phrase("Older")
PREVIOUS_NEXT: Labels = Term("page", "Previous"), Term("page", "Next")


def page_of(
    items: Sequence[T], page: str, control: str, locale: Locale, labels: Labels = NEWEST_FIRST
) -> tuple[Sequence[T], list[Button]]:
    """Return one page of the items, counted from 1, and buttons to the pages on either side.

    A button's id is `control` and then the number of the page that it leads to.
    """
    last = max(1, -(-len(items) // PAGE_SIZE))
    number = min(read_number(page) or 1, last)
    buttons = [
        Button(f"{control}:{to}", locale.text(label))
        for to, label in zip((number - 1, number + 1), labels, strict=True)
        if 1 <= to <= last
    ]
    return items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], buttons
