"""The line and the button by which a private answer mentions a tournament that takes entries."""

from dataclasses import replace

from core.chat.message import Button, Mention, Message, Note, Text
from core.chat.text.catalogue import Phrase
from core.chat.text.locale import Locale
from core.chat.views.next_steps import with_buttons
from core.chat.views.tournament import starts_when
from core.house.model.tournament import Tournament


def with_invitation(message: Message, tournament: Tournament, locale: Locale) -> Message:
    """Return the answer with the tournament above any small print, and a button to its terms."""
    invitation = Phrase(
        "A tournament in {channel} is taking entries, and starts {when}.",
        channel=Mention(tournament.place.channel, "channel"),
        when=starts_when(tournament),
    )
    blocks = list(message.blocks)
    has_small_print = isinstance(blocks[-1], Note)
    blocks.insert(len(blocks) - has_small_print, Text([locale.line(["🏆 ", invitation])]))
    label = locale.text("See the tournament")
    terms = Button(f"tournament-standings:{tournament.id}", label, key="=")
    return with_buttons(replace(message, blocks=blocks), [terms])
