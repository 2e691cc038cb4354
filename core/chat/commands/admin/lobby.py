"""Posting the lobby, from which people play without knowing a command."""

from core.chat.commands.flows.cannot_post import explain_failure
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.live.posts import key_for, post_once
from core.chat.message import Mention, Message, Text, Usage
from core.chat.platform import ChannelClosed, Undelivered
from core.chat.text.catalogue import Listed, Phrase
from core.chat.text.declined import Declined
from core.chat.views.front_door import lobby_message
from core.house.model.place import Place

routes = Routes(is_admin=True)

LOBBY = Usage("lobby", admin=True)


@routes.command("lobby", "Post a message to pin, with buttons to play", costly=True)
async def lobby(call: Call) -> None:
    await call.reply(await post_lobby(call, call.place))


async def post_lobby(call: Call, place: Place) -> Message:
    """Post a lobby there, and return what to tell the admin."""
    config = await call.config()
    if not config.access.allows(place):
        channels = [Mention(each, "channel") for each in config.access.channels]
        raise Declined(
            "The lobby belongs where play is allowed. Use {command} in {channels}.",
            command=LOBBY,
            channels=Listed(channels, "or"),
        )
    await call.house.greetings.claim_lobby(call.request)
    message = lobby_message(config.settings, call.public_locale)
    try:
        await _check_may_post(call, place)
        await post_once(call.platform, place, message, key_for("lobby", call.interaction.id))
    except Undelivered as failure:
        raise Declined(_failure_words(call, place, failure)) from None
    lines = [
        Phrase(
            "The lobby is in {channel}. Pin it: its buttons work for good.",
            channel=Mention(place.channel, "channel"),
        )
    ]
    if not (config.settings.solo and config.settings.daily_chips):
        lines.append(
            Phrase(
                "The lobby has no button for a feature that is off. "
                "If you turn solo or the daily on, post a new lobby."
            )
        )
    return Message([Text(call.locale.lines(lines))])


async def _check_may_post(call: Call, place: Place) -> None:
    if place == call.place:
        may_post = call.interaction.can_post is not False
    else:  # The list of channels holds whatever ids were typed, even those of another server.
        may_post = await call.platform.has_channel(place)
    if not may_post:
        raise ChannelClosed


def _failure_words(call: Call, place: Place, failure: Undelivered) -> Phrase:
    if not isinstance(failure, ChannelClosed):
        return Phrase("The lobby may not have been posted. If it is missing, try again.")
    if place != call.place:
        return Phrase(
            "I can't post in {channel}. Use {command} there, and I will say what is needed.",
            channel=Mention(place.channel, "channel"),
            command=LOBBY,
        )
    problem, remedy = explain_failure(call, failure)
    return Phrase("{problem} {reason}", problem=problem, reason=remedy)
