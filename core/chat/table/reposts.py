"""When a sitting's message gives way to a new one, at the bottom of the channel."""

import math

from core.chat.platform import Interaction, Platform
from core.house.tables.snapshot import Snapshot

REPOST_SECONDS = 60
_POSTS_OF_A_HEAT = 4


def is_buried(table: Snapshot, interaction: Interaction) -> bool:
    """Whether the chat has moved on. The table's own pings do not count."""
    has_moved_on = getattr(interaction, "has_moved_on", None)
    newest = table.posted.last_ping_id or table.posted.message_id
    return bool(table.has_message and has_moved_on and has_moved_on(newest))


def is_old(table: Snapshot, platform: Platform, now: float) -> bool:
    return table.posted.at + getattr(platform, "cheap_edit_seconds", math.inf) <= now


def may_repost(table: Snapshot, now: float) -> bool:
    if heat := table.live_heat:
        hands_since = table.view.round_number - table.posted.round
        if hands_since < heat.hands / _POSTS_OF_A_HEAT:
            return False
    is_between_rounds = not (table.live_round or table.view.is_closed)
    return table.has_message and is_between_rounds and table.posted.at + REPOST_SECONDS <= now
