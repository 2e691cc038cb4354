"""The steps of `upcard setup` for Slack, in Socket Mode and one workspace."""

import asyncio

import click

from adapters.slack.checkup import TokenRefused, check_token
from adapters.slack.manifest import creation_link
from adapters.slack.options import APP_NAME
from bot.settings import Settings
from bot.setup.dialog import show
from bot.setup.pasted_token import SLACK_APP, SLACK_BOT
from bot.setup.tokens import collect_tokens

_INSTRUCTIONS = """
Slack
  1. Open this link, pick your workspace and create the app. If another app there has
     /{command}, first set SLACK_COMMAND to another name and start again.

{link}

  2. On the app's Basic Information page, under App-Level Tokens, generate a token with the
     scope connections:write. That is the app-level token.
  3. On its Install App page, choose Install to Workspace. The Bot User OAuth Token that
     appears is the bot token.
"""


def set_up(settings: Settings) -> str:
    """Ask for Slack's two tokens and save them. Return advice on what to do once the bot runs."""
    options = settings.slack

    def check(name: str, token: str) -> None:
        setting = name.removeprefix("SLACK_").lower()
        show(asyncio.run(check_token(setting, token, options.api_url)))

    click.echo(_INSTRUCTIONS.format(command=options.command, link=creation_link(options)))
    collect_tokens([SLACK_APP, SLACK_BOT], check, TokenRefused)
    return f"In a Slack channel, type /invite @{APP_NAME}, then /{options.command} join."
