"""The settings that name a channel or a role, as admins type or pick them."""

from collections.abc import Mapping
from typing import Any

from core.chat.dispatch.call import Call
from core.chat.message import Mention
from core.chat.platform import ChannelClosed, Undelivered
from core.chat.rules.fields import SETTINGS, Knob, MentionKnob
from core.chat.rules.roles import check_not_everyone, read_role
from core.chat.text.declined import Declined
from core.house.model.place import Place


def read_setting(call: Call, knob: Knob, typed: str, shown: Any = None) -> Any:
    """Return the value that was typed for any setting. For a mention, that is the id.

    `shown` is the value that a form's field began with.
    """
    if isinstance(knob, MentionKnob):
        if knob.kind == "role":
            check_not_everyone(typed)
        named = call.interaction.mentions(typed)
        if len(named) == 1 and named[0].kind == knob.kind:
            return named[0].id
    return knob.parse_field(typed, shown, call.locale)


async def check_mentions(call: Call, changes: Mapping[str, Any], typed: Mapping[str, str]) -> None:
    """Raise `Declined` if the changes name a new channel or role that may not be used.

    `typed` has the text from which each change was read.
    """
    for name, value in changes.items():
        if not (value and isinstance(knob := SETTINGS[name], MentionKnob)):
            continue
        if value == getattr((await call.config()).settings, name):
            continue
        if knob.kind == "role":
            await read_role(call, typed[name])
        else:
            await _check_channel(call, value, name)


async def _check_channel(call: Call, channel: str, field: str) -> None:
    """Refuse another server's channel, which a typed id can name."""
    try:
        if await call.platform.has_channel(Place(call.server, channel)):
            return
    except ChannelClosed:
        pass
    except Undelivered:
        raise Declined("I could not look that channel up. Try again.", field=field) from None
    raise Declined(
        "I can't post in {channel}. Choose a text channel of this server that I can see.",
        channel=Mention(channel, "channel"),
        field=field,
    )
