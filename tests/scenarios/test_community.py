"""Seasons, boards, sharing, news of gifts, and bans."""

import pytest

from adapters.redis.layout.keys import keys_of
from core.house.coaching import grading
from core.house.model.place import Server
from core.house.store import stored
from tests.fakes.slack.world import Names
from tests.scenarios.conftest import in_terminal, platforms_only
from tests.scenarios.steps import balance, confirm, deal
from tests.scenarios.tournaments import LOSS, WIN

DAY = 86_400


@pytest.fixture
def play(chat, cards):
    async def play(person, bet, hand=WIN, move="stand"):
        cards.stack(hand)
        await chat.type(person, f"solo {bet}")
        return (await chat.type(person, f"play {move}")).last

    return play


async def board(chat, name, person="you"):
    return (await chat.type(person, f"leaderboard {name}")).text


async def test_a_season_ends_with_its_titles_and_starts_afresh(chat, play, monkeypatch):
    monkeypatch.setattr(grading, "RANKED_FROM_DECISIONS", 2)
    for person, bet in ("p1", 300), ("p2", 300), ("p3", 200), ("p3", 200):
        await play(person, bet)
    await confirm(chat, "you", "admin season end")
    (told,) = chat.messages()
    assert "Largest net winner: @p3, +400" in told.text
    assert any(f"win: @p{a} and @p{b}, +300" in told.text for a, b in ("12", "21"))
    assert "Best accuracy: @p3, 100.0%" in told.text
    assert told.pinged == set()
    assert "Largest net winner: @p3" in await board(chat, "champions")

    await play("p3", 10, WIN + " TC", "hit")
    for name in "win", "accuracy":
        assert "Nobody" in await board(chat, name)
    await play("p3", 10)
    assert "50.0%" in await board(chat, "accuracy")
    assert "±0" in await board(chat, "season")
    assert "+400" in await board(chat, "week")
    assert "4 rounds" in (await chat.type("p3", "stats")).text


@in_terminal
async def test_nobody_wins_a_season_by_losing(chat, play):
    await play("p1", 100, LOSS)
    await confirm(chat, "you", "admin season end")
    assert "Nobody earned" in chat.messages()[0].text


@in_terminal
async def test_last_week_is_kept_through_the_next(chat, play, clock, redis):
    await play("p1", 100)
    (week,) = await redis.keys("*:board:week*")
    assert await redis.ttl(week) > 14 * DAY
    seen = []
    for days in 2, 1, 6, 1:  # From a Friday.
        clock.advance(days * DAY)
        seen.append("@p1" in await board(chat, "last week"))
    assert seen == [False, True, True, False]


async def test_a_share_reaches_the_channel_once_a_minute(chat, play, clock):
    result = await play("p1", 100)
    private = [result, *[(await chat.type("p1", line)).last for line in ("stats", "leaderboard")]]
    for message in private:
        await chat.click("p1", message, "Share")
        assert "once a minute" in (await chat.click("p1", message, "Share")).text
        clock.advance(60)
    hand, stats, richest = shared = chat.messages()
    assert "@p1 wins 100" in hand.text
    assert "1 round: 1 won" in stats.text
    assert ("1,100 chips" in richest.text, "You are" in richest.text) == (True, False)
    assert all(
        "Shared by @p1" in each.text and not each.pinged | {*each.buttons} for each in shared
    )
    await play("p1", 10)
    assert "latest" in (await chat.click("p1", result, "Share")).text


async def test_anyone_sees_a_balance_and_only_admins_see_stats(chat, play):
    await play("p2", 100)
    assert "@p2 has 1,100 chips" in (await chat.type("p1", "balance @p2")).text
    assert "no wallet" in (await chat.type("p1", "balance @p3")).text
    assert "Only this server's admins" in (await chat.type("p1", "stats @p2")).text
    stats = (await chat.type("you", "stats @p2")).last
    assert ("record of @p2" in stats.text, "Share" in stats.buttons) == (True, False)


async def test_gifts_are_told_once_at_the_next_command_or_click(chat, cards):
    cards.stack(WIN)
    await deal(chat, "p2")
    for giver in "p1", "p3", "p1":
        await chat.type(giver, "give @p2 25")
    told = (await chat.press("p2", "Stand")).text
    assert ("@p1 gave you 50 chips" in told, "@p3 gave you 25 chips" in told) == (True, True)
    assert "gave" not in (await chat.type("p2", "balance")).text
    await chat.type("p1", "give @p2 5")
    await confirm(chat, "p1", "me forget")
    assert "(forgotten) gave you 5" in (await chat.type("p2", "help")).text
    await chat.type("p3", "give @p4 5")
    assert "@p3 gave you 5" in (await chat.press("p4", "Leave")).text


@in_terminal
async def test_no_flood_of_gifts_hides_another(chat, monkeypatch):
    monkeypatch.setattr("core.house.chips.wallets.MOST_NEWS", 6)
    monkeypatch.setitem(vars(stored.NEWS), "most", 6)
    await chat.type("p3", "give @p1 500")
    for _ in range(9):
        await chat.type("p2", "give @p1 1")
    told = (await chat.type("p1", "balance")).text
    assert ("@p3 gave you 500" in told, "@p2 gave you 9" in told) == (True, True)


async def test_a_ban_unseats_and_bars_and_hides(chat, cards, play):
    await play("p2", 50)
    cards.stack(WIN)
    await deal(chat, "p1")
    await chat.type("you", "admin ban @p1 spare accounts")
    assert await balance(chat, "p1") == 1100
    await chat.type("you", "admin tournament open")
    for line in "join", "bet 10", "solo 10", "daily", "bailout", "give @p2 5", "tournament join":
        assert "banned you" in (await chat.type("p1", line)).text, line
    assert "cannot take this gift" in (await chat.type("p2", "give @p1 5")).text
    for name in "richest", "win", "week", "season":
        text = await board(chat, name, "p2")
        assert ("@p1" in text, "number 1 of 1" in text) == (False, True)
    assert "spare accounts" in (await chat.type("you", "admin log")).text
    await chat.type("you", "admin unban @p1")
    assert "number 1 of 2, with +100" in await board(chat, "win", "p1")


@in_terminal
async def test_a_ban_hides_a_champion_and_outlasts_being_forgotten(chat, play, redis):
    await play("p1", 100)
    await confirm(chat, "you", "admin season end")
    await chat.type("you", "admin ban @p1")
    assert "@p1" not in await board(chat, "champions")
    await confirm(chat, "p1", "me forget")
    keys = keys_of(Server("terminal", "home"))
    assert (
        await redis.ttl(keys.declared(stored.PROFILE.of("p1"))),
        await redis.exists(keys.declared(stored.BANS.of())),
    ) == (-1, False)
    assert "banned you" in (await chat.type("p1", "daily")).text
    await chat.type("you", "admin unban @p1")
    assert await redis.ttl(keys.declared(stored.PROFILE.of("p1"))) > 0


@platforms_only
async def test_a_ban_takes_a_bare_id(chat):
    await chat.type("p1", "daily")
    bare = chat.fake.directory.user("p1")["id"] if hasattr(chat, "fake") else Names.id("U", "p1")
    assert "@p1 is banned" in (await chat.type("you", f"admin ban {bare.lower()}")).text
    assert "is not a person" in (await chat.type("you", "admin ban 12345")).text
    assert "is a bot" in (await chat.type("you", "admin ban @robot")).text
