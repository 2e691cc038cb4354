# ruff: noqa: ASYNC240 (the files are tiny, and nothing else runs while they are read)
import asyncio
import json
import os
import re
import stat
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner
from dotenv import dotenv_values

from adapters.discord.login import PERMISSIONS
from adapters.slack.manifest import manifest
from bot.cli import upcard
from tests.fakes.client import until
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.discord.world import APPLICATION_ID, TOKEN
from tests.fakes.slack import FakeSlack, Fault
from tests.fakes.slack.web_api import APP_TOKEN
from tests.program import UPCARD

pytestmark = pytest.mark.usefixtures("own_folder", "own_logging", "discord", "slack")

ENV = Path(".env")
WRONG = "wrong.discord.token"
# The child makes its terminal the controlling one, as a shell would, before it runs upcard.
ON_TERMINAL = "import os, sys; os.login_tty(os.open(sys.argv.pop(1), os.O_RDWR)); " + UPCARD[-1]


@pytest.fixture
async def discord(monkeypatch):
    async with FakeDiscord() as fake:
        monkeypatch.setenv("DISCORD_API_URL", fake.api_url)
        yield fake


@pytest.fixture
async def slack(monkeypatch):
    async with FakeSlack() as fake:
        monkeypatch.setenv("SLACK_API_URL", fake.options().api_url)
        yield fake


@pytest.fixture
def bot_token(slack):
    return slack.workspace().token


@pytest.fixture
def new_application(discord):
    discord.install_params = {"scopes": ["applications.commands"], "permissions": "0"}
    discord.has_user_install = True


async def set_up(*answers, exit_code=0, **environment):
    """Pipe the answers in, and return the output, which must hold no token."""
    runner = CliRunner(env=environment, catch_exceptions=False)
    piped = "".join(f"{answer}\n" for answer in answers)
    result = await asyncio.to_thread(runner.invoke, upcard, "setup", input=piped)
    assert result.exit_code == exit_code, result.output
    assert not re.search(r"discord\.token|xapp-\w|xoxb-\w", result.output)
    return result.output


def saved():
    return dotenv_values(ENV)


def mode():
    return stat.S_IMODE(ENV.stat().st_mode)


@pytest.mark.usefixtures("new_application")
async def test_both_platforms_are_set_up_with_no_store(discord, slack, bot_token):
    output = await set_up("Both", f"Bot {TOKEN}", "", APP_TOKEN, bot_token, REDIS_URL="unix://none")
    tokens = {"DISCORD_TOKEN": TOKEN, "SLACK_APP_TOKEN": APP_TOKEN, "SLACK_BOT_TOKEN": bot_token}
    assert (saved(), mode()) == (tokens, 0o600)
    assert discord.install_params["permissions"] == str(PERMISSIONS.value)
    assert "bot" in discord.install_params["scopes"]
    assert not discord.has_user_install
    assert f"authorize?client_id={APPLICATION_ID}" in output
    assert "Warning" not in output
    assert "upcard serve" in output.partition("Next:")[2]


async def test_the_slack_link_holds_the_manifest_and_precedes_the_questions(slack):
    output = await set_up("slack", exit_code=1, SLACK_COMMAND="cards")
    (link,) = re.findall(r"https://api.slack.com/apps\?new_app=1&\S+", output)
    (sent,) = parse_qs(urlsplit(link).query)["manifest_json"]
    assert json.loads(sent) == manifest(slack.options(command="cards"))


async def test_a_refused_token_is_asked_for_again(bot_token):
    output = await set_up("both", WRONG, TOKEN, "xapp-wrong", APP_TOKEN, "xoxb-wrong", bot_token)
    assert len(re.findall("Discord refused|Slack does not accept", output)) == 3
    assert output.count("invalid_auth") == 2  # No log line repeats a refusal.
    assert "wrong" not in ENV.read_text()


async def test_swapped_slack_tokens_go_where_they_belong(bot_token):
    output = await set_up("slack", bot_token, bot_token, APP_TOKEN)
    assert saved() == {"SLACK_APP_TOKEN": APP_TOKEN, "SLACK_BOT_TOKEN": bot_token}
    assert "already saved" in output


async def test_a_token_at_the_wrong_question_is_neither_shown_nor_sent(discord, slack):
    await set_up(TOKEN, "discord", APP_TOKEN, exit_code=1)
    await set_up("slack", TOKEN, exit_code=1)
    assert not discord.requests + slack.requests
    assert not ENV.exists()


async def test_tokens_are_saved_unchecked_in_an_outage(discord, slack, bot_token):
    discord.faults.plan("error", "me")
    slack.faults.choose = lambda route: Fault(status=503)
    output = await set_up("both", TOKEN, APP_TOKEN, bot_token)
    assert output.count("could not be checked") == len(saved()) == 3
    assert "`upcard doctor` for the invite link" in output


async def test_a_token_that_is_set_can_be_kept():
    ENV.write_text(text := f"discord_token = 'Bot {TOKEN}'")
    ENV.chmod(0o644)
    assert "Discord accepts" in await set_up("discord", "")
    assert (ENV.read_text(), mode()) == (text, 0o600)


async def test_a_refused_token_that_is_set_is_offered_once_and_stays_as_a_comment():
    ENV.write_text(f"DISCORD_TOKEN={WRONG}\n")
    output = await set_up("discord", "", TOKEN)
    assert output.count("Enter keeps") == output.count("as a comment") == 1
    assert saved() == {"DISCORD_TOKEN": TOKEN}
    assert WRONG in ENV.read_text()


@pytest.mark.parametrize("value", [WRONG, TOKEN, ""])
async def test_a_variable_that_overrides_the_file_is_named(value):
    output = await set_up("discord", TOKEN, DISCORD_TOKEN=value)
    assert ("overrides .env" in output) == (value == WRONG)
    assert saved() == {"DISCORD_TOKEN": TOKEN}


async def test_a_token_that_is_kept_in_the_environment_is_not_copied():
    await set_up("discord", "", DISCORD_TOKEN=TOKEN)
    assert not ENV.exists()


async def test_the_end_of_the_input_keeps_what_was_entered():
    assert "again to finish" in await set_up("both", TOKEN, APP_TOKEN, exit_code=1)
    assert saved() == {"DISCORD_TOKEN": TOKEN, "SLACK_APP_TOKEN": APP_TOKEN}


@pytest.mark.usefixtures("new_application")
@pytest.mark.parametrize("answer", ["n", "y"])
async def test_install_settings_that_stay_wrong_get_their_remedies(discord, answer):
    discord.faults.plan("error", "edit_application")
    output = await set_up("discord", TOKEN, answer)
    assert discord.requests["edit_application"] == (answer == "y")
    assert output.count("Installation page") == 2


async def test_slack_over_http_is_left_alone():
    output = await set_up("slack", APP_TOKEN, exit_code=1, SLACK_SIGNING_SECRET="abc")
    assert "only Socket Mode" in output
    assert not ENV.exists()


async def test_nothing_is_asked_if_the_file_cannot_be_saved():
    ENV.mkdir()
    assert (await set_up("discord", TOKEN, exit_code=1)).startswith("Error: Cannot write")


def test_serve_without_a_token_points_to_setup():
    assert "`upcard setup`" in CliRunner().invoke(upcard, "serve").output


async def test_a_terminal_echoes_no_token_and_ctrl_c_in_a_check_loses_none(slack):
    slack.faults.plan("apps.connections.open", Fault(delay_before=10))
    keyboard, terminal = os.openpty()
    screen, loop = bytearray(), asyncio.get_running_loop()
    loop.add_reader(keyboard, lambda: screen.extend(os.read(keyboard, 4096)))
    arguments = *UPCARD[:-1], ON_TERMINAL, os.ttyname(terminal), "setup"
    process = await asyncio.create_subprocess_exec(*arguments)
    try:
        for prompt, answer in (b"both]: ", "both"), (b"token [", TOKEN), (b") [", APP_TOKEN):
            await until(lambda prompt=prompt: prompt in screen, seconds=60)
            os.write(keyboard, f"{answer}\n".encode())
        await until(lambda: slack.faults.injected)
        os.write(keyboard, b"\x03")
        await until(lambda: b"again to finish" in screen)
        assert await process.wait() == 1
    finally:
        if process.returncode is None:
            process.kill()
        loop.remove_reader(keyboard)
        os.close(keyboard)
        os.close(terminal)
    assert b"both]: both" in screen  # The terminal does echo other answers.
    assert not re.search(rb"discord\.token|xapp-\w", screen)
    assert saved() == {"DISCORD_TOKEN": TOKEN, "SLACK_APP_TOKEN": APP_TOKEN}
