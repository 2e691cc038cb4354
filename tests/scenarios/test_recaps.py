"""The daily post that sums up yesterday's puzzle, and its setting."""

import asyncio
import re
import secrets

import pytest

from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from bot.backups.saving import save
from core.chat.chat import Chat
from core.chat.platform import ChannelClosed, Undelivered
from core.house.house import House
from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS
from core.house.model.place import Place
from core.house.store import stored
from core.house.store.request import Request
from tests.bot.stores import at as settings_at
from tests.bot.stores import contents, load_exactly
from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import confirm
from tests.scenarios.test_interrupted_work import restart, stop_after
from tests.scenarios.test_seasons import HOME, MONDAY, WEDNESDAY, at, log, play, settle, until

__all__ = ["play", "restart", "stop_after", "until"]

THURSDAY = at("2031-03-20")


@pytest.fixture
async def recap_on(chat, clock):
    clock.advance(WEDNESDAY - clock())
    await settle(chat, "announce_channel #news", "puzzle_recap on")


@pytest.fixture
def finish(house, clock, recap_on):
    """Count people's scores in the terminal, as their last answers would."""

    async def finish(**scores):
        config = await house.config.of(HOME)
        for person, score in scores.items():
            clock.advance(1)
            request = Request(secrets.token_hex(8), Place(HOME, "lobby"), person)
            changes = await house.recaps.note_result(request, config, score, clock())
            await house.context.commit(request, changes)

    return finish


def posts(chat, channel="news"):
    """Return the lines with the scores and the streak, for each post in the channel."""
    shown = (each.text.splitlines() for each in chat.messages(channel))
    return [[line for line in lines if "/5" in line or "streak" in line] for lines in shown]


def streaks(chat):
    return [lines[-1].removeprefix("This server's streak: ") for lines in posts(chat)]


async def leftovers(redis):
    return [key for word in ("finishers", "recap", "job") for key in await redis.keys(f"*{word}*")]


@pytest.mark.usefixtures("recap_on")
async def test_a_week_in_which_each_puzzle_is_begun_from_the_recap(chat, until):
    assert posts(chat) == []
    wanted, streaks_by_day = [], ["1 day", "2 days", None, "1 day", "2 days", None, "1 day"]
    for day, streak in enumerate(streaks_by_day):
        answer = await (
            chat.press("p1", "Puzzle", channel="news") if day else chat.type("p1", "puzzle")
        )
        assert "Tomorrow's recap in #news may show your name and score" in answer.text
        for _ in range(5 if streak else 1):  # An unfinished puzzle counts for nothing.
            question = answer.messages[0]
            answer = await chat.click("p1", question, next(iter(question.buttons)))
        if streak:
            assert "Tomorrow's recap in #news" in answer.text
            score = re.search(r"Score: (\d)", answer.text)[1]
            wanted.append([f"{score}/5: @p1", f"This server's streak: {streak}"])
        await until(THURSDAY + day * DAY_SECONDS)
    assert posts(chat) == wanted
    assert [each.pinged for each in chat.messages("news")] == [set()] * 5


@in_terminal
async def test_the_scores_are_posted_at_midnight_and_then_deleted(chat, redis, finish, until):
    await finish(p2=5, p3=0, p4=3, p1=5)
    await until(THURSDAY - 11)
    assert posts(chat) == []
    await until(THURSDAY)
    assert posts(chat) == [
        ["5/5: @p2 and @p1", "3/5: @p4", "0/5: @p3", "This server's streak: 1 day"]
    ]
    assert await leftovers(redis) == []


@in_terminal
async def test_the_days_first_finish_may_come_before_yesterdays_post(chat, clock, finish, until):
    await finish(p1=5)
    clock.advance(THURSDAY - clock())
    await finish(p2=1)
    await until(clock())
    await until(THURSDAY + DAY_SECONDS)
    assert [lines[0] for lines in posts(chat)] == ["5/5: @p1", "1/5: @p2"]
    assert streaks(chat) == ["1 day", "2 days"]


@in_terminal
async def test_the_settings_count_as_they_are_at_midnight(chat, redis, finish, until):
    await finish(p1=5)
    await settle(chat, "puzzle_recap off")
    await until(THURSDAY)
    assert (posts(chat), await leftovers(redis)) == ([], [])
    await finish(p1=4)
    await settle(chat, "puzzle_recap on", "announce_channel #den")
    await until(THURSDAY + DAY_SECONDS)
    assert posts(chat, "den") == [["4/5: @p1", "This server's streak: 2 days"]]


@in_terminal
@pytest.mark.parametrize(("hours", "posted"), [(23, 1), (24, 0), (100, 0)])
async def test_after_an_outage_only_yesterday_is_posted(chat, redis, finish, until, hours, posted):
    await finish(p1=5)
    await until(THURSDAY + hours * HOUR_SECONDS)
    assert (len(posts(chat)), await leftovers(redis)) == (posted, [])


@in_terminal
@pytest.mark.parametrize(
    ("setting", "hours", "posted"),
    [
        ("daily_chips 1", 1, 1),
        ("daily_chips 1", 24, 0),
        ("puzzle_recap off", 1, 0),
        ("announce_channel #den", 1, 0),
    ],
)
async def test_a_post_that_failed_is_tried_again_while_it_is_wanted(
    chat, redis, finish, until, monkeypatch, setting, hours, posted
):
    async def fail(*_):
        raise Undelivered

    await finish(p1=5)
    with monkeypatch.context() as patch:
        patch.setattr(chat.chats[0]._platform, "post", fail)
        await until(THURSDAY)
        await settle(chat, setting)
    await until(THURSDAY + hours * HOUR_SECONDS)
    assert (len(posts(chat)), await leftovers(redis)) == (posted, [])


@in_terminal
async def test_a_new_zones_short_first_day_breaks_no_streak(chat, finish, until):
    await finish(p1=5)
    await settle(chat, "timezone Atlantic/Cape_Verde")  # Its Wednesday has an hour left.
    await until(THURSDAY)
    await until(THURSDAY + HOUR_SECONDS)
    await finish(p1=4)
    await until(THURSDAY + DAY_SECONDS)
    assert streaks(chat) == ["1 day"]
    await until(THURSDAY + DAY_SECONDS + HOUR_SECONDS)
    assert streaks(chat) == ["1 day", "2 days"]


@in_terminal
async def test_nobody_is_named_who_is_banned_or_forgotten(chat, redis, finish, until):
    await finish(p1=5, p2=5, gone=4)
    await chat.type("you", "admin ban @p2")
    await confirm(chat, "gone", "me forget")
    assert "gone" not in repr(await contents(redis))
    await until(THURSDAY)
    await finish(p1=3)
    await confirm(chat, "p1", "me forget")
    await until(THURSDAY + DAY_SECONDS)
    assert posts(chat) == [["5/5: @p1", "This server's streak: 1 day"]]


@in_terminal
@pytest.mark.parametrize(
    ("sizes", "endings"),
    [
        ((24, 1, 1), ["@a22 and @a23", "4/5: @b0", "3/5: 1 player"]),
        ((26, 2, 0), ["@a23 and 2 others", "4/5: 2 players"]),
        ((23, 40, 3), ["@a21 and @a22", "4/5: @b0, @b1 and 38 others", "3/5: 3 players"]),
    ],
)
async def test_a_crowd_is_counted(chat, finish, until, sizes, endings):
    for letter, score, size in zip("abc", (5, 4, 3), sizes, strict=True):
        await finish(**{f"{letter}{number}": score for number in range(size)})
    await until(THURSDAY)
    ((*lines, _),) = posts(chat)
    found = [line.replace(", and", " and") for line in lines]
    assert [line[-len(end) :] for line, end in zip(found, endings, strict=True)] == endings


@in_terminal
@pytest.mark.parametrize("commits", [0, 1])
async def test_a_stop_at_midnight_leaves_one_post(
    chat, redis, finish, until, stop_after, restart, commits
):
    await finish(p1=5)
    with stop_after(commits):
        await until(THURSDAY)
    await restart()
    await restart()
    assert (len(posts(chat)), await leftovers(redis)) == (1, [])


@in_terminal
async def test_two_processes_leave_one_post(chat, redis, house, clock, finish, wait):
    await finish(p1=5)
    await wait(THURSDAY - clock())
    await house.settled()
    (timer,) = await house.store.timers.due_in(HOME, clock() + 60)
    chat.chats.append(Chat(House(RedisStore(redis), clock), chat.chats[0]._platform))
    for each in chat.chats:
        each.live.recaps.refresh(timer)
    await asyncio.gather(*(each.settled() for each in chat.chats))
    await wait(60)
    assert (len(posts(chat)), await leftovers(redis)) == (1, [])


@in_terminal
async def test_a_season_may_end_at_the_same_midnight(chat, finish, until, play):
    await settle(chat, "season_length weekly")
    await play("p1", 10)
    await until(MONDAY - HOUR_SECONDS)
    await finish(p1=5)
    await until(MONDAY)
    titles = [each.text.splitlines()[0].strip("= ") for each in chat.messages("news")]
    assert sorted(titles) == ["Season 1 is over", "Yesterday's puzzle · 23 Mar 2031"]


@in_terminal
async def test_a_refusal_is_logged_once_a_week_for_a_channel(chat, finish, until, monkeypatch):
    async def refuse(*_):
        raise ChannelClosed

    monkeypatch.setattr(chat.chats[0]._platform, "post", refuse)
    counts = []
    for day in 0, 1, 6, 8, 9:
        await settle(chat, f"announce_channel #{'den' if day == 9 else 'news'}")
        await until(THURSDAY + day * DAY_SECONDS - HOUR_SECONDS)
        await finish(p1=5)
        await until(THURSDAY + day * DAY_SECONDS)
        counts.append((await log(chat)).count("puzzle's recap could not be posted"))
    assert counts == [1, 1, 1, 2, 3]
    assert "recap could not be posted in #den" in (await chat.type("you", "admin overview")).text


@in_terminal
async def test_it_is_in_the_servers_language_or_else_the_admins(chat, house, finish, until):
    request = Request("edit", Place(HOME, "lobby"), "you", language="de")
    await house.config.change_settings(request, {"announce_channel": "den"})
    for day, setting in enumerate(["daily_chips 1", "language es"]):
        await settle(chat, setting)
        await finish(p1=5)
        await until(THURSDAY + day * DAY_SECONDS)
    titles = [each.text.splitlines()[0].strip("= ") for each in chat.messages("den")]
    assert titles == ["Das Rätsel von gestern · 19.03.2031", "El reto de ayer · 20 mar 2031"]


@in_terminal
async def test_where_play_is_not_allowed_it_says_where_to_go(chat, finish, until):
    assert "Play is not allowed in #news" in await settle(chat, "channels #lobby")
    await finish(p1=5)
    await until(THURSDAY)
    assert "Today's puzzle is ready in #lobby." in chat.table("news").text


@in_terminal
async def test_a_damaged_streak_starts_over(chat, redis, finish, until):
    await finish(p1=5)
    await until(THURSDAY)
    await redis.hset(keys_of(HOME).declared(stored.PUZZLE_STREAK.of()), "json", "{")
    for day in 1, 2:
        await finish(p1=5)
        await until(THURSDAY + day * DAY_SECONDS)
    assert streaks(chat) == ["1 day", "1 day", "2 days"]


@in_terminal
async def test_a_restored_backup_keeps_the_day(chat, redis, redis_url, tmp_path, finish, until):
    await finish(p1=5)
    await save(redis, settings_at(redis_url), tmp_path / "backup")
    await redis.flushall()
    await load_exactly(redis_url, tmp_path / "backup")
    await until(THURSDAY)
    assert posts(chat) == [["5/5: @p1", "This server's streak: 1 day"]]


async def test_the_form_warns_until_there_is_a_channel(chat):
    async def submit(**values):
        panel = (await chat.type("you", "admin settings")).last
        form = (await chat.click("you", panel, "Puzzle recap")).form
        return (await chat.submit("you", form, **values)).text

    assert "recap is not posted until you set announce_channel" in await submit(puzzle_recap="yes")
    saved = await submit(announce_channel=["#news"])
    assert ("Puzzle recap: yes" in saved, "not posted" in saved) == (True, False)
