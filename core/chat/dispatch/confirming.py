"""Asking before something that cannot be undone."""

from typing import Literal

from core.chat.dispatch.call import Call
from core.chat.message import Attachment, Button, Message, Text
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.locale import Locale
from core.house.model.imports import CONFIRM_SECONDS


async def ask(
    call: Call,
    title: Phrase,
    facts: list[Phrase],
    control: str,
    label: Phrase,
    file: Attachment | None = None,
    *,
    style: Literal["danger", "primary"] = "danger",
) -> None:
    """Reply with a question, a button that confirms and a button that cancels.

    The confirming button's id is `control` and then the time, for its handler to pass to
    `check_fresh`.
    """
    call.may_welcome = False
    locale = call.locale
    yes = Button(f"{control}:{int(call.house.clock())}", locale.text(label), style, key="yes")
    question = [Text(locale.lines(facts))]
    controls = [[yes, cancel_button(locale)]]
    await call.reply(Message(question, locale.text(title), controls=controls, attachment=file))


def cancel_button(locale: Locale) -> Button:
    return Button("cancel", locale.text("Cancel"), key="no")


def check_fresh(call: Call, asked_at: str) -> None:
    """Refuse a confirmation whose question is more than `CONFIRM_SECONDS` old."""
    if call.house.clock() - (read_number(asked_at) or 0) > CONFIRM_SECONDS:
        raise Declined("That question has expired, so nothing was done. Please ask again.")
