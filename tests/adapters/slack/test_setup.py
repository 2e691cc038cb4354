"""The manifest and the doctor's findings."""

import re
from pathlib import Path

import pytest

import adapters.slack
from adapters.slack.checkup import check
from adapters.slack.manifest import manifest
from adapters.slack.options import SlackOptions
from tests.adapters.slack.conftest import HOME
from tests.fakes.slack import FakeSlack
from tests.fakes.slack.world import SCOPES

SOURCE = "".join(path.read_text() for path in Path(adapters.slack.__file__).parent.glob("*.py"))


def test_the_manifest_asks_for_exactly_the_scopes_that_the_code_uses():
    called = set(re.findall(r'call\(\s*"(\w+\.[\w.]+)"', SOURCE))
    if "files_upload_v2" in SOURCE:
        called |= {"files.getUploadURLExternal", "files.completeUploadExternal"}
    needed = {SCOPES[method] for method in called - {"auth.test", "views.open"}} | {"commands"}
    if "url_private_download" in SOURCE:
        needed.add("files:read")
    assert set(manifest(SlackOptions())["oauth_config"]["scopes"]["bot"]) == needed


async def test_the_manifests_commands_reach_the_players_and_the_admins(start):
    bot = await start(command="cards")
    for command in manifest(bot.slack.options())["features"]["slash_commands"]:
        assert command["should_escape"]
        exchange = bot.client.command("you", "help")
        exchange.body["command"] = command["command"]
        await bot.slack.deliver(exchange).acknowledged
    assert [heard.details for heard in bot.script.heard] == [False, True]


@pytest.mark.parametrize("event", ["app_uninstalled", "tokens_revoked"])
async def test_each_event_that_removes_the_bot_is_subscribed_to(bot, event):
    assert event in manifest(SlackOptions())["settings"]["event_subscriptions"]["bot_events"]
    await bot.slack.emit("home", {"type": event, "tokens": {"bot": ["U1"]}})
    assert bot.script.removed == [HOME]


def test_with_no_settings_the_manifest_is_for_socket_mode():
    assert manifest(SlackOptions())["settings"]["socket_mode_enabled"]
    assert "https:" not in str(manifest(SlackOptions()))


async def test_the_manifests_addresses_are_the_ones_served(start, key_values):
    bot = await start("oauth", key_values)
    described = manifest(bot.slack.options())
    settings = described["settings"]
    addresses = {command["url"] for command in described["features"]["slash_commands"]}
    addresses |= {
        settings[part]["request_url"] for part in ("interactivity", "event_subscriptions")
    }
    assert (addresses, settings["socket_mode_enabled"]) == (
        {f"{bot.slack.bot_url}/slack/events"},
        False,
    )
    address, _ = await bot.slack.consent("home")
    assert described["oauth_config"]["redirect_urls"] == [address.partition("?")[0]]


@pytest.mark.parametrize("mode", ["socket", "http", "oauth", "oauth-socket"])
async def test_the_doctor_finds_nothing_to_mend_and_changes_nothing(mode):
    async with FakeSlack(mode) as slack:
        findings = await check(slack.options())
    assert findings
    assert not any(finding.remedy for finding in findings)
    assert set(slack.requests) <= {"api.test", "auth.test", "apps.connections.open"}


async def test_the_doctor_reports_every_fault_with_its_remedy(slack):
    slack.workspace().scopes.remove("users:read")
    findings = await check(slack.options(app_token=slack.workspace().token))
    assert [finding.text for finding in findings if finding.remedy] == [
        "The Slack bot lacks scopes: users:read.",
        "Slack does not accept SLACK_APP_TOKEN (not_allowed_token_type).",
    ]


async def test_the_doctor_names_what_oauth_lacks(slack):
    findings = await check(slack.options(client_id="1.2", encryption_key="short"))
    assert [finding.text for finding in findings] == [
        "SLACK_CLIENT_SECRET is not set.",
        "SLACK_PUBLIC_URL is not set.",
        "SLACK_ENCRYPTION_KEY is not 32 bytes in base64.",
    ]
