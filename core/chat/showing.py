"""No card is dealt until the table has been shown. Only trying tells whether it can be."""

from collections.abc import Mapping
from contextlib import suppress

from core.chat.call import Call
from core.chat.platform import Barrier, ChannelClosed, Throttled, Undelivered
from core.chat.words import Declined
from core.game.actions import Join, PlaceBet
from core.house.planning import Snapshot
from core.house.store import AlreadyDone

_NO_CHIPS_TAKEN = "No chips were taken."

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
    def __init__(self, call: Call, failure: Undelivered, outcome: str = _NO_CHIPS_TAKEN) -> None:
        if isinstance(failure, ChannelClosed):
            problem = "I can't post in this channel."
            remedy = _REMEDIES.get(failure.barrier, f"To play here, {call.platform.how_to_admit}.")
        elif isinstance(failure, Throttled):
            problem, remedy = (
                "The chat has told me to stop posting for a while.",
                "Try again later.",
            )
        else:
            problem, remedy = "The chat did not take the table's message.", "Try again in a minute."
        super().__init__(f"{problem} {outcome} {remedy}")


def check_may_post(call: Call) -> None:
    if call.interaction.can_post is False:
        raise CannotShow(call, ChannelClosed())


async def check_shown(call: Call) -> None:
    """Wait for the redraw that is under way."""
    if failure := await call.painter.failure_at(call.place):
        raise CannotShow(call, failure)


async def show_before(call: Call, bet: PlaceBet) -> None:
    """Draw the round that this bet would open or be dealt into, before the bet is taken."""
    check_may_post(call)
    after = await call.house.tables.rehearse(call.request, bet)
    if not after.has_message:
        with suppress(AlreadyDone):
            await call.act_at(call.place, Join(call.person), "seat")
    elif after.view.round is None or answer_shows(call, after):
        return
    call.painter.redraw(call.place)
    await check_shown(call)


def answer_shows(call: Call, table: Snapshot) -> bool:
    """Whether it is a click on the table's own message, which its answer can be trusted to draw."""
    return bool(call.interaction.can_post) and table.is_shown_in(call.interaction.message_id)
