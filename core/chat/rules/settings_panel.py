"""The panel that lists a server's settings, and the parts of it that `setup` shows too."""

from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from core.chat.message import Button, Choice, Mention, Menu, Message, Moment, Note, Text
from core.chat.rules.access import channels_words, managers_words
from core.chat.rules.fields import SETTINGS, settings_on
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.economy_words import shortfall_words
from core.chat.text.facts import labelled
from core.chat.text.languages import LOCALES, locale_for, name_in
from core.chat.text.locale import Locale
from core.chat.views.buttons import in_fives
from core.house.model.config import AUTO, Config

PARTS = {
    "economy": Phrase("Economy"),
    "days": Phrase("Days"),
    "tables": Phrase("Tables"),
    "seasons": Phrase("Seasons"),
    "recap": Phrase("Puzzle recap"),
    "channels": Phrase("Channels"),
    "managers": Phrase("Managers"),
}
"""The title of each of the panel's forms, by the id of the button that opens the form."""


def settings_panel(
    config: Config, now: float, locale: Locale, *, has_roles: bool, saved: bool = False
) -> Message:
    values: list[Fact] = []
    for name, knob in settings_on(has_roles=has_roles).items():
        value = knob.shown(getattr(config.settings, name), locale)
        values.append([labelled(locale.translate(knob.title), value), f" ({name})"])
    values += [
        labelled(PARTS["channels"], channels_words(config.access, locale)),
        labelled(PARTS["managers"], managers_words(config.access, locale)),
    ]
    # Warn of a channel's high minimum bet just after a save, but not on every look.
    values += shortfall_words(config, config.highest_min_bet if saved else config.rules.min_bet)
    note = locale.line("0 turns off dailies, gifts, bailouts or the cap.")
    buttons = [Button(name, locale.text(label)) for name, label in PARTS.items()]
    buttons.append(
        Button("setting:solo:no", locale.text("Turn solo off"))
        if config.settings.solo
        else Button("setting:solo:yes", locale.text("Turn solo on"))
    )
    schedule = [*calendar_words(config, now, locale), *_season_words(config), *_recap_words(config)]
    title = locale.text("Settings saved") if saved else locale.text("Settings")
    blocks = Text(locale.lines(schedule)), Text(locale.lines(values)), Note([note])
    return Message(blocks, title, controls=[*in_fives(buttons), language_menu("language", locale)])


def language_menu(control: str, locale: Locale) -> Menu:
    choices = [Choice(code, language_name(code, locale)) for code in (AUTO, *LOCALES)]
    return Menu(control, f"🌐 {locale.translate(SETTINGS['language'].title)}", choices)


def language_name(code: str, locale: Locale) -> str:
    """Return a language's name in itself, so that its speakers can find it, or words for auto."""
    if code == AUTO:
        return locale.text("Each person's own language")
    return name_in(locale_for(code), locale_for(code))


def calendar_words(config: Config, now: float, locale: Locale) -> Iterator[Phrase]:
    """Yield the server's local time, to check the zone by, and any change that is pending."""
    zone, newest = config.settings.timezone, config.calendar.eras[-1]
    local = datetime.fromtimestamp(now, ZoneInfo(zone))
    offset = str(timezone(local.utcoffset() or timedelta()))
    words = (
        Phrase("It is <b>{time}</b> UTC on {day}.")
        if zone in ("UTC", "Etc/UTC")
        else Phrase("It is <b>{time}</b> on {day} in {zone} ({offset}).", zone=zone, offset=offset)
    )
    yield words.given(time=local.strftime("%H:%M"), day=locale.day(local.date()))
    if newest.since > now:
        yield Phrase(
            "The change of time zone or daily resets takes hold when this day ends, {when}.",
            when=Moment(newest.since),
        )


def _season_words(config: Config) -> Iterator[Phrase]:
    """Yield when the season ends by itself, if it does, and a notice if nobody will be told."""
    if ends_at := config.season_ends_at:
        yield Phrase("Season {number} ends {when}.", number=config.season, when=Moment(ends_at))
        if not config.settings.announce_channel:
            yield Phrase("To have its end posted, set announce_channel.")


def _recap_words(config: Config) -> Iterator[Phrase]:
    """Yield a warning if the puzzle's recap is on, but has no channel or one that bars play."""
    if not config.settings.puzzle_recap:
        return
    channel, allowed = config.settings.announce_channel, config.access.channels
    if not channel:
        yield Phrase("<b>The puzzle's recap is not posted</b> until you set announce_channel.")
    elif allowed and channel not in allowed:
        yield Phrase(
            "Play is not allowed in {channel}, so the recap's button only says where to play.",
            channel=Mention(channel, "channel"),
        )
