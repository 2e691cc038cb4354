"""`upcard setup`: asks for the platforms' tokens, checks them and saves them in `.env`."""

import logging

import click

from bot.errors import Failure
from bot.settings import Settings, load_settings
from bot.setup import discord, slack
from bot.setup.dialog import choose
from bot.setup.env_writer import check_writable

_PLATFORMS = {
    "discord": [discord.set_up],
    "slack": [slack.set_up],
    "both": [discord.set_up, slack.set_up],
}


def run() -> None:
    check_writable()
    settings = load_settings()
    # Logging is off: it would repeat the findings, and could not redact a newly typed token.
    logging.basicConfig(handlers=[logging.NullHandler()], force=True)
    try:
        choice = choose("Where will the bot play?", list(_PLATFORMS))
        if choice != "discord":
            _require_socket_mode(settings)
        next_steps = [set_up(settings) for set_up in _PLATFORMS[choice]]
    except (click.Abort, KeyboardInterrupt):
        raise Failure(
            "Setup stopped before the end. Any token that it saved stays in .env. "
            "Run `upcard setup` again to finish."
        ) from None
    click.echo("\nNext:\n  Run `upcard serve` in this folder, and leave it running.")
    for step in next_steps:
        click.echo(f"  {step}")
    click.echo("  If anything fails, `upcard doctor` says why.")


def _require_socket_mode(settings: Settings) -> None:
    """Raise a `Failure` unless the settings run Slack in Socket Mode.

    Setup saves an app-level token, which would silently switch an HTTP bot to Socket Mode.
    """
    if settings.slack.mode != "socket":
        raise Failure(
            "The settings run Slack over HTTP or in many workspaces, and `upcard setup` covers "
            "only Socket Mode in one. Follow docs/hosting.md, or unset SLACK_SIGNING_SECRET, "
            "SLACK_PUBLIC_URL and SLACK_CLIENT_ID."
        )
