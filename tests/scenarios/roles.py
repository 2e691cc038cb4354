"""Steps with roles, on Discord."""

from core.house.model.place import Server
from core.house.store import stored
from tests.scenarios.steps import confirm


def server_of(chat):
    return Server("discord", chat.fake.guild().id)


def id_of(chat, person):
    return chat.fake.directory.id("person", person)


def with_roles(chat, *names):
    """Return the server, where the bot may now give those roles."""
    guild = chat.fake.guild()
    guild.let_bot_manage_roles()
    for name in names:
        guild.add_role(name)
    return guild


async def sell(chat, title="VIP", terms="", role="vip", admin="you"):
    return await chat.type(admin, f"admin shop add {title} price 100 {terms} role @&{role}")


async def buy(chat, person, title="VIP"):
    return await confirm(chat, person, f"shop buy {title}")


async def buy_in_an_outage(chat, person):
    """Discord fails the two checks and the job's first pass, so that the role stays owed."""
    chat.fake.faults.plan("error", "member", times=3)
    return await buy(chat, person)


async def visit_shop(chat, house, person):
    await chat.type(person, "shop")
    await house.settled()


async def logged(chat, house, act):
    """Whom each such entry of the admin log is about, and its problem, oldest first."""
    entries = reversed(await house.context.read(server_of(chat), stored.ADMIN_LOG.of()))
    names = chat.fake.directory.names
    return [(names.get(each.about), each.role_problem[0]) for each in entries if each.act == act]
