"""Bans with an end and without, and lengths of time in every language."""

import pytest

from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Server
from tests.scenarios.conftest import in_terminal, on_discord
from tests.scenarios.steps import confirm

HOME = Server("terminal", "home")


async def test_a_ban_with_a_duration_ends_by_itself(chat, clock):
    await chat.type("p1", "daily")
    assert "The ban ends" in (await chat.type("you", "admin ban @p1 7d spare accounts")).text
    assert "The ban has no end" in (await chat.type("you", "admin ban @p2 abuse")).text
    listed = (await chat.type("you", "admin bans")).text
    assert "@p1 (spare accounts): The ban ends" in listed
    assert "@p2 (abuse): The ban has no end" in listed
    assert "The ban ends" in (await chat.type("you", "admin log")).text

    clock.advance(7 * DAY_SECONDS - 1)
    assert (
        "banned you from blackjack on this server. The ban ends"
        in (await chat.type("p1", "solo 10")).text
    )
    assert "@p1" not in (await chat.type("p3", "leaderboard")).text
    clock.advance(1)
    assert "@p1" in (await chat.type("p3", "leaderboard")).text
    assert "@p1" not in (await chat.type("you", "admin bans")).text
    assert "is not banned" in (await chat.type("you", "admin unban @p1")).text
    assert "You gave" in (await chat.type("p3", "give @p1 5")).text
    assert "Here are your daily" in (await chat.type("p1", "daily")).text
    assert "banned you" in (await chat.type("p2", "daily")).text


@in_terminal
@pytest.mark.parametrize(
    ("typed", "days", "reason"),
    [
        ("7d", 7, ""),
        ("7 days spam", 7, "spam"),
        ("1w 2d and again", 9, "and again"),
        ("a week", 7, ""),
        ("for 7 days spam", 7, "spam"),
        ("1d a week of abuse", 1, "a week of abuse"),
        ("7d a second account", 7, "a second account"),
        ("for spam", None, "for spam"),
        ("7d spam for 3 days", 7, "spam for 3 days"),
        ("account 2 days old", None, "account 2 days old"),
        ("3 months", 90, ""),
        ("a second account", None, "a second account"),
        ("3rd warning", None, "3rd warning"),
        ("2 accounts", None, "2 accounts"),
    ],
)
async def test_a_duration_is_told_from_a_reason(chat, house, clock, typed, days, reason):
    await chat.type("you", f"admin ban p1 {typed}")
    until = clock() + days * DAY_SECONDS if days else float("inf")
    assert await house.bans.in_force(HOME) == [("p1", until, reason)]


@in_terminal
@pytest.mark.parametrize("typed", ["7", "3m spam", "1.5h", "0d", "11y", "2 second accounts"])
async def test_a_doubtful_duration_bans_nobody(chat, house, typed):
    assert "is not a length of ban" in (await chat.type("you", f"admin ban p1 {typed}")).text
    assert await house.bans.in_force(HOME) == []


@pytest.mark.parametrize(
    "typed", ["spamming 7d", "spam for 3 days", "a week spam", "7d: spam", "1.5h spam"]
)
@in_terminal
async def test_nor_does_a_reason_that_starts_or_ends_like_one(chat, typed):
    assert "Nobody was banned" in (await chat.type("you", f"admin ban @p1 {typed}")).text
    assert "Here are your daily" in (await chat.type("p1", "daily")).text


@in_terminal
async def test_another_ban_names_the_end_that_it_replaces_and_keeps_the_reason(chat):
    assert "replaces" not in (await chat.type("you", "admin ban p1 cheating")).text
    assert "replaces a ban which had no end" in (await chat.type("you", "admin ban p1 1d")).text
    assert "@p1 (cheating): The ban ends" in (await chat.type("you", "admin bans")).text
    assert "replaces a ban which was to end" in (await chat.type("you", "admin ban p1 spam")).text


@on_discord
async def test_a_duration_counts_though_it_is_given_as_the_reason(chat):
    assert "The ban ends" in (await chat.type("you", "admin ban @p1 reason:7d")).text


@in_terminal
async def test_another_ban_moves_the_end_which_outlasts_being_forgotten(chat, clock, redis):
    await chat.type("you", "admin ban p1")
    assert "banned already" in (await chat.type("you", "admin ban p1")).text
    await chat.type("you", "admin ban p1 200d")
    await confirm(chat, "p1", "me forget")
    (marker,) = await redis.keys("*:profile:*")
    assert await redis.ttl(marker) == pytest.approx(200 * DAY_SECONDS, abs=60)
    clock.advance(200 * DAY_SECONDS)
    assert "Here are your daily" in (await chat.type("p1", "daily")).text


@in_terminal
async def test_the_list_has_pages(chat):
    for number in range(1, 12):
        await chat.type("you", f"admin ban p{number} {number}d")
    first = (await chat.type("you", "admin bans")).last
    second = await chat.click("you", first, "Next")
    assert ("@p11" in first.text, "@p11" in second.text) == (False, True)


async def test_a_break_a_ban_and_a_start_are_read_in_the_admins_language(chat, house, clock):
    await chat.type("you", "admin settings language de")
    await chat.type("p1", "me break 7 Tage")
    await chat.type("you", "admin ban @p2 2Wochen")
    await chat.type("you", "admin tournament open in:3Stunden")
    (server,) = [each.server for each in await house.audit.run()]
    (ban,), (tournament,) = (
        await house.bans.in_force(server),
        await house.tournaments.running(server),
    )
    assert (ban.until, tournament.deadline) == (clock() + 14 * DAY_SECONDS, clock() + 3 * 3600)
    await chat.type("you", "admin settings language en")
    clock.advance(7 * DAY_SECONDS - 1)
    assert "on a break" in (await chat.type("p1", "solo")).text
    clock.advance(1)
    assert "Place your bet" in (await chat.type("p1", "solo")).text


@in_terminal
async def test_a_banned_person_who_presses_a_move_hears_of_the_ban(chat, cards):
    cards.stack("TS 9D 6H 8C")
    await chat.type("p1", "join 10")
    await chat.type("you", "admin ban @p2")
    assert "banned you" in (await chat.press("p2", "Hit")).text
