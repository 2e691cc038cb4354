"""What people are told when the table does not reach the channel."""

from collections.abc import Mapping
from dataclasses import replace

from core.chat.dispatch.call import Call
from core.chat.message import Text
from core.chat.platform import Barrier, ChannelClosed, Throttled, Undelivered
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.views.table import result_message, table_message

_REMEDIES: Mapping[Barrier, Phrase] = {
    Barrier.DIRECT_MESSAGE: Phrase("I can't join a direct message, so play in a channel."),
    Barrier.RESTRICTED_CHANNEL: Phrase(
        "Only some may post here. Ask one of its managers to allow me, or play in another channel."
    ),
    Barrier.ARCHIVED_CHANNEL: Phrase("It is archived, so play in another."),
    Barrier.LOCKED_THREAD: Phrase("Ask a moderator to unlock this thread, or play somewhere else."),
    Barrier.PRIVATE_THREAD: Phrase("If this thread is private, mention me in it: that adds me."),
    Barrier.POLICY: Phrase(
        "Inviting me will not help. Ask an owner or admin here whether they allow this app."
    ),
}


class CannotShow(Declined):
    """Refuses a request because its message cannot be posted, and says what would help."""

    def __init__(self, call: Call, failure: Undelivered) -> None:
        problem, remedy = explain_failure(call, failure)
        super().__init__(
            Phrase("{problem} No chips were taken. {remedy}", problem=problem, remedy=remedy)
        )


def check_may_post(call: Call) -> None:
    if call.interaction.can_post is False:
        raise CannotShow(call, ChannelClosed())


async def check_shown(call: Call) -> None:
    """Wait for the table's render. Raise `CannotShow` if it did not reach the channel."""
    if failure := await call.failure_to_show():
        raise CannotShow(call, failure)


async def show_privately(call: Call, failure: Undelivered) -> None:
    """Replies with a private copy of the table, and says why the channel did not get it."""
    if (table := await call.table()) is None:
        return
    problem, remedy = explain_failure(call, failure)
    if table.view.is_closed:
        then = Phrase(
            "So the table is closed: dealt hands stood, and other bets went back. {remedy}",
            remedy=remedy,
        )
    elif isinstance(failure, ChannelClosed) and call.live.tables.has_failed(call.ref.timer):
        then = Phrase(
            "The clock is stopped. If this lasts a minute, the table closes and dealt hands "
            "stand. {remedy}",
            remedy=remedy,
        )
    elif isinstance(failure, ChannelClosed):  # Only the repost was refused.
        then = remedy
    elif table.view.deadline:
        then = Phrase("Here is your own copy. The clock is stopped until the channel has it too.")
    else:
        then = Phrase("Here is your own copy.")
    copy = (result_message if table.view.is_closed else table_message)(table, call.locale)
    news = Text([call.locale.line([problem, " ", then])])
    await call.reply(replace(copy, blocks=[news, *copy.blocks], shorten=None))


def explain_failure(call: Call, failure: Undelivered) -> tuple[Phrase, Phrase]:
    """Return what kept a message from this channel, and what would help."""
    if isinstance(failure, ChannelClosed):
        step = call.locale.translate(call.platform.how_to_admit)
        admit = Phrase("To play here, {step}.", step=step)
        return Phrase("I can't post in this channel."), _REMEDIES.get(failure.barrier, admit)
    platform = call.platform.name.capitalize()
    if isinstance(failure, Throttled):
        problem = Phrase("{platform} has told me to stop posting for a while.", platform=platform)
        return problem, Phrase("Try again later.")
    problem = Phrase("{platform} did not take the table's message.", platform=platform)
    return problem, Phrase("Try again in a minute.")
