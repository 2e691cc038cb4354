"""Asking before something that cannot be undone."""

from core.chat.dispatch.call import Call
from core.chat.message import Button, Line, Message, Text
from core.chat.text.amounts import read_number
from core.chat.text.phrases import Declined

_GOOD_FOR_SECONDS = 300


async def ask(call: Call, title: str, lines: list[Line], control: str, label: str) -> None:
    """The button's id is `control`, then the time, which `check_fresh` takes."""
    yes = Button(f"{control}:{int(call.house.clock())}", label, "danger", key="yes")
    buttons = [yes, Button("cancel", "Cancel", key="no")]
    await call.reply(Message([Text(lines)], title, controls=[buttons]))


def check_fresh(call: Call, asked_at: str) -> None:
    if call.house.clock() - (read_number(asked_at) or 0) > _GOOD_FOR_SECONDS:
        raise Declined("That question has expired, so nothing was done. Please ask again.")
