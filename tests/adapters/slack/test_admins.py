"""Who is an admin: in a workspace, on Enterprise Grid, and in a shared channel."""

import pytest

from tests.adapters.slack.conftest import HOME
from tests.fakes.slack import GridAccount


@pytest.fixture
async def is_admin(bot):
    posted = await bot.post()

    async def is_admin(person):
        await bot.client.click(person, posted, "Hit")
        return (await bot.script.heard[-1].interaction.rights()).is_admin

    return is_admin


async def test_admins_and_owners_of_this_workspace_have_rights_until_they_lose_them(bot, is_admin):
    bot.slack.owners.add("p2")
    bot.slack.admins.add("guest")
    bot.slack.outsiders.add("guest")
    assert [await is_admin(p) for p in ("you", "p1", "p2", "guest")] == [True, False, True, False]
    assert bot.script.heard[-1].interaction.place.server == HOME
    bot.client.set_admin("you", False)
    assert not await is_admin("you")


@pytest.mark.parametrize("team", ["home", "sibling", "acme", None])
async def test_on_a_grid_the_workspaces_own_admins_count_whatever_their_team_id(
    bot, is_admin, team
):
    bot.slack.workspace().organisation = "acme"
    bot.slack.owners.add("p2")
    for person in ("you", "p1", "p2"):
        bot.slack.grid[person] = GridAccount("acme", ["sibling", "home"], team)
    assert [await is_admin(person) for person in ("you", "p1", "p2")] == [True, False, True]


async def test_the_organisations_admins_count_but_not_a_siblings_or_another_grids(bot, is_admin):
    bot.slack.workspace().organisation = "acme"
    bot.slack.admins |= {"neighbour", "rival"}
    bot.slack.grid |= {
        "owner": GridAccount("acme", ["home"], "home", rank="is_owner"),
        "chief": GridAccount("acme", ["sibling"], "acme", rank="is_admin"),
        "neighbour": GridAccount("acme", ["sibling"], "sibling"),
        "rival": GridAccount("globex", ["outside"], "globex", rank="is_primary_owner"),
    }
    assert [person for person in bot.slack.grid if await is_admin(person)] == ["owner", "chief"]
    bot.slack.workspace().organisation = ""
    assert not await is_admin("chief")
