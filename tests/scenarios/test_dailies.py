"""The calendar, the streak and the bailout. The clock starts on a Friday, at 08:00 UTC."""

import pytest

from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import balance, confirm

HOUR = 3600


async def settle(chat, clock, **settings):
    """Make the settings, and go on to the midnight at which they take hold."""
    for name, value in settings.items():
        await chat.type("you", f"admin settings {name} {value}")
    clock.advance(16 * HOUR)


async def claim(chat, person="p1"):
    before = await balance(chat, person)
    await chat.type(person, "daily")
    return await balance(chat, person) - before


async def go_broke(chat, chips=0):
    await chat.type("p1", "daily")
    await chat.type("you", f"admin chips set @p1 {chips}")


async def test_a_zone_is_confirmed_with_its_time(chat):
    form = (await chat.click("you", (await chat.type("you", "admin settings")).last, "Days")).form
    answer = await chat.submit("you", form, timezone=" america/NEW york ")
    assert "03:00 on 15 Jan 2027 in America/New_York" in answer.text
    assert "takes hold when this day ends" in answer.text


@in_terminal
@pytest.mark.parametrize(
    ("typed", "guess"),
    [
        ("tokyo", "Asia/Tokyo"),
        ("Europe/Berln", "Europe/Berlin"),
        ("GMT+2", ""),
        ("PST", "America/Los_Angeles"),
    ],
)
async def test_an_unknown_zone_gets_a_guess_that_is_safe(chat, typed, guess):
    text = (await chat.type("you", f"admin settings timezone {typed}")).text
    assert "no time zone" in text
    assert f"Did you mean {guess}?" in text if guess else "Did you mean" not in text


@in_terminal
async def test_a_daily_turns_at_midnight_once_the_day_of_the_change_is_over(chat, clock):
    await chat.type("p1", "daily")
    await chat.type("you", "admin settings timezone Asia/Tokyo")
    await chat.type("you", "admin settings daily_resets midnight")
    paid = []
    for hours in 8, 8, 14, 1:  # Past Tokyo's midnight, to UTC's, and around Tokyo's next.
        clock.advance(hours * HOUR)
        paid.append(await claim(chat))
    assert paid == [0, 500, 0, 500]


@in_terminal
async def test_a_streak_pays_for_up_to_seven_days_and_a_gap_ends_it(chat, clock):
    await settle(chat, clock, daily_resets="midnight", daily_streak_bonus=10)
    paid = []
    for days in [1] * 9 + [2, 1]:
        clock.advance(days * 24 * HOUR)
        paid.append(await claim(chat) - 500)
    assert paid == [0, 10, 20, 30, 40, 50, 60, 70, 70, 0, 10]


@in_terminal
async def test_only_a_days_first_daily_has_the_bonus(chat, clock):
    await chat.type("p1", "daily")
    await settle(chat, clock, daily_hours=1, daily_streak_bonus=10)
    assert "pays you 510 chips" in (await chat.type("p1", "give @p2 5k")).text
    assert "bonus of 10, for a streak of 2" in (await chat.type("p1", "daily")).text
    paid = []
    for hours in 1, 24:
        clock.advance(hours * HOUR)
        paid.append(await claim(chat))
    assert paid == [500, 520]


@in_terminal
async def test_the_zone_turns_the_gift_limit(chat, clock):
    await settle(chat, clock, timezone="Asia/Tokyo", gift_limit=100)
    await chat.type("p1", "give @p2 100")
    clock.advance(15 * HOUR - 1)
    assert "cannot take this gift" in (await chat.type("p1", "give @p2 100")).text
    clock.advance(1)
    assert "You gave" in (await chat.type("p1", "give @p2 100")).text


async def test_someone_broke_is_offered_their_daily_and_then_a_bailout(chat):
    await chat.type("you", "admin chips set @p1 0")
    assert list((await chat.type("p1", "bailout")).last.buttons) == ["Claim daily"]
    await chat.click("p1", (await chat.type("p1", "solo 10")).last, "Claim daily")
    await chat.type("you", "admin chips set @p1 7")
    answer = await chat.click("p1", (await chat.type("p1", "balance")).messages[0], "Bailout")
    assert "bailout of 43 chips. You now have 50" in answer.text


@in_terminal
async def test_a_bailout_comes_once_an_hour_even_to_someone_forgotten(chat, clock):
    await go_broke(chat)
    await chat.type("p1", "bailout")
    await go_broke(chat)
    await confirm(chat, "p1", "me forget")
    clock.advance(HOUR - 1)
    assert "had a bailout already" in (await chat.type("p1", "bailout")).text
    clock.advance(1)
    assert "You now have 50" in (await chat.type("p1", "bailout")).text


@in_terminal
@pytest.mark.parametrize("hiding", ["bet 10", "tournament join", "give @p2 10", "balance"])
async def test_chips_out_of_the_wallet_still_count(chat, hiding):
    await chat.type("p2", "join")
    await chat.type("you", "admin tournament open buy-in 10")
    await go_broke(chat, 10)
    await chat.type("p1", hiding)
    assert "come to 10 chips" in (await chat.type("p1", "bailout")).text


@in_terminal
async def test_a_gift_counts_for_a_day_and_outlasts_being_forgotten(chat, clock):
    await chat.type("you", "admin settings daily_hours 168")
    await go_broke(chat, 10)
    await chat.type("p1", "give @p2 all")
    await confirm(chat, "p1", "me forget")
    clock.advance(24 * HOUR - 1)
    assert "come to" in (await chat.type("p1", "bailout")).text
    clock.advance(1)
    assert "You now have 50" in (await chat.type("p1", "bailout")).text


@in_terminal
@pytest.mark.parametrize("setting", ["bailout_chips", "daily_chips"])
async def test_bailouts_can_be_off(chat, setting):
    await go_broke(chat)
    await chat.type("you", f"admin settings {setting} 0")
    assert "no bailouts" in (await chat.type("p1", "bailout")).text
    assert (await chat.type("p1", "balance")).last.buttons == {}


@in_terminal
@pytest.mark.parametrize(("last_wait", "paid"), [(24 * 60 + 25, 700), (48 * 60, 700), (2881, 500)])
async def test_under_hours_a_claim_may_be_a_day_late(chat, clock, last_wait, paid):
    await chat.type("you", "admin settings daily_streak_bonus 100")
    claims = []
    for minutes in 15 * 60 + 30, 24 * 60 + 15, last_wait:  # The first is at 23:30.
        clock.advance(minutes * 60)
        claims.append(await claim(chat))
    assert claims == [500, 600, paid]


@pytest.mark.parametrize(("daily_chips", "topped_up_to"), [(500, 100), (80, 80)])
async def test_a_bailout_below_the_minimum_bet_is_raised_and_comes_once_a_day(
    chat, clock, daily_chips, topped_up_to
):
    for line in "set min_bet 100", f"settings daily_chips {daily_chips}", "settings daily_hours 72":
        await chat.type("you", f"admin {line}")
    await go_broke(chat, 7)
    assert f"tops you up to {topped_up_to} chips" in (await chat.type("p1", "balance")).text
    assert f"You now have {topped_up_to}." in (await chat.type("p1", "bailout")).text
    await go_broke(chat)
    clock.advance(24 * HOUR - 1)
    assert "had a bailout already" in (await chat.type("p1", "bailout")).text
    clock.advance(1)
    assert f"You now have {topped_up_to}." in (await chat.type("p1", "bailout")).text


@in_terminal
async def test_a_small_daily_never_lowers_the_bailout(chat):
    for line in "set min_bet 100", "settings daily_chips 10":
        await chat.type("you", f"admin {line}")
    await go_broke(chat, 7)
    assert "You now have 50." in (await chat.type("p1", "bailout")).text


@in_terminal
@pytest.mark.parametrize(
    ("line", "is_new_stuck", "is_broke_stuck"),
    [
        ("set min_bet 500", False, False),
        ("set min_bet 501", False, True),
        ("set min_bet 1001", True, True),
        ("set min_bet 1001 channel", True, True),
        ("settings starting_chips 9", True, False),
        ("settings daily_chips 0", False, True),
        ("settings daily_chips 5", False, False),
    ],
)
async def test_an_admin_is_told_who_could_no_longer_bet(chat, line, is_new_stuck, is_broke_stuck):
    await chat.type("you", "admin set max_bet 5000")
    told = (await chat.type("you", f"admin {line}")).text
    assert ("a new player" in told, "a broke player" in told) == (is_new_stuck, is_broke_stuck)


@in_terminal
async def test_a_setting_that_falls_below_a_channels_minimum_bet_brings_a_warning(chat):
    await chat.type("you", "admin set min_bet 400 channel")
    saved = await chat.type("you", "admin settings starting_chips 100")
    assert "cannot pay the minimum bet of 400" in saved.text
