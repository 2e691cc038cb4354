"""Unseats the terminal's players at exit, so that no chips stay on the table."""

from collections.abc import Sequence

from adapters.terminal.channel import Channel
from core.chat.chat import Chat
from core.chat.message import Message
from core.chat.text.catalogue import Phrase
from core.chat.text.facts import chips
from core.chat.text.languages import locale_for
from core.chat.text.locale import ENGLISH, Locale
from core.chat.views.table import result_message
from core.house.house import House
from core.house.model.place import Place, TableRef
from core.house.tables.leaving import leave_together


async def leave_table(house: House, place: Place, people: Sequence[str]) -> Message | None:
    """Unseat those people, and return the result of a round that this ends."""
    # Nobody sees this chat, but it finishes the renders, so none is left for the next start.
    chat = Chat(house, Channel(place))
    result = await leave_together(house.tables, TableRef(place), people)
    await chat.settled()
    return result_message(result, locale_for(result.language)) if result else None


async def balance_line(house: House, place: Place, name: str, locale: Locale = ENGLISH) -> str:
    person, settings = await house.wallets.look_up(place.server, name)
    funds = chips(person.funds(settings))
    if person.staked:
        funds = Phrase("{chips}, and {staked} on the table", chips=funds, staked=person.staked)
    return f"{name}: {locale.text(funds)}"
