"""Decides when a table's message is reposted at the bottom of the channel."""

from core.chat.platform import Interaction, Platform
from core.house.tables.snapshot import Played, Snapshot

REPOST_SECONDS = 60
"""The least time between a sitting's post and a repost that nobody asked for."""
_POSTS_OF_A_HEAT = 4


def is_buried(table: Snapshot, interaction: Interaction) -> bool:
    """True if people have written below the table. The table's own pings do not count.

    Discord tells only the last message, so a ping hides earlier chat until someone speaks again.
    """
    newest = table.posted.last_ping_id or table.posted.message_id
    return table.has_message and interaction.has_moved_on(newest)


def is_old(table: Snapshot, platform: Platform, now: float) -> bool:
    """True if the platform limits edits of a message of this age more tightly."""
    return table.posted.at + platform.cheap_edit_seconds <= now


def may_repost(table: Snapshot, now: float, played: Played) -> bool:
    """True if moving the table's message, after that action, would get in nobody's way.

    That holds between rounds, and just after the action itself has dealt the cards.
    """
    if heat := table.live_heat:
        hands_since = table.view.round_number - table.posted.round
        if hands_since < heat.hands / _POSTS_OF_A_HEAT:
            return False
    is_just_dealt = played.has_dealt and table.version == played.table.version
    is_at_rest = (is_just_dealt or not table.live_round) and not table.view.is_closed
    return table.has_message and is_at_rest and table.posted.at + REPOST_SECONDS <= now
