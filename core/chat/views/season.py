"""The announcement of a season's end."""

from collections.abc import Iterator

from core.chat.message import Message, Text, Usage
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.text.title_words import title_words
from core.house.model.champions import FEWEST_FOR_PRIZES, Honours

_HOLDERS_NAMED = 20


def season_message(honours: Honours, locale: Locale, *, with_reset: bool) -> Message:
    begins = (
        Phrase("Season {number} begins now, and every wallet starts over.")
        if with_reset
        else Phrase("Season {number} begins now.")
    )
    kept = Phrase("{command} keeps the winners.", command=Usage("leaderboard champions"))
    blocks = [
        Text(locale.lines([*_winners_words(honours)] or [Phrase("Nobody earned a title.")])),
        Text([locale.line([begins.given(number=honours.season + 1), " ", kept])]),
    ]
    title = locale.text("Season {number} is over", number=honours.season)
    return Message(blocks, title, locale=locale.code)


def _winners_words(honours: Honours) -> Iterator[Fact]:
    for title in honours.titles:
        line: list[Fact] = ["🏆 ", title_words(title, _HOLDERS_NAMED)]
        if prize := honours.prize_for(title):
            is_tied = len(title.holders) > 1
            paid = Phrase("shared prize: {chips}") if is_tied else Phrase("prize: {chips}")
            line += [" · ", paid.given(chips=chips(prize))]
        yield line
    if honours.prize and honours.titles and honours.entrants < FEWEST_FOR_PRIZES:
        yield Several("No prize is paid, since fewer than {n} people played.", FEWEST_FOR_PRIZES)
