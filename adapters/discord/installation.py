"""The application's Installation page, which `upcard setup` reads and corrects."""

from typing import NamedTuple

import discord

from adapters.discord.api import bounded
from adapters.discord.checkup import check_application, guild_install, install_faults, logged_in
from adapters.discord.login import PERMISSIONS, invite_link
from adapters.discord.throttle import TryAgain
from core.chat.platform import CannotConnect, Finding, Undelivered

SCOPES = ("applications.commands", "bot")


class Application(NamedTuple):
    """What `upcard setup` reports about a Discord application."""

    findings: list[Finding]
    """A finding that the token works, then the faults that only the operator can correct."""
    install_faults: list[Finding]
    """The faults that `correct_installation` corrects."""
    invite_link: str


async def read_application(token: str, api_url: str | None) -> Application:
    """Log in, and return the application's faults and invite link.

    Raise `TokenRefused`, or another `CannotConnect` if Discord could not be asked.
    """
    async with logged_in(token, api_url) as (_, application):
        findings = list(check_application(application))
        return Application(findings, _faults_in(application), invite_link(application.id))


async def correct_installation(token: str, api_url: str | None) -> list[Finding]:
    """Give Guild Install the bot's scopes and permissions, and turn User Install off.

    Permissions that the application already asks for are kept. Return the faults that
    Discord's answer still shows, and raise `CannotConnect` if the request fails.
    """
    async with logged_in(token, api_url) as (_, application):
        install = guild_install(application)
        permissions = (PERMISSIONS | install.permissions) if install else PERMISSIONS
        # The request lists the installation contexts, so leaving out User Install turns it off.
        request = application.edit(
            guild_install_scopes=list(SCOPES), guild_install_permissions=permissions
        )
        try:
            return _faults_in(await bounded(request))
        except (Undelivered, TryAgain) as error:
            raise CannotConnect(f"{error}.") from None


def _faults_in(application: discord.AppInfo) -> list[Finding]:
    faults = list(install_faults(application))
    if application.user_integration_config:
        text = "User Install is on, and whoever picks it gets none of the commands."
        faults.append(Finding(text, "Turn it off on the application's Installation page."))
    return faults
