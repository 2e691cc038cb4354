import json
import re
from functools import partial

import pytest
from click.testing import CliRunner

from adapters.discord.commands import declare
from bot.cli import upcard
from core.chat.commands import COMMANDS
from core.house.model.place import Server
from tests.bot.stores import command
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.redis import HOST, RedisServer
from tests.fakes.slack.server import FakeSlack

pytestmark = pytest.mark.usefixtures("own_folder", "own_logging")


doctor = partial(command, "doctor")


async def test_a_sound_setup_passes_and_gets_its_invite_link(redis, redis_url):
    async with FakeDiscord() as discord, FakeSlack() as slack:
        discord.commands = declare(COMMANDS)
        result = await doctor(**discord.environment, **slack.environment(), REDIS_URL=redis_url)
    assert result.exit_code == 0, result.output
    for line in ("never evicts", "oauth2/authorize?", "Slack accepts the app token", "No faults"):
        assert line in result.output
    assert not await redis.keys()


async def test_commands_that_serve_will_register_are_no_fault(redis, redis_url):
    async with FakeDiscord() as discord:
        result = await doctor(**discord.environment, REDIS_URL=redis_url)
    assert "warning  The slash commands are not registered yet." in result.output
    assert result.exit_code == 0


async def test_a_folder_without_settings_is_named(own_folder, redis_url):
    assert f"{own_folder} has none" in (await doctor(REDIS_URL=redis_url)).output
    (own_folder / ".env").touch()
    assert "has none" not in (await doctor(REDIS_URL=redis_url)).output


async def test_every_fault_is_listed_with_its_remedy():
    with RedisServer(appendonly="no", maxmemory_policy="allkeys-lru") as store:
        async with FakeDiscord() as discord, FakeSlack() as slack:
            settings = discord.environment | slack.environment() | {"REDIS_URL": store.url}
            wrong = {"DISCORD_TOKEN": "hunter2", "SLACK_APP_TOKEN": ""}
            result = await doctor(**settings | wrong)
    lines = result.stdout.splitlines()
    flagged = [at for at, line in enumerate(lines) if line.startswith(("fault", "warning"))]
    assert [lines[at].split()[0] for at in flagged] == ["fault"] * 4
    assert all(lines[at + 1].startswith(" ") for at in flagged)
    assert (result.exit_code, result.stderr) == (1, "Error: Found 4 faults.\n")
    assert "hunter2" not in result.output


async def test_an_unreachable_store_does_not_hide_the_other_faults():
    result = await doctor(REDIS_URL=f"redis://{HOST}:1")
    assert "Cannot reach Redis" in result.output
    assert "No platform is set up" in result.output


@pytest.mark.parametrize(("share", "verdict"), [(0.5, "ok"), (0.95, "warning"), (2, "fault")])
async def test_a_store_is_flagged_as_it_fills(share, verdict):
    with RedisServer(appendonly="no") as store:
        store.call("SETRANGE", "ballast", 30_000_000, "x")  # So a connection counts for little.
        store.call("CONFIG", "SET", "maxmemory", int(store.call("INFO")["used_memory"] / share))
        result = await doctor(REDIS_URL=store.url)
    (line,) = (line for line in result.stdout.splitlines() if "of its maxmemory" in line)
    assert line.split()[0] == verdict


async def test_a_misspelt_setting_is_named_and_another_programs_is_not(own_folder, redis_url):
    lines = "\ufeffREDIS_URI=hunter2", "upcard_healthport=1", "Discord_Token=", "DATABASE_URL=x"
    (own_folder / ".env").write_text("\n".join(lines), encoding="utf-8")
    result = await doctor(REDIS_URL=redis_url)
    assert re.findall(r"(\w+) in .env .*\s+Did you mean (\w+)", result.output) == [
        ("REDIS_URI", "REDIS_URL"),
        ("upcard_healthport", "UPCARD_HEALTH_PORT"),
    ]
    assert "hunter2" not in result.output


@pytest.mark.parametrize("address", ["", "https://upcard.example"])
def test_a_manifest_with_blank_addresses_comes_with_a_note(address):
    settings = {"SLACK_SIGNING_SECRET": "abc", "SLACK_PUBLIC_URL": address}
    result = CliRunner(env=settings).invoke(upcard, "slack-manifest")
    assert not json.loads(result.stdout)["settings"]["socket_mode_enabled"]
    assert ("SLACK_PUBLIC_URL" in result.stderr) == (not address)


def test_the_slack_manifest_needs_no_token_and_follows_the_commands_name():
    result = CliRunner(env={"SLACK_COMMAND": "/cards"}).invoke(upcard, "slack-manifest")
    commands = json.loads(result.stdout)["features"]["slash_commands"]
    assert [command["command"] for command in commands] == ["/cards", "/cards-admin"]


@pytest.mark.parametrize(
    ("rights", "cause"),
    [
        ("+@all -@scripting", "will not run Upcard's scripts"),
        ("+@all -evalsha", "will not run Upcard's scripts"),
        ("+@all -@dangerous", "'info'"),
        ("+@all -@write", "refuses a script that writes"),
    ],
)
async def test_a_user_who_lacks_a_right_is_told_which_to_give(rights, cause):
    with RedisServer() as store:
        store.call("ACL", "SETUSER", "bot", "on", ">hunter2", "~upcard:*", *rights.split())
        url = f"redis://bot:hunter2@{HOST}:{store.port}"
        output = (await doctor(REDIS_URL=url)).output
        assert cause in output
        (advice,) = re.findall(r"Give the user `(.*)`", output)
        store.call("ACL", "SETUSER", "bot", *advice.split())
        assert "ok       Redis takes writes" in (await doctor(REDIS_URL=url)).output
        store.call("SET", "upcard:vault:token", "sealed")
        for line in ("backup saved", "restore saved --overwrite", "audit"):
            assert (await command(line, REDIS_URL=url)).exit_code == 0


async def test_pending_deletions_are_listed(house, redis_url):
    assert "No server's data is marked" in (await doctor(REDIS_URL=redis_url)).output
    await house.tenancy.removed(Server("discord", "77"), "live")
    listed = "warning  The data of discord:77 is marked for deletion from 2027-01-22 08:00 UTC."
    assert listed in (await doctor(REDIS_URL=redis_url)).output
