"""Checks the Slack settings, at start and for `upcard doctor`. It changes nothing."""

import re
from typing import NamedTuple

from cryptography.fernet import Fernet
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.slack.api import Api, CallRejected, open_session
from adapters.slack.errors import DEAD_TOKEN
from adapters.slack.options import SCOPES, SlackOptions
from core.chat.platform import CannotConnect, Finding, Undelivered
from core.house.model.meter import Meter

_WHERE_TO_FIND = {
    "bot_token": "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page.",
    "app_token": (
        "Generate an app-level token (xapp-…) with the scope connections:write "
        "on the app's Basic Information page."
    ),
    "signing_secret": "Copy it from the app's Basic Information page.",
    "client_secret": "Copy it from the app's Basic Information page.",
    "encryption_key": "Make one with `openssl rand -base64 32`, and keep it.",
    "public_url": "Set it to the HTTPS address at which Slack reaches this bot.",
}
_WRONG_TOKEN = (*DEAD_TOKEN, "not_allowed_token_type", "missing_scope")


class Fault(CannotConnect):
    """A problem with the Slack settings or connection. `finding` holds it and its remedy."""

    def __init__(self, text: str, remedy: str) -> None:
        super().__init__(f"{text} {remedy}")
        self.finding = Finding(text, remedy)


class Unreachable(Fault):
    """Slack could not be reached. A later retry may work."""


class TokenRefused(Fault):
    def __init__(self, setting: str, reason: str) -> None:
        text = f"Slack does not accept SLACK_{setting.upper()} ({reason})."
        super().__init__(text, _WHERE_TO_FIND[setting])


class Identity(NamedTuple):
    """The workspace (id, name and URL) and the bot user to which a bot token belongs."""

    team: str
    name: str
    url: str
    user: str


async def check(options: SlackOptions) -> list[Finding]:
    if faults := faults_in(options):
        return [fault.finding for fault in faults]
    findings: list[Finding] = []
    async with open_session() as session:
        for token, probe in (
            ("", _check_reach) if options.mode == "oauth" else (options.bot_token, _check_bot),
            *([(options.app_token, _check_app)] if options.uses_socket else []),
        ):
            try:
                findings += await probe(Api(session, options.api_url, token, Meter()))
            except Fault as fault:
                findings.append(fault.finding)
    return list(dict.fromkeys(findings))


async def check_token(setting: str, token: str, api_url: str) -> list[Finding]:
    """Check a "bot_token" or an "app_token" alone. Raise `TokenRefused` or `Unreachable`."""
    probe = {"bot_token": _check_bot, "app_token": _check_app}[setting]
    async with open_session() as session:
        return await probe(Api(session, api_url, token, Meter()))


def faults_in(options: SlackOptions) -> list[Fault]:
    """Return the faults in the settings that can be found without calling Slack."""
    is_oauth = options.mode == "oauth"
    needed = ["client_secret", "encryption_key", "public_url"] if is_oauth else ["bot_token"]
    needed.append("app_token" if options.uses_socket else "signing_secret")
    faults = [
        Fault(f"SLACK_{name.upper()} is not set.", _WHERE_TO_FIND[name])
        for name in needed
        if not getattr(options, name)
    ]
    faults += [
        TokenRefused(name, "it holds a space or an odd character")
        for name in ("bot_token", "app_token")
        if not re.fullmatch(r"[!-~]*", getattr(options, name).strip())
    ]
    if is_oauth and options.encryption_key and not _is_key(options.encryption_key):
        text = "SLACK_ENCRYPTION_KEY is not 32 bytes in base64."
        faults.append(Fault(text, _WHERE_TO_FIND["encryption_key"]))
    # Slack allows 32 characters, of which the slash and "-admin" take seven.
    if not re.fullmatch(r"[a-z0-9_-]{1,25}", options.command):
        remedy = "Use up to 25 small letters, digits, - and _, with no slash."
        faults.append(Fault("SLACK_COMMAND is not a name that Slack allows.", remedy))
    return faults


async def identify(api: Api) -> Identity:
    answer = await _ask(api, "auth.test", "bot_token")
    if not answer.get("bot_id") or answer.get("is_enterprise_install"):
        raise TokenRefused("bot_token", "it is not the token of a bot in one workspace")
    url = answer.get("url", "https://slack.com/")
    return Identity(answer["team_id"], answer.get("team", ""), url, answer["user_id"])


async def socket_url(api: Api) -> str:
    return str((await _ask(api, "apps.connections.open", "app_token"))["url"])


async def _ask(api: Api, method: str, setting: str = "") -> AsyncSlackResponse:
    try:
        return await api.call(method)
    except Undelivered as error:
        if setting and isinstance(error, CallRejected) and error.code in _WRONG_TOKEN:
            raise TokenRefused(setting, error.code) from None
        reason = str(error).removeprefix(f"{method}: ")
        raise Unreachable(
            f"Cannot reach Slack's API ({reason}).",
            "Check the network, any proxy and SLACK_API_URL.",
        ) from None


async def _check_bot(api: Api) -> list[Finding]:
    identity = await identify(api)
    accepted = Finding(f"Slack accepts the bot token, for the workspace {identity.name}.")
    if missing := [scope for scope in SCOPES if scope not in api.scopes]:
        remedy = "Paste the output of `upcard slack-manifest` into the app, then reinstall it."
        return [accepted, Finding(f"The Slack bot lacks scopes: {', '.join(missing)}.", remedy)]
    return [accepted, Finding("The Slack bot has every scope that it needs.")]


async def _check_app(api: Api) -> list[Finding]:
    await socket_url(api)
    return [Finding("Slack accepts the app token, for Socket Mode.")]


async def _check_reach(api: Api) -> list[Finding]:
    await _ask(api, "api.test")
    return [Finding("Slack's API answers. Only an install can test the OAuth client's secret.")]


def _is_key(key: str) -> bool:
    try:
        Fernet(key)
    except ValueError:
        return False
    return True
