"""The roles that come with titles are with the right people, whatever happens meanwhile."""

import asyncio

import pytest

from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from bot.commands.backup import back_up
from bot.commands.restore import restore
from core.house.chips.reset import Reset
from core.house.house import House
from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Place
from core.house.store import stored
from core.house.store.changes import Delete
from core.house.store.request import Request
from core.house.titles import roles
from core.house.titles.role_checks import REFUSAL_SECONDS
from core.house.titles.role_service import LATEST_ARRIVAL_SECONDS
from tests.bot.stores import at, contents
from tests.core.house.conftest import dying_after
from tests.fakes.client import until
from tests.scenarios.conftest import on_discord
from tests.scenarios.roles import (
    buy,
    buy_in_an_outage,
    id_of,
    logged,
    sell,
    server_of,
    visit_shop,
    with_roles,
)
from tests.scenarios.steps import balance, confirm, seat

pytestmark = on_discord

ROLE_ROUTES = "guild", "guild_channels", "member", "give_role", "take_role"
DOUBT_SECONDS = 2 * LATEST_ARRIVAL_SECONDS


@pytest.fixture
async def guild(chat):
    """A server that rents the role vip out by the day, as the title VIP."""
    guild = with_roles(chat, "vip")
    await sell(chat, terms="days 1")
    return guild


@pytest.fixture
def wait(wait, house):
    """Let the jobs finish too."""

    async def wait_for_jobs(seconds):
        await wait(seconds)
        await house.settled()

    return wait_for_jobs


@pytest.fixture
def service(chat):
    return chat.fake.connections[0].roles


@pytest.fixture
def other_process(chat, redis, clock, service):
    def start():
        other = House(RedisStore(redis), clock)
        other.roles.services["discord"] = service
        return other

    return start


async def sweep(house, chat):
    await house.scheduler(chat.fake.connections[0]).sweep()
    await house.settled()


async def jobs_of(chat, house):
    return await house.store.names(server_of(chat), stored.JOB)


def role_requests(chat):
    return sum(chat.fake.requests[route] for route in ROLE_ROUTES)


async def test_a_rented_role_lasts_as_long_as_the_rental(chat, house, guild, wait):
    await buy(chat, "p1")
    assert guild.holders("vip") == {"p1"}
    await buy(chat, "p1")
    await wait(2 * DAY_SECONDS - 1)
    assert guild.holders("vip") == {"p1"}
    await wait(1)
    assert (guild.holders("vip"), await balance(chat, "p1")) == (set(), 800)
    assert (chat.fake.requests["give_role"], await jobs_of(chat, house)) == (1, [])


async def test_a_role_stays_if_given_by_hand_or_held_by_another_title(chat, guild, wait):
    await sell(chat, "Patron")
    guild.held["p1"].add("vip")
    for person, title in ("p1", "VIP"), ("p2", "VIP"), ("p2", "Patron"), ("p3", "VIP"):
        await buy(chat, person, title)
    await wait(DAY_SECONDS)
    assert (guild.holders("vip"), await balance(chat, "p1")) == ({"p1", "p2"}, 900)


@pytest.mark.parametrize(
    ("upset", "problem", "told"),
    [
        (lambda g: g.delete_role("vip"), "gone", "no longer exists"),
        (lambda g: g.add_role("vip", ban_members=True), "powerful", "cannot be bought"),
        (lambda g: g.add_role("vip", position=99), "too high", "not below my own"),
        (lambda g: g.let_bot_manage_roles(False), "no permission", "Manage Roles"),
        (lambda g: g.leave("p1"), "left", "has left"),
        (lambda g: setattr(g, "demands_two_factor", True), "two-factor", "two-factor"),
    ],
)
async def test_a_role_that_cannot_be_given_is_not_offered_or_is_refunded(
    chat, house, guild, wait, upset, problem, told
):
    upset(guild)
    if problem != "two-factor":
        for _ in range(2):
            assert told in (await chat.type("p1", "shop buy VIP")).text
        logs = [] if problem == "left" else [(None, problem)]
        assert await logged(chat, house, "role refused") == logs
    chat.fake.faults.plan("error", "member", times=2)  # So neither check sees the cause.
    assert told in (await buy(chat, "p1")).text
    await wait(0)
    assert (guild.holders("vip"), await balance(chat, "p1")) == (set(), 1000)
    logs = [("p1", problem)] if problem in ("left", "two-factor") else []  # Others are no news.
    assert await logged(chat, house, "purchase undone") == logs
    assert told in (await chat.type("you", "admin log")).text
    assert chat.fake.requests["give_role"] == (problem == "two-factor")  # A 403 is held against us.
    assert await jobs_of(chat, house) == []


async def test_a_refund_waits_for_a_reset(chat, house, clock, guild, wait, caplog):
    await buy_in_an_outage(chat, "p1")
    guild.delete_role("vip")
    reset = Reset(place=Place(server_of(chat)), admin="")
    await house.context.write(Request.by_house(reset.place), *reset.begin(0, clock() + 3600))
    await wait(5)
    assert await balance(chat, "p1") == 900
    await house.context.write(Request.by_house(reset.place), Delete(stored.JOB.of(reset.name)))
    await wait(30)
    assert await balance(chat, "p1") == 1000
    assert "A job could not go on" not in caplog.text


async def test_an_outage_is_waited_out_with_growing_pauses(chat, guild, wait, caplog):
    chat.fake.faults.plan("error", "give_role", times=3)
    await buy(chat, "p1")
    for seconds, attempts in (4, 1), (1, 2), (9, 2), (1, 3), (19, 3), (1, 4):
        await wait(seconds)
        assert chat.fake.requests["give_role"] == attempts
    assert (guild.holders("vip"), await balance(chat, "p1")) == ({"p1"}, 900)
    assert caplog.text.count("roles could not be updated") == 1


async def test_a_rental_that_ends_before_its_role_is_given_is_refunded(chat, house, guild, wait):
    chat.fake.faults.plan("error", "give_role")
    await buy(chat, "p1")
    await wait(DAY_SECONDS)
    assert (guild.holders("vip"), await balance(chat, "p1")) == (set(), 1000)
    assert await logged(chat, house, "purchase undone") == [("p1", "too late")]


async def test_a_refused_removal_is_logged_once_and_done_when_it_can_be(chat, house, guild, wait):
    await buy(chat, "p1")
    guild.let_bot_manage_roles(False)
    for _ in range(3):
        await wait(DAY_SECONDS)
    assert await logged(chat, house, "role refused") == [("p1", "no permission")]
    guild.let_bot_manage_roles()
    await wait(DAY_SECONDS)
    assert (guild.holders("vip"), chat.fake.requests["take_role"]) == (set(), 1)


async def test_visiting_the_shop_repeats_no_refused_request(chat, house, guild, wait):
    await buy(chat, "p1")
    guild.demands_two_factor = True
    await wait(DAY_SECONDS)
    await visit_shop(chat, house, "p1")
    assert chat.fake.requests["take_role"] == 1


async def test_a_restore_brings_back_rentals_and_owed_roles(chat, guild, wait, redis_url, tmp_path):
    await buy(chat, "p1")
    chat.fake.faults.plan("error", "give_role")
    await buy(chat, "p2")
    await back_up(at(redis_url), tmp_path / "saved")
    await restore(at(redis_url), tmp_path / "saved", overwrite=True)
    await wait(60)
    assert guild.holders("vip") == {"p1", "p2"}
    await wait(DAY_SECONDS)
    assert guild.holders("vip") == set()


async def test_a_role_comes_back_after_rejoining_but_not_after_a_moderator(
    chat, house, guild, wait
):
    await sell(chat, "Patron")
    for person in "p1", "p2":
        await buy(chat, person)
    guild.held["p2"].remove("vip")
    await visit_shop(chat, house, "p2")
    for person in "p1", "p2":
        guild.leave(person)
        guild.join(person)
        await visit_shop(chat, house, person)
    for title in "VIP", "Patron":
        assert "A moderator took @vip away" in (await chat.type("p2", f"shop buy {title}")).text
    assert guild.holders("vip") == {"p1"}
    assert [await balance(chat, person) for person in ("p1", "p2")] == [900, 900]
    await wait(DAY_SECONDS)
    await buy(chat, "p2")
    assert guild.holders("vip") == {"p2"}


async def test_an_unforeseeable_refusal_is_remembered_and_logged_once(chat, house, guild, wait):
    guild.demands_two_factor = True
    for attempts in 1, 2:
        await buy(chat, "p1")
        assert "two-factor" in (await chat.type("p2", "shop buy VIP")).text
        assert chat.fake.requests["give_role"] == attempts
        await wait(REFUSAL_SECONDS)
    assert await logged(chat, house, "purchase undone") == [("p1", "two-factor")]
    for guild.demands_two_factor, person in (False, "p2"), (True, "p3"):
        await buy(chat, person)
    assert guild.holders("vip") == {"p2"}
    assert (await logged(chat, house, "purchase undone"))[1:] == [("p3", "two-factor")]


async def test_a_rental_is_extended_only_with_its_role_in_place(chat, guild):
    async def extending():
        return await chat.type("p1", "shop buy VIP")

    await sell(chat, "Patron")
    await buy(chat, "p1")
    guild.leave("p1")
    guild.join("p1")
    question = (await extending()).last
    assert guild.holders("vip") == {"p1"}
    chat.fake.faults.plan("error", "member")
    assert "could not confirm" in (await extending()).text
    guild.delete_role("vip")
    assert "no longer exists" in (await chat.click("p1", question, "Pay 100")).text
    chat.fake.faults.plan("error", "member", times=2)
    assert "no longer exists" in (await buy(chat, "p1", "Patron")).text
    assert await balance(chat, "p1") == 900


async def test_an_undelivered_rental_is_refunded_though_it_is_bought_again(chat, clock, guild):
    await buy_in_an_outage(chat, "p1")
    clock.advance(DAY_SECONDS)
    assert "ended before I could give" in (await buy(chat, "p1")).text
    assert (guild.holders("vip"), await balance(chat, "p1")) == ({"p1"}, 900)


async def test_a_title_that_is_undone_later_leaves_the_table(chat, guild, wait):
    await seat(chat, "p1")
    await buy_in_an_outage(chat, "p1")
    assert "[VIP]" in chat.table().text
    guild.delete_role("vip")
    await wait(5)
    await seat(chat, "p2")
    assert "VIP" not in chat.table().text


async def test_a_reset_ends_a_refund_but_not_the_debt_of_a_role(chat, house, redis, guild, wait):
    await buy_in_an_outage(chat, "p1")
    await chat.type("p2", "daily")
    await damage(redis, chat, stored.BELONGINGS.of(id_of(chat, "p2")))
    await confirm(chat, "you", "admin chips reset")
    guild.leave("p1")
    await wait(5)
    guild.join("p1")
    await visit_shop(chat, house, "p1")
    assert (guild.holders("vip"), await balance(chat, "p1")) == ({"p1"}, 1000)


async def test_a_role_that_was_sold_makes_no_managers(chat, guild):
    guild.add_role("staff")
    await sell(chat, "Mistake", role="staff")
    await buy(chat, "p1")
    for title, role, answer in ("VIP", "vip", "has been sold"), ("Mistake", "staff", "saved"):
        await chat.type("you", f"admin shop remove {title}")
        assert answer in (await chat.type("you", f"admin settings managers @&{role}")).text


async def damage(redis, chat, key):
    await redis.hset(keys_of(server_of(chat)).declared(key), "json", "{")


async def test_a_damaged_shop_starts_anew_at_the_next_listing(chat, redis, guild):
    await damage(redis, chat, stored.SHOP.of())
    assert await balance(chat, "p1") == 1000
    for line in "shop", "shop buy VIP", "admin shop remove VIP":
        assert "list of titles is damaged" in (await chat.type("you", line)).text
    await sell(chat)
    assert "yours for good" in (await buy(chat, "p1")).text


async def test_damaged_titles_are_logged_once_and_start_anew(
    chat, house, redis, guild, wait, caplog
):
    await buy(chat, "p1")
    await damage(redis, chat, stored.BELONGINGS.of(id_of(chat, "p1")))
    await wait(DAY_SECONDS)
    assert "your titles is damaged" in (await chat.type("p1", "shop")).text
    await wait(5)
    assert await balance(chat, "p1") == 900
    assert caplog.text.count("could not be updated") == 1
    assert "A job could not go on" not in caplog.text
    assert "is yours, and ends" in (await buy(chat, "p1")).text


async def test_the_shop_does_not_wait_for_discord(chat, guild, service, monkeypatch):
    await buy(chat, "p1")
    member, answered = service.member, asyncio.Event()

    async def member_after_the_answer(*arguments):
        await answered.wait()
        return await member(*arguments)

    monkeypatch.setattr(service, "member", member_after_the_answer)
    monkeypatch.delattr(roles.Roles, "wait_for")
    assert "you wear it" in (await chat.type("p1", "shop")).text
    answered.set()


async def test_the_shop_asks_discord_nothing_for_someone_without_a_role(chat, guild):
    before = role_requests(chat)
    await chat.type("p1", "shop")
    await confirm(chat, "p1", "me forget")
    assert role_requests(chat) == before


@pytest.mark.parametrize("upset", ["none", "outage", "refusal"])
async def test_me_forget_gives_up_the_roles(chat, house, redis, guild, wait, upset):
    await buy(chat, "p1")
    if upset == "outage":
        chat.fake.faults.plan("error", "take_role")
    guild.let_bot_manage_roles(upset != "refusal")
    assert "Your data is erased" in (await confirm(chat, "p1", "me forget")).text
    if upset == "outage":
        await wait(5)
        await wait(DOUBT_SECONDS)
    assert id_of(chat, "p1") not in str(await contents(redis))
    assert guild.holders("vip") == ({"p1"} if upset == "refusal" else set())
    refusals = [(None, "no permission")] if upset == "refusal" else []
    assert await logged(chat, house, "role refused") == refusals


async def test_a_kill_at_any_commit_loses_no_role(chat, clock, guild, wait, other_process):
    for commits in range(4):
        # So the other process finds the job untouched.
        await buy_in_an_outage(chat, person := f"p{commits}")
        for seconds, holders in (5, {person}), (DAY_SECONDS, set()):
            clock.advance(seconds)
            await sweep(dying_after(commits, other_process()), chat)
            await wait(5)
            assert guild.holders("vip") == holders
        assert await balance(chat, person) == 900


async def test_a_grant_that_arrives_late_is_removed(chat, guild, wait):
    chat.fake.faults.plan("error", "give_role")
    await buy(chat, "p1")
    await confirm(chat, "p1", "me forget")
    await wait(LATEST_ARRIVAL_SECONDS)
    guild.held["p1"].add("vip")
    await wait(DOUBT_SECONDS)
    assert guild.holders("vip") == set()


async def test_a_removal_that_arrives_late_costs_no_new_rental_its_role(chat, guild, wait):
    await buy(chat, "p1")
    chat.fake.faults.plan("error", "take_role")
    await wait(DAY_SECONDS)
    await buy(chat, "p1")
    await wait(LATEST_ARRIVAL_SECONDS)
    guild.held["p1"].discard("vip")
    await wait(DOUBT_SECONDS)
    assert (guild.holders("vip"), await balance(chat, "p1")) == ({"p1"}, 800)


async def test_a_slow_process_is_overtaken_safely(
    chat, house, clock, guild, wait, service, other_process, monkeypatch
):
    give, release = service.give, asyncio.Event()

    async def give_slowly(*arguments):
        monkeypatch.setattr(service, "give", give)
        await release.wait()
        await give(*arguments)

    monkeypatch.setattr(service, "give", give_slowly)
    monkeypatch.setattr(roles, "WAIT_SECONDS", 0.2)
    await buy(chat, "p1")
    await until(lambda: service.give == give)
    clock.advance(5)
    await sweep(other := other_process(), chat)
    assert guild.holders("vip") == {"p1"}
    place = Place(server_of(chat))
    await other.erasures.forget(Request("forget", place, id_of(chat, "p1")))
    release.set()
    await house.settled()
    await wait(DOUBT_SECONDS)
    assert (guild.holders("vip"), await jobs_of(chat, house)) == (set(), [])


async def test_a_process_that_has_stalled_sends_no_request(chat, house, clock, guild, monkeypatch):
    commit = house.store.commit

    async def commit_and_stall(server, request, now, changes):
        if "state='giving'" in repr(changes):
            clock.advance(DOUBT_SECONDS)
        return await commit(server, request, now, changes)

    monkeypatch.setattr(house.store, "commit", commit_and_stall)
    await buy(chat, "p1")
    assert chat.fake.requests["give_role"] == 0
