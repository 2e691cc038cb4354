"""Tells a person their news: gifts, and solo hands that stood while they were away."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from core.chat.dispatch.call import Call
from core.chat.message import Message, Text
from core.chat.platform import Undelivered
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.text.stored_words import named
from core.chat.views.private import stood_hand_message
from core.house.model.news import Gift, News
from core.house.store.errors import StoreUnavailable


async def tell_news(call: Call) -> None:
    async def send(message: Message) -> None:
        # News is deleted once it is told, and a reply that is only queued may yet be lost.
        await call.interaction.reply_at_once(replace(message, locale=call.locale.code))

    async def tell(news: list[News]) -> None:
        await call.locales.look_up(call.server)  # A click that was refused has not read it yet.
        gifts: Counter[str | None] = Counter()
        for each in news:
            if isinstance(each, Gift):
                gifts[each.about] += each.chips
            else:
                await send(stood_hand_message(each, call.locale))
        if gifts:
            await send(_gifts_message(gifts, call.locale))

    if call.may_have_news:
        with suppress(StoreUnavailable, Undelivered):  # The news stays stored for next time.
            await call.house.mailbox.deliver(call.server, call.person, tell)


def _gifts_message(by_giver: Counter[str | None], locale: Locale) -> Message:
    lines: list[Fact] = [
        [
            "🎁 ",
            Phrase("{person} gave you <b>{chips}</b>.", person=named(giver), chips=chips(given)),
        ]
        for giver, given in by_giver.most_common()
    ]
    return Message([Text(locale.lines(lines))])
