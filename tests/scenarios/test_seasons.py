"""Seasons that end by themselves, their prizes, and their settings."""

from datetime import datetime

import pytest

from bot.backups.saving import save
from core.chat.platform import ChannelClosed
from core.house.chips import season_prizes
from core.house.chips.credit import WALLET_CAP
from core.house.coaching import grading
from core.house.house import House
from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS, moment_of
from core.house.model.place import Place, Server
from core.house.model.refusals import RoleIsListed
from core.house.model.shop import Listing, Shop
from core.house.scheduling import jobs
from core.house.servers.seasons import SeasonClock
from core.house.store import stored
from core.house.store.changes import Put
from core.house.store.request import Request
from tests.bot.stores import at as settings_at
from tests.bot.stores import load_exactly
from tests.scenarios.conftest import in_terminal, on_discord, platforms_only
from tests.scenarios.roles import with_roles
from tests.scenarios.steps import balance, confirm
from tests.scenarios.test_interrupted_work import stop_after
from tests.scenarios.tournaments import LOSS, WIN, enter

__all__ = ["stop_after"]

HOME = Server("terminal", "home")
PEOPLE = "p1", "p2", "p3", "p4"


def at(text, zone="UTC"):
    return moment_of(datetime.fromisoformat(text), zone)


WEDNESDAY, MONDAY = at("2031-03-19 12:00"), at("2031-03-24")


@pytest.fixture
def until(clock, wait, house):
    """Let the time come, and all that it brings be done."""

    async def until(moment):
        for seconds in moment - clock(), 5, 5:
            await wait(seconds)
            await house.settled()

    return until


@pytest.fixture
def play(chat, cards):
    async def play(person, bet, hand=WIN):
        cards.stack(hand)
        await chat.type(person, f"solo {bet}")
        await chat.type(person, "solo stand")

    return play


@pytest.fixture
async def weekly(chat, clock, play):
    """On a Wednesday, p1 has the largest net with 1,400 chips, and p2 the biggest win."""
    clock.advance(WEDNESDAY - clock())
    await settle(chat, "season_length weekly", "season_prize 100", "announce_channel #news")
    for person, bet in ("p1", 200), ("p1", 200), ("p2", 300), ("p3", 10), ("p4", 10):
        await play(person, bet)


async def settle(chat, *settings):
    for each in settings:
        answer = await chat.type("you", f"admin settings {each}")
    return answer.text


async def wallets(house):
    held = (await house.store.books.holdings(HOME)).wallets
    return [held.get(each) for each in PEOPLE]


async def season(house):
    return (await house.config.of(HOME)).season


async def log(chat):
    return (await chat.type("you", "admin log")).text


@pytest.mark.usefixtures("weekly")
async def test_a_week_ends_its_season_pays_and_says_so(chat, until):
    await until(MONDAY - 11)
    assert chat.messages("news") == []
    await until(MONDAY)
    (told,) = chat.messages("news")
    assert "Largest net winner: @p1, +400 · prize: 100 chips" in told.text
    assert "Biggest win: @p2, +300 · prize: 100 chips" in told.text
    assert "You won 100 chips in season 1" in (await chat.type("p1", "stats")).text
    assert [await balance(chat, each) for each in PEOPLE] == [1500, 1400, 1010, 1010]
    assert "Automatic" in await log(chat)

    await until(MONDAY + 7 * DAY_SECONDS)  # Nobody has played, so there is nothing to post.
    assert "Season 3 ends" in await settle(chat, "")
    assert len(chat.messages("news")) == 1


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_the_end_follows_the_length_the_zone_and_its_clock_change(chat, house, until):
    await settle(chat, "timezone Europe/Berlin")
    await until(MONDAY - HOUR_SECONDS)
    assert await season(house) == 2
    await until(at("2031-03-26"))
    await settle(chat, "season_length monthly")
    await until(at("2031-03-31 23:59", "Europe/Berlin"))
    assert await season(house) == 2
    await until(at("2031-04-01", "Europe/Berlin"))
    assert await season(house) == 3

    await until(at("2031-04-17"))
    await settle(chat, "season_length weekly")
    assert (await house.config.of(HOME)).season_ends_at == at("2031-04-21", "Europe/Berlin")
    await settle(chat, "season_length manual")
    await until(at("2031-06-01"))
    assert (await season(house), await house.store.names(HOME, stored.JOB)) == (3, [])


@in_terminal
@pytest.mark.usefixtures("weekly")
@pytest.mark.parametrize(("hours", "weeks"), [(25, 0), (23, 1)])
async def test_no_season_ends_by_itself_in_its_first_day(chat, house, until, hours, weeks):
    await until(MONDAY - hours * HOUR_SECONDS)
    await confirm(chat, "you", "admin season end")
    assert (len(chat.messages("news")), chat.messages()) == (1, [])
    assert (await house.config.of(HOME)).season_ends_at == MONDAY + weeks * 7 * DAY_SECONDS
    await until(MONDAY)
    assert await season(house) == 3 - weeks


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_after_an_outage_two_processes_end_one_season(chat, house, clock, until):
    clock.advance(MONDAY + 30 * DAY_SECONDS - clock())
    other = House(house.store, clock)
    for each in house, other:  # As when a lease has run out under a process that goes on.
        each.jobs.background.start(SeasonClock(place=Place(HOME), language="").timer)
    await other.settled()
    await until(clock() + 60)
    assert (await season(house), await wallets(house)) == (2, [1500, 1400, 1010, 1010])
    assert len(chat.messages("news")) == 1


@in_terminal
@pytest.mark.usefixtures("weekly")
@pytest.mark.parametrize("commits", range(5))
async def test_a_stop_at_any_commit_pays_each_chip_once(
    chat, house, until, stop_after, commits, monkeypatch
):
    monkeypatch.setattr(season_prizes, "_PAID_AT_ONCE", 1)
    await until(MONDAY - 60)
    with stop_after(commits):
        await until(MONDAY)
    await until(MONDAY + 9 * DAY_SECONDS)
    assert await wallets(house) == [1500, 1400, 1010, 1010]
    assert len(chat.messages("news")) == 1
    if commits < 2:  # The season had not ended before the outage, and only one ends after it.
        assert await season(house) == 2


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_an_end_that_is_dropped_stops_no_later_one(house, until, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "MOST_FAILURES", 0)
        await until(MONDAY)
    await until(MONDAY + 60)
    assert await season(house) == 1
    await until(MONDAY + 7 * DAY_SECONDS)
    assert await season(house) == 2


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_an_end_waits_out_a_reset(chat, house, until, stop_after):
    await until(MONDAY - 11)
    with stop_after(1):
        await confirm(chat, "you", "admin chips reset")
    await until(MONDAY)
    acts = [each.act for each in await house.context.read(HOME, stored.ADMIN_LOG.of())]
    assert (acts[:2], await wallets(house)) == (["season end", "chips reset"], [1000] * 4)


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_prizes_come_after_a_reset_and_no_tournament_holds_the_end_up(chat, house):
    await enter(chat, "p3", "p4")
    await confirm(chat, "you", "admin season end reset")
    assert await wallets(house) == [1100, 1100, 1000, 1000]


@in_terminal
@pytest.mark.parametrize("at_once", [1, 10])
async def test_ties_share_every_chip_and_accuracy_earns_none(
    chat, house, play, monkeypatch, at_once
):
    monkeypatch.setattr(season_prizes, "_PAID_AT_ONCE", at_once)
    monkeypatch.setattr(grading, "RANKED_FROM_DECISIONS", 1)
    await settle(chat, "season_prize 100")
    for person in PEOPLE:
        await play(person, 10, LOSS if person == "p4" else WIN)
    await confirm(chat, "you", "admin season end")
    assert sorted(await wallets(house)) == [990, 1076, 1076, 1078]
    told = chat.messages()[0].text
    assert (told.count("shared prize: 100 chips"), "Best accuracy" in told) == (2, True)


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_with_three_players_there_is_no_prize(chat, house, until):
    await chat.type("you", "admin ban @p4")
    await until(MONDAY)
    assert await wallets(house) == [1400, 1300, 1010, 1010]
    assert "fewer than 4 people played" in chat.messages("news")[0].text


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_a_winner_who_is_banned_or_erased_before_the_payment_gets_nothing(
    chat, house, until, stop_after
):
    with stop_after(2):
        await confirm(chat, "you", "admin season end")
    await chat.type("you", "admin ban @p1")
    await confirm(chat, "p2", "me forget")
    await until(WEDNESDAY + 60)
    assert (await season(house), await wallets(house)) == (2, [1400, None, 1010, 1010])


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_a_prize_fills_a_wallet_to_its_cap(chat, house, until):
    await chat.type("you", f"admin chips set @p1 {WALLET_CAP - 30}")
    await until(MONDAY)
    assert (await wallets(house))[:2] == [WALLET_CAP, 1400]


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_without_a_channel_nothing_is_posted(chat, house, until):
    assert "set announce_channel" in await settle(chat, "announce_channel none")
    await until(MONDAY)
    assert (await season(house), chat.messages("news"), chat.messages()) == (2, [], [])


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_it_is_posted_in_the_servers_language_or_else_the_admins(chat, house, until, play):
    request = Request("edit", Place(HOME, "lobby"), "you", language="de")
    await house.config.change_settings(request, {"announce_channel": "den"})
    await until(MONDAY)
    await play("p1", 10)
    await settle(chat, "language es")
    await until(MONDAY + 7 * DAY_SECONDS)
    first, second = chat.messages("den")
    assert ("Saison 1" in first.text, "temporada 2" in second.text.lower()) == (True, True)


@platforms_only
@pytest.mark.usefixtures("weekly")
async def test_the_log_says_once_that_it_could_not_be_posted(chat, until, monkeypatch):
    async def refuse(*_):
        raise ChannelClosed

    monkeypatch.setattr(chat.chats[0]._platform, "post", refuse)
    await until(MONDAY)
    await until(MONDAY + 60)
    assert (await log(chat)).count("could not be posted in #news") == 1


async def test_the_form_sets_and_clears_them(chat):
    async def form():
        panel = (await chat.type("you", "admin settings")).last
        return (await chat.click("you", panel, "Seasons")).form

    empty, has_roles = await form(), chat.chats[0]._platform.has_roles
    assert ("champion_role" in empty.values) == has_roles
    values = {"season_length": "monthly", "season_prize": "5k", "announce_channel": ["#news"]}
    saved = (await chat.submit("you", empty, **values)).text
    for line in "length: monthly", "prize: 5,000", "channel: #news", "Season 1 ends":
        assert line in saved
    assert ("champion_role" in saved) == has_roles
    assert "channel: #news" in (await chat.submit("you", await form(), season_prize="1")).text
    assert "channel: none" in (await chat.submit("you", await form(), announce_channel=[])).text


@pytest.mark.parametrize("typed", ["@p1", "#news #den", "news"])
async def test_only_one_channel_will_do(chat, typed):
    assert "Allowed: a channel, or none" in await settle(chat, f"announce_channel {typed}")


@on_discord
async def test_another_servers_channel_is_refused(chat):
    foreign = chat.fake.channel("lobby", "away").id
    assert "of this server" in await settle(chat, f"announce_channel <#{foreign}>")


@on_discord
@pytest.mark.usefixtures("weekly")
async def test_the_champions_role_is_checked_as_it_changes_and_passes_at_the_end(chat, until):
    guild = with_roles(chat, "champion")
    guild.add_role("mod", ban_members=True)
    assert "Settings saved" not in await settle(chat, "champion_role @&mod")
    panel = (await chat.type("you", "admin settings champion_role @&champion")).last
    assert "Champion role: @" in panel.text

    guild.let_bot_manage_roles(False)
    form = (await chat.click("you", panel, "Seasons")).form
    assert "Settings saved" in (await chat.submit("you", form, season_prize="7")).text
    guild.let_bot_manage_roles()
    await until(MONDAY)
    assert guild.holders("champion") == {"p1", "p2"}


@pytest.mark.parametrize("chat", ["slack", "terminal"], indirect=True)
async def test_where_there_are_no_roles_there_is_no_champion_role(chat):
    assert "This chat has no roles" in await settle(chat, "champion_role none")


async def test_no_role_that_is_given_makes_managers(house, monkeypatch):
    def by_admin():
        return Request.by_house(Place(HOME, "lobby"))._replace(person="you")

    async def list_role_after_reading(server, key):
        found = await read(server, key)
        if key == stored.SHOP.of() and found is None:
            shop = Shop((Listing("a", "VIP", 5, role="vip"),), revision=1)
            await house.context.commit(by_admin(), [Put(key, shop)])
        return found

    read = house.context.read
    monkeypatch.setattr(house.context, "read", list_role_after_reading)
    await house.config.change_settings(by_admin(), {"champion_role": "champion"})
    for role in "vip", "champion":
        with pytest.raises(RoleIsListed):
            await house.config.change_access(by_admin(), {"manager_roles": [role]})
    await house.config.change_access(by_admin(), {"manager_roles": ["staff"]})
    with pytest.raises(RoleIsListed):
        await house.config.change_settings(by_admin(), {"champion_role": "staff"})


@in_terminal
@pytest.mark.usefixtures("weekly")
async def test_a_restored_backup_keeps_the_calendar(house, redis, redis_url, tmp_path, until):
    await save(redis, settings_at(redis_url), tmp_path / "backup")
    await redis.flushall()
    await load_exactly(redis_url, tmp_path / "backup")
    await until(MONDAY)
    assert await wallets(house) == [1500, 1400, 1010, 1010]
