from datetime import datetime
from random import Random

import pytest

from core.house.model.calendar import DAY_SECONDS, Calendar


def at(text):
    return datetime.fromisoformat(text).timestamp()


def in_zone(zone, resets="midnight"):
    return Calendar().changed(zone, resets, at("2020-01-01T00:00Z"))


def test_by_default_days_and_weeks_have_the_numbers_that_format_1_stored():
    for now in range(1_800_000_000, 1_801_000_000, 20_000):
        day = now // DAY_SECONDS
        assert (Calendar().day(now), Calendar().week(now)) == (day, (day + 3) // 7)


def test_a_week_turns_on_the_zones_monday():
    tokyo, monday = in_zone("Asia/Tokyo"), at("2027-01-18T00:00+09:00")
    assert tokyo.week(monday - 1) + 1 == tokyo.week(monday) == tokyo.week(monday + 6 * DAY_SECONDS)


@pytest.mark.parametrize(
    ("zone", "noon", "ends"),
    [
        ("Europe/Berlin", "2027-03-28T12:00+02:00", "2027-03-29T00:00+02:00"),
        ("America/Santiago", "2027-09-04T12:00-04:00", "2027-09-05T01:00-03:00"),  # No midnight.
    ],
)
def test_a_day_ends_at_the_zones_midnight(zone, noon, ends):
    assert in_zone(zone).end_of_day(at(noon)) == at(ends)


def test_a_change_takes_hold_as_the_day_ends_and_can_be_taken_back():
    now, midnight = at("2027-01-15T20:00Z"), at("2027-01-16T00:00Z")
    changed = Calendar().changed("Asia/Tokyo", "hours", now)
    assert changed.end_of_day(now) == midnight
    assert changed.end_of_day(midnight) == at("2027-01-17T00:00+09:00")
    assert changed.changed("UTC", "hours", now + 60) == Calendar()


def test_days_count_on_by_one_through_any_changes():
    chance, calendar, now = Random(1), Calendar(), at("2027-01-01T00:00Z")
    zones = "UTC", "Pacific/Kiritimati", "Etc/GMT+12", "America/Havana", "Asia/Kathmandu"
    for _ in range(800):
        day, ends = calendar.day(now), calendar.end_of_day(now)
        if chance.random() < 0.3:
            calendar = calendar.changed(
                chance.choice(zones), "hours", chance.uniform(now, ends - 1)
            )
        assert (calendar.day(ends - 1), calendar.day(ends)) == (day, day + 1)
        now = ends


def test_the_short_day_after_a_change_may_be_missed():
    claimed = at("2027-01-15T12:00Z")
    azores = Calendar().changed("Atlantic/Azores", "midnight", claimed)  # Its first lasts an hour.
    assert azores.is_unbroken(claimed, at("2027-01-16T12:00Z"))
    assert not azores.is_unbroken(claimed, at("2027-01-17T12:00Z"))


def test_the_day_that_loses_an_hour_counts_as_a_day():
    claimed = at("2027-03-27T23:30+01:00")
    assert not in_zone("Europe/Berlin", "midnight").is_unbroken(claimed, claimed + DAY_SECONDS)
