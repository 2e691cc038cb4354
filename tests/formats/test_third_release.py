"""What format 3 stores, as `upcard backup` saved it at `SAVED_AT` after two days of play.

The server "home" is on both Discord and Slack. It has settings, channels' own rules, a shop, held
and earned titles, bans, a break, a forgotten person, an ended season, puzzles and a queued recap,
practice, a count drill, each kind of news, and each kind of entry in the admin log. On Discord it
also has roles, and a ledger that has overflowed. Its channels hold:

- #lobby: a split hand, a second player, a bot, and a bet for the next round
- #den: a hand of Pontoon, and a waiting list
- #cup and #final: a qualifier and a final, each in mid-hand
- #weekly and #paused: a series that takes entries, and one that is paused
- #past, #old and #fair: a tournament's result, and closed tables
- #attic: the copy of a damaged table

Two solo hands are open too. On the Discord servers "resetting", "importing", "ending" and "busy",
jobs were stopped before their end. The bot has greeted "new", and has left "away".

Only the shoe of #fair was not stacked. Each expiry was put off by a century before the backup.
"""

import json
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from pydantic import TypeAdapter

from adapters.redis.backup.archive import read_archive
from adapters.redis.layout import codec, ledger_lines
from adapters.redis.layout.compression import decompress
from adapters.redis.layout.key_values import RedisKeyValues
from adapters.redis.layout.keys import decode_timer, owner_of
from bot.commands.restore import restore
from bot.wiring import open_redis
from core.chat.commands import COMMANDS
from core.chat.text.stored_words import ADMIN_ACTS
from core.house.scheduling.jobs import Job
from core.house.store.declarations import DECLARATIONS, Document, Log, Record
from tests.bot.stores import at, load_exactly
from tests.fakes.client import Shown
from tests.fakes.discord import fake_discord
from tests.fakes.slack import fake_slack
from tests.scenarios.conftest import attach
from tests.scenarios.roles import with_roles
from tests.scenarios.steps import balance

BACKUP = Path(__file__).with_name("store-3.backup")
SAVED_AT = 1_800_180_000  # Sunday 17 January 2027, 10:00 UTC
SLACK_KEY = "dXBjYXJkLXRlc3RzLW9wZW4tc3RvcmUtZm9ybWF0LTM="
SLACK_TOKEN = "xoxb-fake-third-release"  # The backup holds it, encrypted with that key.


def listed(names):
    return {name.strip() for name in names.split(",")}


DECLARED = listed("""
    active, activity, announcement, bans, board, champions, config, count-drill, counting, crowned,
    earned, entrants, failing-roles, gifted, greeted, history, importing, job, log, news,
    paused-series, practice, profile, puzzle, puzzle-finishers, puzzle-marker, puzzle-positions,
    puzzle-streak, puzzle-try, recap, received, results, roles, round, shoe, shoes, shop, stats,
    table, titles, tournament, whereabouts
""")
OTHER_KEYS = listed("""
    announcements, applications, aside, balances, corrections, excluded, gifts, jobs, ledger, names,
    partners, paused, platforms, request, servers, tables, timers, tournaments, vault
""")
TIMERS = listed("table, solo, qualifier, tournament, tournament-message, announcement, recap, job")
JOBS = listed("""
    crowning, erasure, grade, import, puzzle-day-end, removal, reset, roles, season-clock,
    season-end, season-prizes, table-update
""")
NEWS = listed("""
    called-off bet, cancelled entry, correction, gift, lost place, missed entry, new title, placing,
    purchase undone, reset, season prize, stood hand
""")
ACTS = listed("""
    announcement failed, ban, chips grant, chips import, chips reset, chips set, chips take, close,
    ending unposted, import, job dropped, kick, purchase undone, recap failed, remove override,
    remove overrides, role refused, rules, season end, series cancel, series damaged, series paused,
    series resume, settings, shop add, shop remove, tournament cancel, tournament damaged,
    tournament missed, tournament open, tournament start, unban
""")

ANSWERS = [
    ("wiped", "balance", "An admin has reset everyone's chips."),
    ("granted", "balance", "An admin added 250 chips"),
    ("gifted", "balance", "@p1 gave you 40 chips.", "(forgotten) gave you 5 chips."),
    ("called_off", "balance", "called off", "80 chips"),
    ("champ", "balance", "You won 200 chips in season 1."),
    ("t1", "balance", "#1 of 4 in the tournament in #past", "prize is 420", "title Gold Cup"),
    ("absent", "balance", "#past went ahead without you. Your buy-in of 100"),
    ("let_down", "balance", "#attic was cancelled. Your buy-in of 100"),
    ("asleep", "balance", "it stood, and you won 60"),
    ("stood_up", "balance", "The waiting list in #den was closed"),
    ("p1", "daily", "already claimed"),
    ("p1", "shop", "Regular · 100 chips for 30 days", "you wear it · ends on 14 Feb"),
    ("rich", "shop buy Night Owl", "yours already"),
    ("p1", "stats", "Main game: net +150", "Side bets: 2 made, net +50", "in 2 of 5 decisions"),
    ("p1", "history @p1 1", "Seat 1 insures for 50", "hand 1: win, staked 200, got 400 back"),
    ("p1", "leaderboard week", "@champ +300", "@p1 [Regular] +200"),
    ("p1", "leaderboard champions", "Won by @t1, with a pool of 600", "winner: @champ, +300"),
    ("p1", "puzzle", "Streak: 3 days"),
    ("p2", "puzzle stand", "Hand 4 of 5"),
    ("p1", "practice stand", "your best: 2"),
    ("p2", "practice count", "You got to round 2 of 15."),
    ("banned", "daily", "The ban has no end."),
    ("resting", "join", "on a break", "16 Mar"),
    ("you", "admin chips grant @gone 5", "asked to be forgotten"),
    ("mod", "admin bans", "@suspended: The ban ends on 22 Jan", "@banned (spam)"),
    ("you", "admin settings", "Europe/Berlin", "Streak bonus: 25", "Season prize: 100"),
    ("you", "admin log", "tournament open in #weekly · buy-in 100 · repeat weekly"),
    (
        "you",
        "admin overview",
        "Imports +4,321",
        "Shop \N{MINUS SIGN}3,600",
        "@gifted (45)",
        "#weekly starts on 22 Jan",
        "The series in #paused is paused",
        "The season ends on 31 Jan",
    ),
]
DISCORD_ANSWERS = [
    ("refunded", "balance", "role of Patron, so the purchase is undone and 70 chips went back"),
    ("you", "admin ledger @veteran 999", "3 gift to @p2", "+7 admin grant: welcome"),
]


@cache
def saved():
    """The backup's entries, by the kind of their keys."""
    by_kind = {}
    with BACKUP.open("rb") as file:
        for entry in read_archive(file):
            kind = owner_of(entry.key)[1] or entry.key.split(":")[2 if "{" in entry.key else 1]
            by_kind.setdefault(kind, []).append(entry)
    return by_kind


def lines_of(kind):
    return [line for entry in saved()[kind] for line in entry.value]


def fields_of(kind, name):
    return [entry.as_hash()[name] for entry in saved()[kind]]


def without_new_fields(new, old):
    if isinstance(new, dict) and isinstance(old, dict):
        return {name: without_new_fields(new[name], old[name]) for name in new if name in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(without_new_fields, new, old))
    return new


def assert_read_whole(adapter, texts):
    for text in texts:
        old, new = json.loads(text), json.loads(adapter.dump_json(adapter.validate_json(text)))
        assert without_new_fields(new, old) == old


def test_it_holds_every_kind_of_stored_thing():
    timers = [decode_timer("", member) for member in lines_of("timers")[::2]]
    acts = {json.loads(line)["act"] for line in lines_of("log")}
    assert set(saved()) == DECLARED | OTHER_KEYS
    assert {timer.kind or "table" for timer in timers} == TIMERS
    assert set(fields_of("job", "kind")) == JOBS
    assert {json.loads(line)["kind"] for line in lines_of("news")} == NEWS
    assert acts == ACTS | {"preset european"}
    assert set(ADMIN_ACTS) >= ACTS


def test_every_value_is_read_with_no_field_dropped():
    declarations = {each.kind: each for each in DECLARATIONS}
    for kind in DECLARED:
        match declarations[kind]:
            case Document(type=adapter):
                assert_read_whole(adapter, fields_of(kind, "json"))
            case Record(type=adapter):
                assert_read_whole(adapter, [decompress(entry.value) for entry in saved()[kind]])
            case Log(type=TypeAdapter() as adapter):
                assert_read_whole(adapter, lines_of(kind))
    assert_read_whole(codec.STATE, fields_of("table", "state"))

    job_classes = {it.kind: it for it in Job.__subclasses__() if it.__module__.startswith("core.")}
    for job in map(json.loads, fields_of("job", "json")):
        assert_read_whole(TypeAdapter(job_classes[job["kind"]]), [job["state"]])

    for text in lines_of("ledger"):
        line = ledger_lines.decode("anyone", text)
        assert [line.wallet, line.staked, line.time] == json.loads(text)[:3]


@pytest.fixture
def clock(clock, monkeypatch):
    """The time of the backup, for a restore too."""
    clock.now = SAVED_AT
    monkeypatch.setattr("bot.commands.restore.time", SimpleNamespace(time=clock))
    return clock


@asynccontextmanager
async def discord(house, _redis):
    async with fake_discord() as (fake, chat):
        fake.clock = house.clock
        # The fake knows only the ids that it has met.
        for person in listed("p1, p2, p4, f1, f2, t1, t2, champ, gifted, banned, suspended"):
            fake.directory.id("person", person)
        for channel in listed("lobby, den, cup, final, weekly, paused, past, attic, news"):
            fake.channel(channel)
        for server in "resetting", "importing", "ending", "busy":
            fake.channel("lobby", server)
        with_roles(chat, "vip", "champion").held["p1"].add("vip")
        await attach(house, fake.connection(COMMANDS), chat)
        yield chat


@asynccontextmanager
async def slack(house, redis):
    async with fake_slack("oauth-socket") as (fake, chat):
        fake.clock = house.clock
        fake.grant("home", SLACK_TOKEN)
        options = fake.options(encryption_key=SLACK_KEY)
        await attach(house, fake.connection(RedisKeyValues(redis), options=options), chat)
        yield chat


@pytest.fixture
async def started(house, redis_url):
    """Start on the store as it was saved, as after an upgrade in place."""
    await load_exactly(redis_url, BACKUP)
    async with open_redis(at(redis_url)):
        pass


async def ask(chat, person, line, **where):
    return " ".join((await chat.type(person, line, **where)).text.split())


async def fire_timers(chat, house, clock, seconds):
    clock.advance(seconds)
    await chat.chats[0].scheduler.sweep()
    await house.settled()
    await chat.settled()


def posted(chat, channel, server="home"):
    return " ".join(" ".join(each.text for each in chat.messages(channel, server)).split())


async def check_answers(chat, answers):
    for person, line, *expected in answers:
        answer = await ask(chat, person, line)
        assert [each for each in expected if each not in answer] == [], answer
    assert "Passed." in await ask(chat, "p2", "verify", channel="fair")
    assert "@t2 stack 1,090" in await ask(chat, "p2", "tournament standings", channel="past")


async def finish_the_rounds(chat):
    for person in "p1", "p2":
        await chat.type(person, "play stand")
    assert [await balance(chat, each) for each in ("p1", "late")] == [2385, 970]
    for expected in "@p1 [Regular] 8♠ 3♠ K♥", "@p2 wins 50", "Basic bot 1 wins 10":
        assert expected in posted(chat, "lobby")

    assert "number 1 on its waiting list" in await ask(chat, "waiting", "join", channel="den")
    await chat.type("p4", "play stick", channel="den")
    assert "@p4 wins 100" in posted(chat, "den")
    assert "@p3 wins 40" in await ask(chat, "p3", "play stand")
    assert "Your stack is 1,100" in await ask(chat, "q1", "play stand", channel="cup")
    for person in "f1", "f2":
        await chat.type(person, "play stand", channel="final")
    assert "@f1 wins 200 🔴 @f2 loses 100" in posted(chat, "final")


@pytest.mark.usefixtures("started")
async def test_discord_has_what_was_stored_and_plays_on(house, redis):
    async with discord(house, redis) as chat:
        await check_answers(chat, ANSWERS + DISCORD_ANSWERS)
        old_message = Shown("1", buttons={"Double": "play:0123456789-0.1.3:double"})
        await chat.click("p1", old_message, "Double")
        await finish_the_rounds(chat)


@pytest.mark.usefixtures("started")
async def test_slack_has_what_was_stored_and_plays_on(house, redis):
    async with slack(house, redis) as chat:
        await check_answers(chat, ANSWERS)
        await chat.type("p1", "play double")
        await finish_the_rounds(chat)


async def test_a_restore_calls_off_the_rounds_and_the_timers_finish_all_else(
    house, redis, redis_url, clock
):
    await restore(at(redis_url), BACKUP)
    assert [each.discrepancies for each in await house.audit.run()] == [[]] * 8
    async with discord(house, redis) as chat:
        busy = chat.fake.guild("busy")
        busy.let_bot_manage_roles()
        busy.add_role("champion")
        for person, chips in ("p1", 2085), ("p4", 1000), ("p5", 1000), ("late", 1000):
            assert await balance(chat, person) == chips
        await fire_timers(chat, house, clock, 10)

        assert "Tournament final · hand 1 of 3" in posted(chat, "final")
        assert "This server's streak: 2 days" in posted(chat, "news")
        assert "Season 1 is over" in posted(chat, "lobby", "busy")
        assert "winner: @p1, +100" in await ask(
            chat, "p1", "leaderboard champions", server="ending"
        )
        assert busy.holders("champion") == {"p1"}
        for server, chips in ("resetting", 1000), ("importing", 777), ("busy", 1500):
            assert await balance(chat, "p1", server=server) == chips
        assert "forgotten" in await ask(chat, "you", "admin chips grant @p3 5", server="busy")
        assert "in 2 of 2 decisions" in await ask(chat, "p4", "stats", server="busy")
        assert "@p2" not in chat.table("lobby", "busy").text
        assert "(20 to 500)" in chat.table("lobby", "busy").text

        await fire_timers(chat, house, clock, 28 * 86_400)
        assert chat.fake.guild().holders("vip") == set()
        assert "You won 200 chips in season 2" in await ask(chat, "p1", "balance")
