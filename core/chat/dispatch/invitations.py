"""The line and the button by which a private answer mentions an open tournament."""

from dataclasses import replace

from core.chat.message import Button, Mention, Message, Note, Text
from core.chat.text.catalogue import Phrase
from core.chat.text.locale import Locale
from core.chat.views.next_steps import with_buttons
from core.chat.views.tournament import deadline_moment
from core.house.model.tournament import Tournament


def with_invitation(message: Message, tournament: Tournament, locale: Locale) -> Message:
    """Return the answer with the tournament above any small print, and a button that leads there.

    The tournament either takes entries, or has a qualifier that the reader has yet to finish.
    """
    if tournament.phase == "entries":
        words = Phrase("A tournament in {channel} is taking entries, and starts {when}.")
        label = locale.text("See the tournament")
        button = Button(f"tournament-standings:{tournament.id}", label, key="=")
    else:
        words = Phrase("You have hands to play in the qualifier in {channel}. It closes {when}.")
        label = locale.text("Play the qualifier")
        button = Button(f"tournament-play:{tournament.id}", label, key="!")
    where = Mention(tournament.place.channel, "channel")
    invitation = words.given(channel=where, when=deadline_moment(tournament))
    blocks = list(message.blocks)
    has_small_print = isinstance(blocks[-1], Note)
    blocks.insert(len(blocks) - has_small_print, Text([locale.line(["🏆 ", invitation])]))
    return with_buttons(replace(message, blocks=blocks), [button])
