"""The store's record of a live message and its pings. This is a stored format.

A live message is a public message that the bot keeps the same as something in the store: a table,
a tournament or an announcement.
"""

from typing import NamedTuple

REFRESH_SECONDS = 4
"""If no process has shown a change within this time, as after a crash, a timer asks again."""
LANDING_SECONDS = 15
"""For this long, a request that the platform never answered may still reach the channel."""
ONLY_VERSION = 1
"""The version of a live message that never changes."""


class Posted(NamedTuple):
    """Which messages the bot has in a channel for one table, tournament or announcement."""

    round: int = 0
    """The edition of the message when it was posted. For a table, that is the round's number."""
    message_id: str = ""
    ping_for: str = ""
    """The occasions for which a ping has been claimed, with spaces between them."""
    ping_id: str = ""
    """The id of the ping for each of those occasions, in the same order."""
    at: float = 0
    """When the message was posted."""
    last_ping_id: str = ""
    """The newest ping below the message. That ping may have been deleted since."""
    claims: int = 0
    """Counts the changes of pings, so that a compare-and-swap on an old record always fails."""
    is_summary: bool = False
    """True if the message sums up a finished sitting, and so stays when the next is posted."""
    pinged_at: float = 0
    """When pings that must arrive were last claimed."""
    ping_tries: int = 0
    """How many times those pings have been claimed."""
