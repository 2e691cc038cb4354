"""What people are told when the table does not reach the channel."""

from collections.abc import Mapping
from dataclasses import replace

from core.chat.dispatch.call import Call
from core.chat.message import Text
from core.chat.platform import Barrier, ChannelClosed, Throttled, Undelivered
from core.chat.table.message import table_message
from core.chat.text.phrases import Declined

_REMEDIES: Mapping[Barrier, str] = {
    Barrier.DIRECT_MESSAGE: "I can't join a direct message, so play in a channel.",
    Barrier.RESTRICTED_CHANNEL: (
        "Only some may post here. Ask one of its managers to allow me, or play in another channel."
    ),
    Barrier.ARCHIVED_CHANNEL: "It is archived, so play in another.",
    Barrier.LOCKED_THREAD: "Ask a moderator to unlock this thread, or play somewhere else.",
    Barrier.PRIVATE_THREAD: "If this thread is private, mention me in it: that adds me.",
    Barrier.POLICY: (
        "Inviting me will not help. Ask an owner or admin here whether they allow this app."
    ),
}


class CannotShow(Declined):
    def __init__(self, call: Call, failure: Undelivered) -> None:
        problem, remedy = _explain(call, failure)
        super().__init__(f"{problem} No chips were taken. {remedy}")


def check_may_post(call: Call) -> None:
    if call.interaction.can_post is False:
        raise CannotShow(call, ChannelClosed())


async def check_shown(call: Call) -> None:
    if failure := await call.failure_to_draw():
        raise CannotShow(call, failure)


async def show_privately(call: Call, failure: Undelivered) -> None:
    if (table := await call.table()) is None:
        return
    problem, remedy = _explain(call, failure)
    if table.view.is_closed:
        then = f"So the table is closed: dealt hands stood, and other bets went back. {remedy}"
    elif isinstance(failure, ChannelClosed):
        then = remedy
    else:
        waits = " The clock is stopped until the channel has it too." if table.view.deadline else ""
        then = f"Here is your own copy.{waits}"
    copy = table_message(table, is_past=table.view.is_closed)
    await call.reply(replace(copy, blocks=[Text([[f"{problem} {then}"]]), *copy.blocks]))


def _explain(call: Call, failure: Undelivered) -> tuple[str, str]:
    if isinstance(failure, ChannelClosed):
        admit = f"To play here, {call.platform.how_to_admit}."
        return "I can't post in this channel.", _REMEDIES.get(failure.barrier, admit)
    platform = call.platform.name.capitalize()
    if isinstance(failure, Throttled):
        return f"{platform} has told me to stop posting for a while.", "Try again later."
    return f"{platform} did not take the table's message.", "Try again in a minute."
