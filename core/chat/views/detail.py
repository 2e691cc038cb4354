"""How much a table's message says, and how it gets shorter on a platform that lacks the room."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial

from core.chat.message import Message


class Detail(IntEnum):
    """The least needed part that a message still has. No level leaves out a hand or a result."""

    HANDS = 0
    SIDE_BETS = 1
    """How each side bet was settled, the reason for a bonus or a big win, and early bets."""
    SMALL_PRINT = 2
    NOTICES = 3
    """Which rules have changed, and how many people are waiting."""


def shortener(write: Callable[[Detail], Message], detail: Detail) -> Callable[[], Message] | None:
    """Return the `Message.shorten` for a message that `write` wrote with that detail."""
    return partial(write, Detail(detail - 1)) if detail else None
