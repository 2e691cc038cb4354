"""What a server's overview counts: rounds, and chips by their source. This is a stored format.

Counts are kept for each quarter of an hour, since every time zone's midnight falls on one. So a
commit needs no calendar, and a reader can still add the counts up by the server's own days.
"""

from typing import Literal

from core.house.model.calendar import DAY_SECONDS
from core.house.model.ledger import Movement

WINDOW_DAYS = 30
"""How many of the server's days the overview covers, today included."""
KEEP_DAYS = WINDOW_DAYS + 1
"""How long counts are kept. The clocks may go back, which makes the window longer."""
ROUNDS = "rounds"
"""The name under which finished rounds are counted, beside the sources."""
_QUARTER_SECONDS = 900

Source = Literal[
    "starting",
    "dailies",
    "bailouts",
    "prizes",
    "admins",
    "imports",
    "resets",
    "erasures",
    "tables",
    "shop",
    "other",
]
"""A way in which chips come into play, or leave it."""

SOURCES: dict[str, Source] = {
    "starting chips": "starting",
    "daily": "dailies",
    "bailout": "bailouts",
    "buy-in pooled": "prizes",
    "tournament prize": "prizes",
    "season prize": "prizes",
    "admin grant": "admins",
    "admin take": "admins",
    "admin set": "admins",
    "admin import": "imports",
    "reset": "resets",
    "forgotten": "erasures",
    "purchase": "shop",
    "purchase undone": "shop",
}
"""The source for each reason of a movement to or from the house, apart from settlements."""


def source_of(movement: Movement) -> Source:
    """Return a movement's source. The two halves of a gift are "other", and cancel out there."""
    return "tables" if movement.is_settlement else SOURCES.get(movement.reason, "other")


def utc_day(time: float) -> int:
    return int(time // DAY_SECONDS)


def counter_name(what: str, time: float) -> str:
    """Return the name of the counter for a source or for `ROUNDS`, within that time's UTC day."""
    return f"{int(time % DAY_SECONDS // _QUARTER_SECONDS)}:{what}"


def read_counter_name(name: str, day: int) -> tuple[str, int]:
    """Return what a counter of that UTC day counts, and the time at which its quarter began."""
    quarter, _, what = name.partition(":")
    return what, day * DAY_SECONDS + int(quarter) * _QUARTER_SECONDS
