"""The store's record of a live message and its pings. This is a stored format.

A live message is a public message that the bot keeps in sync with something in the store: a table,
a tournament or a queued post.
"""

from typing import NamedTuple

REFRESH_SECONDS = 4
"""How soon a timer asks for a render if no process has shown a change, as after a crash."""
LANDING_SECONDS = 15
"""How long a request that the platform never answered may still take to reach the channel."""
ONLY_VERSION = 1
"""The version of a live message that never changes."""


class Posted(NamedTuple):
    """Which messages the bot has in a channel for one table, tournament or queued post."""

    round: int = 0
    """The edition of the message when it was posted. For a table, that is the round's number."""
    message_id: str = ""
    ping_for: str = ""
    """The occasions (named reasons for a ping) that have been claimed, separated by spaces."""
    ping_id: str = ""
    """The message id of the ping for each occasion in `ping_for`, in the same order."""
    at: float = 0
    """When the message was posted."""
    last_ping_id: str = ""
    """The id of the newest ping below the message. That ping may have been deleted since."""
    claims: int = 0
    """Counts the changes of pings, so that a compare-and-swap on an old record always fails."""
    is_summary: bool = False
    """True if the message sums up a finished sitting, and so stays when the next is posted."""
    pinged_at: float = 0
    """When the pings that have `must_arrive` were last claimed for sending."""
    ping_tries: int = 0
    """How many times the pings that have `must_arrive` have been claimed for sending."""
    ping_edition: int = 0
    """The edition of the pings' words that the channel shows."""
