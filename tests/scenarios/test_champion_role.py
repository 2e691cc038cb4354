"""The champion's role is with the winners of the latest tournament and of the last season."""

import pytest

from core.house.model.champions import Honours, Title
from core.house.model.place import Place
from core.house.store import stored
from core.house.store.changes import Append
from core.house.store.request import Request
from core.house.titles.champions import pass_champion_role
from tests.bot.stores import contents
from tests.scenarios.conftest import on_discord
from tests.scenarios.roles import buy, id_of, logged, sell, server_of, visit_shop, with_roles
from tests.scenarios.steps import confirm
from tests.scenarios.tournaments import EIGHT, begin, deal_to

pytestmark = on_discord


@pytest.fixture
def set_role(chat, house):
    async def set_role(typed):
        await chat.type("you", f"admin settings champion_role {typed}")
        await house.settled()

    return set_role


@pytest.fixture
async def guild(chat, set_role):
    guild = with_roles(chat, "champ", "king")
    await set_role("@&champ")
    return guild


@pytest.fixture
def contest(chat, house, clock):
    """End a tournament or a season, with the winners of each kind of title."""

    async def contest(entrants=4, **winners):
        titles = tuple(
            Title(kind, tuple(id_of(chat, name) for name in names.split()), 1)
            for kind, names in winners.items()
        )
        honours = Honours(clock(), titles, int("tournament" not in winners), entrants)
        await house.context.write(
            Request.by_house(Place(server_of(chat))),
            Append(stored.CHAMPIONS.of(), honours),
            *pass_champion_role(server_of(chat), clock()),
        )
        await house.settled()

    return contest


async def test_a_tournament_crowns_its_winner(chat, house, cards, guild, wait):
    cards.stack(deal_to("win", "push", "push", "push") + deal_to(*["push"] * 4) * 2)
    await begin(chat, *EIGHT[:4])
    await wait(120)
    for _ in range(3):
        for person in EIGHT[:4]:
            await chat.type(person, "bet 100")
        for person in EIGHT[:4] * 2:  # Each hand begins with another player.
            await chat.type(person, "play stand")
        await wait(0)
    await house.settled()
    (honours,) = await house.context.read(server_of(chat), stored.CHAMPIONS.of())
    assert honours.titles[0].holders == (id_of(chat, *guild.holders("champ")),)


async def test_the_role_passes_on_after_a_contest_of_four(guild, contest):
    await contest(tournament="p1 p2")
    await contest(season="p2", win="p3", accuracy="p4")
    assert guild.holders("champ") == {"p1", "p2", "p3"}
    await contest(tournament="p5", entrants=3)
    await contest(season="p5", win="p5", entrants=3)
    assert guild.holders("champ") == {"p1", "p2", "p3"}
    await contest(tournament="p6")
    assert guild.holders("champ") == {"p2", "p3", "p6"}
    await contest(win="p6")
    assert guild.holders("champ") == {"p6"}


async def test_the_role_follows_the_setting(chat, house, guild, contest, set_role):
    await contest(tournament="p1")
    await set_role("@&king")
    assert guild.held["p1"] == {"king"}
    await set_role("none")
    assert guild.held["p1"] == set()
    before = chat.fake.requests.total()
    await contest(tournament="p2")
    assert chat.fake.requests.total() == before
    assert await house.store.names(server_of(chat), stored.JOB) == []
    await set_role("@&champ")
    assert guild.holders("champ") == {"p2"}


async def test_a_role_that_is_bought_and_won_stays_while_either_holds_it(
    chat, house, guild, contest, wait
):
    await sell(chat, terms="days 1", role="champ")
    await contest(tournament="p1")
    for person in "p1", "p2":
        await buy(chat, person)
    await contest(tournament="p2")
    assert guild.holders("champ") == {"p1", "p2"}
    await wait(24 * 3600)
    await house.settled()
    assert guild.holders("champ") == {"p2"}


async def test_a_ban_suspends_the_role(chat, house, guild, contest, wait):
    await chat.type("you", "admin ban @p1 1h")
    await contest(tournament="p1 p2")
    assert guild.holders("champ") == {"p2"}
    await chat.type("you", "admin ban @p2")
    await house.settled()
    await wait(3600)
    await house.settled()
    assert guild.holders("champ") == {"p1"}
    await chat.type("you", "admin unban @p2")
    await house.settled()
    assert guild.holders("champ") == {"p1", "p2"}


async def test_a_role_that_has_become_unsafe_is_removed_but_not_given(chat, house, guild, contest):
    await contest(tournament="p1")
    guild.overwrite("lobby", "champ", mention_everyone=True)
    for _ in range(2):
        await contest(tournament="p2")
    assert guild.holders("champ") == set()
    assert await logged(chat, house, "role refused") == [("p2", "powerful in a channel")]


async def test_a_winner_who_had_left_gets_the_role_at_the_shop(chat, house, guild, contest):
    guild.leave("p1")
    await contest(tournament="p1")
    guild.join("p1")
    await visit_shop(chat, house, "p1")
    assert guild.holders("champ") == {"p1"}


async def test_only_a_new_win_brings_back_a_role_that_was_lost(clock, guild, contest):
    await contest(tournament="p1")
    guild.held["p1"].clear()
    for winners, holders in ({"season": "p2"}, {"p2"}), ({"tournament": "p1"}, {"p1", "p2"}):
        clock.advance(1)
        await contest(**winners)
        assert guild.holders("champ") == holders


async def test_the_setting_says_what_is_odd_about_a_role(chat, guild):
    async def setting(typed):
        return (await chat.type("you", f"admin settings champion_role {typed}")).text

    both = "both for sale and the champion's role"
    assert "Everyone has that role" in await setting("@everyone")
    assert both in (await sell(chat, role="champ")).text
    assert both not in (await sell(chat, "King", role="king")).text
    assert both in await setting("@&king")


async def test_a_forgotten_champion_is_not_crowned_again(chat, redis, guild, contest):
    await contest(tournament="p1")
    await confirm(chat, "p1", "me forget")
    await contest(season="p2")
    assert guild.holders("champ") == {"p2"}
    assert id_of(chat, "p1") not in str(await contents(redis))
    await contest(tournament="p1")  # As if the erasure had yet to reach the champions.
    assert guild.holders("champ") == {"p2"}
