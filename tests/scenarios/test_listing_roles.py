"""Which roles an admin may have Upcard give."""

from urllib.parse import parse_qs, urlsplit

import pytest
from discord import Permissions

from adapters.discord.login import PERMISSIONS
from core.house.store.changes import save_config
from tests.scenarios.conftest import on_discord
from tests.scenarios.roles import id_of, sell, server_of, with_roles

LISTED = "is now in"


async def appoint(chat, house, **access):
    config = await house.config.of(server_of(chat))
    config = config.with_changes(access=config.access.model_copy(update=access))
    await house.store.commit(server_of(chat), "appoint", 0, [save_config(config)])


@pytest.mark.parametrize("chat", ["slack", "terminal"], indirect=True)
async def test_a_chat_without_roles_says_so(chat):
    assert "This chat has no roles" in (await sell(chat)).text


@on_discord
async def test_each_refusal_names_its_cause(chat, house):
    guild = with_roles(chat, "staff", "helper", "vip")
    guild.add_role("booster", is_managed=True)
    guild.add_role("royal", position=99)
    guild.add_role("mod", kick_members=True)
    guild.overwrite("help", "helper", manage_messages=True)
    await appoint(chat, house, manager_roles=(guild.role_id("staff"),))
    for typed, cause in {
        "@everyone": "Everyone has that role",
        f"<@&{guild.id}>": "Everyone has that role",
        "@&deleted": "no longer exists",
        "@&booster": "@booster belongs to a bot",
        "@&royal": "@royal is not below my own role",
        "@&staff": "@staff makes its members managers",
        "@&mod": "@mod has Administrator, or a Manage, Kick",
        "@&helper": "See the permissions of #help.",
        "@p1": "is not a role",
        "@&vip @&mod": "is not a role",
    }.items():
        assert cause in (await chat.type("you", f"admin shop add VIP price 5 role {typed}")).text
    chat.fake.faults.plan("error", "guild_channels")
    assert "could not read this server's roles" in (await sell(chat)).text
    bare_id = guild.role_id("vip")
    assert LISTED in (await chat.type("you", f"admin shop add VIP price 5 role {bare_id}")).text
    assert not chat.fake.refusals


@on_discord
async def test_being_a_manager_or_an_admin_is_not_enough(chat, house):
    guild = with_roles(chat, "vip")
    guild.add_role("senior", position=2, manage_roles=True)
    await appoint(chat, house, managers=(id_of(chat, "p1"),))
    chat.set_admin("p2", True)
    for person in "p1", "p2":
        assert "could give @vip by hand" in (await sell(chat, admin=person)).text
    guild.held["p1"].add("senior")
    assert LISTED in (await sell(chat, admin="p1")).text


@on_discord
async def test_manage_roles_is_asked_for_with_a_link(chat):
    guild = chat.fake.guild()
    guild.add_role("vip")
    (link,) = (await sell(chat)).last.links
    query = parse_qs(urlsplit(link).query)
    assert not PERMISSIONS.manage_roles
    assert Permissions(int(*query["permissions"])) == PERMISSIONS | Permissions(manage_roles=True)
    assert (query["client_id"], query["guild_id"]) == ([chat.fake.application_id], [guild.id])
    guild.let_bot_manage_roles()
    assert LISTED in (await sell(chat)).text
