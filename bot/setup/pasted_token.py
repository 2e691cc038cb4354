"""Finds the token in what the operator pasted, and names what was pasted by mistake."""

import re

from bot.settings import tidy_value

DISCORD = "DISCORD_TOKEN"
SLACK_APP = "SLACK_APP_TOKEN"
SLACK_BOT = "SLACK_BOT_TOKEN"

_LABEL = re.compile(r"\A[^#=]*=|\A[^#:]*:")  # As in `export NAME=` and `Authorization:`.
_WRAPPING = " \t\u200b`<>\u2018\u2019,;"  # With a zero-width space and curly single quotes.
_SLACK_PREFIXES = {"xapp-": SLACK_APP, "xoxb-": SLACK_BOT}
_DISCORD_MISTAKES = {
    r"(?:xox[a-z]|xapp)[-.].*": "That is a token of Slack's, not of Discord's.",
    r"\d+": "That looks like the Application ID. The token is on the Bot page.",
    r"[0-9a-f]{64}": "That looks like the Public Key. The token is on the Bot page.",
    r"[\w-]{32}": "That looks like the Client Secret. The token is on the Bot page.",
}
_SLACK_MISTAKES = {
    r"xoxp-.*": "That is a User OAuth Token. Upcard needs the Bot User OAuth Token (xoxb-…).",
    r"[0-9a-f]{32}": "That looks like the Signing Secret or the Client Secret, not a token.",
    r"(?!xapp-|xoxb-).*": "That starts with neither xapp- nor xoxb-, as Slack's two tokens do.",
}


def extract_token(pasted: str) -> str:
    """Return the pasted token without any setting name, quotes or "Bearer" around it."""
    value = _LABEL.sub("", pasted).strip(_WRAPPING)
    token = tidy_value("pasted_token", value).strip(_WRAPPING)
    # Hidden input shows nothing, so people paste a second time.
    half = token[: len(token) // 2]
    return half if token == half * 2 and re.search(r"[.-]", half) else token


def setting_of(token: str, asked: str) -> str:
    """Return the setting that `token` belongs in: `asked`, or the one its Slack prefix shows."""
    return asked if asked == DISCORD else _SLACK_PREFIXES.get(token[:5], asked)


def find_mistake(token: str, name: str) -> str | None:
    """Return why `token` cannot be the setting `name`, or None. Never quotes the token."""
    if not token:
        return "No token was entered."
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        return "That holds a space or an odd character, which no token does. Copy it again."
    mistakes = _DISCORD_MISTAKES if name == DISCORD else _SLACK_MISTAKES
    return next((text for form, text in mistakes.items() if re.fullmatch(form, token)), None)
