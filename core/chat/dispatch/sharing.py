"""Posting in the channel what a person was shown in private."""

from dataclasses import replace

from core.chat.dispatch.call import Call
from core.chat.live.posts import key_for, post_once
from core.chat.message import Mention, Message, Note
from core.chat.platform import Undelivered
from core.chat.text.declined import Declined
from core.house.model.refusals import WrongChannel


async def share(call: Call, message: Message) -> None:
    """Post the message in the channel with the sharer's name, without buttons or notifications.

    The message must already be worded in the public locale.
    """
    locale, access = call.public_locale, (await call.config()).access
    if not access.allows(call.place):
        raise WrongChannel(access.channels)
    if call.interaction.can_post is False:
        raise Declined("I can't post in this channel.")
    await call.house.profiles.note_share(call.request)
    by = Note([locale.line("Shared by {person}", person=Mention(call.person))])
    public = replace(message, blocks=[*message.blocks, by], controls=(), locale=locale.code)
    try:
        await post_once(call.platform, call.place, public, key_for(call.interaction.id))
    except Undelivered:
        raise Declined("I could not post that in this channel.") from None
