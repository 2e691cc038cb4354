import pytest

from adapters.discord.checkup import check
from tests.adapters.discord.script import COMMANDS
from tests.fakes.discord.world import APPLICATION_ID, TOKEN


async def faults(fake, token=TOKEN, commands=COMMANDS):
    return [each.text for each in await check(token, commands, fake.api_url) if each.remedy]


async def test_a_healthy_bot_gets_its_invite_link(stage):
    findings = await check(TOKEN, COMMANDS, stage.fake.api_url)
    assert [finding.remedy for finding in findings] == ["", "", ""]
    assert f"client_id={APPLICATION_ID}" in findings[-1].text
    assert "permissions=274877942784" in findings[-1].text


async def test_commands_that_differ_are_reported_and_left_alone(offline):
    assert await faults(offline.fake) == ["The slash commands are not registered yet."]
    await offline.start()
    stale = await faults(offline.fake, commands=COMMANDS[1:])
    assert stale == ["The slash commands are out of date."]
    assert offline.fake.requests["sync_commands"] == 1


@pytest.mark.parametrize(
    ("scopes", "permissions", "remedy"),
    [
        (["applications.commands"], 0, "the scope bot and the permissions View Channels, Send"),
        (["bot"], 3072, "Guild Install: Attach Files, Send Messages In Threads."),
    ],
)
async def test_an_add_button_that_falls_short_is_reported(stage, scopes, permissions, remedy):
    stage.fake.install_params = {"scopes": scopes, "permissions": str(permissions)}
    (found,) = [each for each in await check(TOKEN, COMMANDS, stage.fake.api_url) if each.remedy]
    assert "Add App" in found.text
    assert remedy in found.remedy


@pytest.mark.parametrize("limit", ["ban", "limit_globally"])
async def test_a_limit_is_not_taken_for_a_fault_of_the_network(offline, limit):
    getattr(offline.fake.rate_limits, limit)(3600)
    (finding,) = await check(TOKEN, COMMANDS, offline.fake.api_url)
    assert "Discord is limiting this bot" in finding.remedy


async def test_a_wrong_token_is_a_finding(offline):
    assert await faults(offline.fake, token="wrong") == ["Could not log in to Discord."]


async def test_an_endpoint_that_would_take_the_interactions_is_reported(stage):
    stage.fake.interactions_endpoint_url = "https://example.test/"
    (fault,) = await faults(stage.fake)
    assert "web address" in fault
