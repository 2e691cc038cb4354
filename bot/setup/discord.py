"""The steps of `upcard setup` for Discord."""

import asyncio

import click

from adapters.discord.installation import Application, correct_installation, read_application
from adapters.discord.login import TokenRefused
from bot.settings import Settings
from bot.setup.dialog import choose, show, warn
from bot.setup.pasted_token import DISCORD
from bot.setup.tokens import collect_tokens
from core.chat.platform import CannotConnect, Finding

_INSTRUCTIONS = """
Discord
  1. At https://discord.com/developers/applications, choose New Application.
  2. On its Bot page, choose Reset Token and copy the token. Leave the privileged intents off.
"""


def set_up(settings: Settings) -> str:
    """Ask for Discord's token and save it. Return advice on what to do once the bot runs."""

    def check(_: str, token: str) -> tuple[str, Application]:
        application = asyncio.run(read_application(token, settings.discord_api_url))
        show(application.findings)
        return token, application

    click.echo(_INSTRUCTIONS)
    accepted = collect_tokens([DISCORD], check, TokenRefused)
    if not accepted:
        return "Run `upcard doctor` for the invite link. In your server, type /blackjack join."
    token, application = accepted[DISCORD]
    click.echo(f"Open this link to add the bot to your server:\n  {application.invite_link}")
    if application.install_faults:
        _offer_correction(token, settings.discord_api_url, application.install_faults)
    return "In your Discord server, type /blackjack join."


def _offer_correction(token: str, api_url: str | None, faults: list[Finding]) -> None:
    click.echo("\nOthers will add the bot by Discord's own button, whose settings need a change:")
    for fault in faults:
        click.echo(f"  {fault.text}")
    question = "Set the bot's install scopes and permissions, with User Install off?"
    if choose(question, ("yes", "no"), default="yes") == "yes":
        try:
            faults = asyncio.run(correct_installation(token, api_url))
        except CannotConnect as error:
            warn(f"The install settings could not be changed. {error}")
    show(faults or [Finding("The install settings are right now.")])
