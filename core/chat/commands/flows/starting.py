"""Offering a hand to someone who has just been told about their chips."""

from core.chat.dispatch.call import Call
from core.chat.message import Button
from core.chat.views.next_steps import play_button
from core.house.chips.dailies import FreeChipsStatus


async def way_to_play(call: Call, status: FreeChipsStatus) -> Button | None:
    """Return the Play button, or None if the caller cannot bet here now.

    For someone who has a seat in this channel, the button leads back to that table.
    """
    if not status.can_bet_at(call.place):
        return None
    table = await call.house.tables.look_unless_damaged(call.ref)
    is_seated = bool(table and table.has_seated(call.person))
    return play_button(status.config, call.place, call.locale, is_seated=is_seated)
