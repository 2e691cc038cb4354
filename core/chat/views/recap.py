"""The post that sums up yesterday's puzzle, and the notice that a score may be in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.chat.message import Bold, Mention, Message, Text
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural, Several
from core.chat.text.facts import days, labelled
from core.chat.text.locale import Locale
from core.chat.views.next_steps import command_button
from core.house.model.config import ServerSettings
from core.house.training.recaps import MOST_NAMED, RecapSnapshot, ScoreGroup
from core.odds.puzzles import DECISIONS


def recap_message(snapshot: RecapSnapshot, locale: Locale) -> Message:
    heading = Phrase("Yesterday's puzzle")
    streak = Phrase("This server's streak: {days}", days=days(snapshot.recap.streak))
    today = Phrase("Today's puzzle is ready.")
    if channels := [Mention(each, "channel") for each in snapshot.play_in]:
        today = Phrase("Today's puzzle is ready in {channels}.", channels=Listed(channels, "and"))
    return Message(
        [Text(locale.lines(_score_lines(snapshot.groups))), Text(locale.lines([streak, today]))],
        locale.text([heading, " · ", locale.day(snapshot.recap.date)]),
        controls=[[replace(command_button(("puzzle",), locale), style="primary")]],
        locale=locale.code,
    )


def recap_notice(settings: ServerSettings) -> list[Phrase]:
    """Return the line that tells a person where their score may be posted, or no line."""
    if not (channel := settings.recap_channel):
        return []
    words = Phrase("Tomorrow's recap in {channel} may show your name and score.")
    return [words.given(channel=Mention(channel, "channel"))]


def _score_lines(groups: Sequence[ScoreGroup]) -> Iterator[Fact]:
    """Yield a line for each score. People are named from the best score down, and then counted."""
    room = MOST_NAMED
    for group in groups:
        yield labelled(Bold(f"{group.score}/{DECISIONS}"), _people_words(group, room))
        room = max(0, room - group.size)


def _people_words(group: ScoreGroup, room: int) -> Fact:
    if group.size <= room:
        return Listed([*map(Mention, group.first)], "and")
    if named := group.first[: max(0, min(room, group.size - 2))]:  # There is never just 1 other.
        return Listed([*map(Mention, named), Several("{n} others", group.size - len(named))], "and")
    return Plural("{n} player", "{n} players", group.size)
