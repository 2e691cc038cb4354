"""A start's time, as people type it."""

from datetime import UTC, datetime, time

import pytest

from core.chat.text.languages import locale_for
from core.chat.text.local_times import TypedTime, read_time

MONDAY, TUESDAY, THURSDAY, FRIDAY = 0, 1, 3, 4


@pytest.mark.parametrize(
    ("language", "typed", "day", "clock"),
    [
        *[("en", each, "any", "20:00") for each in ("20:00", "20", "2000", "20.00", "20h", "8pm")],
        *[("en", each, "any", "20:30") for each in ("8:30 PM", "8.30p.m.", "２０:３０")],  # noqa: RUF001
        ("en", "8:00", "any", "08:00"),
        ("en", "12am", "any", "00:00"),
        ("en", "12pm", "any", "12:00"),
        *[("en", each, FRIDAY, "20:00") for each in ("fri 20:00", "Friday, 8pm", "8pm on Fridays")],
        ("en", "thurs 0:00", THURSDAY, "00:00"),
        ("en", "tomorrow 9:15", "tomorrow", "09:15"),
        ("en", "tonight 9pm", "today", "21:00"),
        *[("de", each, FRIDAY, "20:00") for each in ("Fr. 20:00", "Freitag um 20 Uhr", "fri 8pm")],
        ("de", "20:00 am Montag", MONDAY, "20:00"),
        ("de", "morgen 20:00", "tomorrow", "20:00"),
        ("es", "el viernes a las 20:00", FRIDAY, "20:00"),
        ("es", "mar 20:00", TUESDAY, "20:00"),
        ("fr", "vendredi à 20h30", FRIDAY, "20:30"),
        ("fr", "aujourd’hui 8h", "today", "08:00"),
        ("pt-BR", "sexta-feira às 20h", FRIDAY, "20:00"),
        ("ru", "в пятницу в 20:00", FRIDAY, "20:00"),
        ("ru", "пт 20:00", FRIDAY, "20:00"),
    ],
)
def test_a_time_is_read(language, typed, day, clock):
    assert read_time(typed, locale_for(language))[:2] == (day, time.fromisoformat(clock))


@pytest.mark.parametrize(
    "typed",
    [
        *("", "fri", "8", "fri 8", "24:00", "20:60", "20:0", "20:000", "20:00 utc", "20:00 +2"),
        *("fri sat 20:00", "20:00 21:00", "15 jan 20:00", "2027-01-15 20:00", "soon 20:00"),
    ],
)
def test_what_is_in_doubt_is_not(typed):
    assert read_time(typed, locale_for("en")) is None


@pytest.mark.parametrize(
    ("day", "hour", "date"),
    [("any", 10, 15), ("any", 9, 16), (FRIDAY, 10, 15), (FRIDAY, 9, 22), ("tomorrow", 10, 16)],
)
def test_it_means_the_first_such_time_in_the_zone(day, hour, date):
    now = datetime(2027, 1, 15, 8, 30, tzinfo=UTC).timestamp()  # A Friday, and 9:30 in Berlin.
    local = TypedTime(day, time(hour)).first_after(now + 60, now, "Europe/Berlin")
    assert local == datetime.fromisoformat(f"2027-01-{date} {hour:02}:00")


@pytest.mark.parametrize(
    ("language", "typed", "date"),
    [
        ("en", "next friday 20:00", 22),
        ("en", "next sat 20:00", 16),
        ("fr", "vendredi prochain à 20h", 22),
    ],
)
def test_next_friday_is_not_today(language, typed, date):
    now = datetime(2027, 1, 15, 8, 30, tzinfo=UTC).timestamp()
    assert read_time(typed, locale_for(language)).first_after(now, now, "UTC").day == date
