"""The welcome in a person's first answer: how many chips they have, and what to do next."""

from contextlib import suppress
from dataclasses import replace

from cachetools import LRUCache

from core.chat.message import Mention, Message, Note, Text
from core.chat.platform import Interaction
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.views.next_steps import buttons_of, play_button, with_buttons
from core.house.chips.dailies import Dailies
from core.house.model.place import Server
from core.house.store.errors import StoreUnavailable

_REMEMBERED = 10_000


class Newcomers:
    """Welcomes people who have never played.

    Who has been met is kept only in memory, so that looking around stores nothing about a person.
    After a restart, someone who still has not played is welcomed once more.
    """

    def __init__(self, dailies: Dailies) -> None:
        self._dailies = dailies
        self._met: LRUCache[tuple[Server, str], None] = LRUCache(_REMEMBERED)

    def has_met(self, interaction: Interaction) -> bool:
        return (interaction.place.server, interaction.person) in self._met

    def note_met(self, interaction: Interaction) -> None:
        """Note that the person needs no welcome, or that this answer has one of its own."""
        self._met[interaction.place.server, interaction.person] = None

    async def with_welcome(
        self, message: Message, interaction: Interaction, locale: Locale
    ) -> Message:
        """Return the answer with a welcome and a button to play, if it is a newcomer's first."""
        if self.has_met(interaction):
            return message
        place = interaction.place
        with suppress(StoreUnavailable):
            status = await self._dailies.status(place.server, interaction.person)
            self.note_met(interaction)
            if not status.person.is_new or status.person.profile.is_barred_at(status.now):
                return message
            if play := play_button(status.config, place, locale):
                own = next((each for each in buttons_of(message) if each.id == play.id), None)
                message = message if own else with_buttons(message, [play])
                step = Phrase("Press <b>{button}</b> to start.", button=(own or play).label)
            else:
                channels = [Mention(each, "channel") for each in status.config.access.channels]
                step = Phrase("You can play in {channels}.", channels=Listed(channels, "or"))
            welcome = Text([locale.line([welcome_words(status.funds), " ", step])])
            blocks = list(message.blocks)
            has_small_print = isinstance(blocks[-1], Note)
            blocks.insert(len(blocks) - has_small_print, welcome)
            return replace(message, blocks=blocks)
        return message


def welcome_words(funds: int) -> Fact:
    return Phrase("Welcome! You have <b>{chips}</b> to play with.", chips=chips(funds))
