import re
from io import BytesIO

import pytest
from babel.messages.pofile import read_po

from bot.translations import TEMPLATE
from core.chat.text.catalogue import Phrase, Plural
from core.chat.text.durations import read_seconds
from core.chat.text.facts import days
from core.chat.text.languages import LOCALES
from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS

each_language = pytest.mark.parametrize("locale", LOCALES.values(), ids=LOCALES)
ENGLISH_DURATION = re.compile(r"(\{n\}|\d+) (second|minute|hour|day|week|month|year)s?\b")


@each_language
@pytest.mark.parametrize("count", [2, 3, 5, 11, 21, 22, 365])
def test_what_is_printed_is_read(locale, count):
    assert read_seconds(locale.text(days(count)), locale) == count * DAY_SECONDS
    for seconds in count, count * 60, count * HOUR_SECONDS, count * DAY_SECONDS:
        printed = locale.wait(seconds)
        assert read_seconds(printed, locale) == pytest.approx(seconds, rel=0.1), printed


@each_language
def test_so_is_every_duration_in_a_translation(locale):
    checked = 0
    for message in read_po(BytesIO(TEMPLATE.read_bytes())):
        english = message.id[-1] if message.pluralizable else message.id
        for number, unit in ENGLISH_DURATION.findall(english):
            for count in 2, 5, 21:
                phrase = Plural(*message.id, count) if message.pluralizable else Phrase(english)
                text = phrase.look_up(locale.translations)
                units = re.findall(rf"(?<!\d){re.escape(number)}\s(\w+)", text)
                read = [read_seconds(f"2 {each}", locale) for each in units]
                assert read_seconds(f"2 {unit}s", locale) in read, text
                checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("code", "typed", "hours"),
    [
        ("en", "1d 12h", 36),
        ("en", "1 day, and 12 hrs", 36),
        ("en", "a week", 168),
        ("de", "7d", 168),
        ("de", "1 Tag und 2 Std.", 26),
        ("de", "eine Woche", 168),
        ("es", "2 DIAS", 48),
        ("fr", "une semaine", 168),
        ("fr", "1 an", 8760),
        ("pt-BR", "3 meses", 2160),
        ("ru", "1 неделю и 2 дня", 216),
    ],
)
def test_as_people_type_them(code, typed, hours):
    assert read_seconds(typed, LOCALES[code]) == hours * HOUR_SECONDS


@pytest.mark.parametrize("typed", ["", "7", "days", "1.5h", "-7d", "7d x", "7 Tage", "7d and"])
def test_anything_else_is_refused(typed):
    assert read_seconds(typed, LOCALES["en"]) is None
