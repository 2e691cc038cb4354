"""The lobby and the hello: public messages that are posted once and never edited.

So their words name nothing that an admin could change, their buttons' ids hold no state, and each
button is one whose handler answers with a new message.
"""

from dataclasses import replace

from core.chat.message import Button, Message, Note, Text
from core.chat.text.catalogue import Phrase, Term
from core.chat.text.locale import Locale
from core.chat.views.buttons import join_button, solo_button
from core.chat.views.next_steps import TYPED, command_button
from core.house.model.config import Config, ServerSettings
from core.house.model.place import Place

_PLAY_MONEY = Phrase("Chips are play money: they cannot be bought or cashed.")


def lobby_message(settings: ServerSettings, locale: Locale) -> Message:
    """Return the lobby, without the ways to play that the settings have turned off."""
    lines = [
        *[Phrase("<b>Solo</b> is a table of your own, with no wait.")] * settings.solo,
        Phrase("<b>Join the table</b> seats you with everyone in this channel."),
        *[Phrase("<b>Daily</b> gives you free chips.")] * bool(settings.daily_chips),
        Phrase("<b>Puzzle</b> has five hands a day to get right, with no bet."),
    ]
    daily = Button("daily", locale.text(Term("button", "Daily")))
    others = [
        *[daily] * bool(settings.daily_chips),
        command_button(("puzzle",), locale),
        Button(f"{TYPED}:leaderboard", locale.text("Leaderboard")),
        command_button(("shop",), locale),
        command_button(("help",), locale),
    ]
    return Message(
        [Text(locale.lines(lines)), Note([locale.line(_PLAY_MONEY)])],
        locale.text("Play blackjack"),
        controls=[play_buttons(settings, locale), others],
        locale=locale.code,
    )


def play_buttons(settings: ServerSettings, locale: Locale) -> list[Button]:
    """Return a button for each kind of table at which a person can start to play."""
    join = replace(join_button(locale), label=locale.text("Join the table"))
    buttons = [solo_button(locale), join] if settings.solo else [join]
    return [replace(button, style="primary") for button in buttons]


def hello_message(config: Config, place: Place, locale: Locale) -> Message:
    """Return what the bot says in a server that has just added it, and may have had it before."""
    has_solo = config.settings.solo and config.access.allows(place)
    lines = [
        Phrase("I deal blackjack, to one player or to a whole table."),
        *[Phrase("Press <b>Solo</b> to try a hand that only you see.")] * has_solo,
        Phrase("Admins: <b>Set up</b> has five quick choices, and then a lobby to pin."),
    ]
    solo = replace(solo_button(locale), style="primary")
    return Message(
        [Text(locale.lines(lines)), Note([locale.line(_PLAY_MONEY)])],
        locale.text("Thanks for adding me!"),
        controls=[[*[solo] * has_solo, Button("setup", locale.text("Set up"))]],
        locale=locale.code,
    )
