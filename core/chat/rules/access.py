"""Where play is allowed and who may manage, as admins type, pick and read those lists."""

from typing import Literal

from core.chat.dispatch.call import Call
from core.chat.form import MentionField
from core.chat.message import Bold, Mention
from core.chat.rules import fields
from core.chat.text.catalogue import Fact, Listed, Phrase, Several, Term
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.text.locale import Locale
from core.chat.text.typed_text import unaccented
from core.house.model.config import Access, Config

_ALL_CHANNELS, _NO_MANAGERS = Term("channels", "all"), Term("managers", "none")
_LONGEST_LIST = 25
Kind = Literal["person", "role", "channel"]


def channels_words(access: Access, locale: Locale, everywhere: Phrase = _ALL_CHANNELS) -> Fact:
    channels = [Mention(channel, "channel") for channel in access.channels]
    return Listed(channels or [Bold(locale.text(everywhere))])


def managers_words(access: Access, locale: Locale) -> Fact:
    managers = [*map(Mention, access.managers), *(Mention(r, "role") for r in access.manager_roles)]
    return Listed(managers or [Bold(locale.text(_NO_MANAGERS))])


async def open_channels_form(call: Call, control: str) -> None:
    """Show the form of the channels. The handler of `control` calls `save_channels_form`."""
    chosen, locale = (await call.config()).access.channels, call.locale
    hint = locale.text("Choose none to allow play everywhere")
    field = MentionField("channels", locale.text("Where play is allowed"), hint, "channel", chosen)
    await call.open(f"{control}:{fields.stamp({'channels': chosen})}", Phrase("Channels"), [field])


async def save_channels_form(call: Call, shown: str) -> Config:
    changes = fields.changed(read_channels(call, call.values.get("channels", "")), shown)
    _, config = await call.house.config.change_access(call.request, changes)
    return config


def read_channels(call: Call, typed: str) -> dict[str, list[str]]:
    (channels,) = read_mentions(call, typed, "channel")
    return {"channels": channels}


def read_mentions(call: Call, typed: str, *kinds: Kind) -> list[list[str]]:
    """Return the ids that the text mentions, as one list for each of the `kinds`."""
    empty = ["", "none", call.locale.text(_NO_MANAGERS)]
    if kinds == ("channel",):
        empty += ["all", "any", call.locale.text(_ALL_CHANNELS)]
    if unaccented(typed) in map(unaccented, empty):
        return [[] for _ in kinds]
    named = call.interaction.mentions(typed)
    if not 0 < len(named) <= _LONGEST_LIST or any(each.kind not in kinds for each in named):
        phrase = (
            Several("Cannot use {typed}. Name up to {n} channels with #, or all.", _LONGEST_LIST)
            if "channel" in kinds
            else Several(
                "Cannot use {typed}. Name up to {n} people with @, or none.", _LONGEST_LIST
            )
        )
        raise Declined(phrase.given(typed=quoted(typed)))
    return [sorted({each.id for each in named if each.kind == kind}) for kind in kinds]
