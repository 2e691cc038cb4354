"""The announcement of a season's end."""

from core.chat.message import Message, Text, Usage
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.locale import Locale
from core.chat.text.title_words import title_words
from core.house.model.champions import Honours

_HOLDERS_NAMED = 20


def season_message(honours: Honours, locale: Locale, *, with_reset: bool) -> Message:
    titles: list[Fact] = [["🏆 ", title_words(title, _HOLDERS_NAMED)] for title in honours.titles]
    begins = (
        Phrase("Season {number} begins now, and every wallet starts over.")
        if with_reset
        else Phrase("Season {number} begins now.")
    )
    kept = Phrase("{command} keeps the winners.", command=Usage("leaderboard champions"))
    blocks = [
        Text(locale.lines(titles or [Phrase("Nobody earned a title.")])),
        Text([locale.line([begins.given(number=honours.season + 1), " ", kept])]),
    ]
    title = locale.text("Season {number} is over", number=honours.season)
    return Message(blocks, title, locale=locale.code)
