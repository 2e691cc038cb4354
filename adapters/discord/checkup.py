"""The read-only checks that `upcard doctor` makes of the Discord application."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager

import discord

from adapters.discord.api import NAME, bounded
from adapters.discord.gateway import quieten_library
from adapters.discord.internals import endpoint, request_as_bot
from adapters.discord.login import PERMISSIONS, invite_link, log_in
from adapters.discord.registration import LOCALIZED_COMMANDS, is_up_to_date
from adapters.discord.throttle import Throttle, TryAgain
from core.chat.command import Command
from core.chat.platform import CannotConnect, Finding, Undelivered
from core.house.model.meter import Meter


async def check(
    token: str, commands: Sequence[Command], api_url: str | None = None
) -> list[Finding]:
    try:
        async with logged_in(token, api_url) as (client, application):
            registration = await _check_commands(client, application.id, commands)
    except CannotConnect as error:
        return [Finding("Could not log in to Discord.", str(error))]
    link = Finding(f"Invite the bot to a server: {invite_link(application.id)}")
    return [*check_application(application), registration, *install_faults(application), link]


@asynccontextmanager
async def logged_in(
    token: str, api_url: str | None
) -> AsyncIterator[tuple[discord.Client, discord.AppInfo]]:
    """Log in without connecting to the gateway, and yield the client and its application.

    Raise `CannotConnect` if the login fails.
    """
    quieten_library()
    intents, trace = discord.Intents(guilds=True), Throttle(NAME, Meter()).trace
    async with discord.Client(intents=intents, http_trace=trace) as client:
        await log_in(client, token, api_url)
        assert client.application is not None
        yield client, client.application


def check_application(application: discord.AppInfo) -> Iterator[Finding]:
    """Yield a finding that names the application, then one for each setting that breaks the bot."""
    yield Finding(f"Discord accepts the token of {application.name}.")
    if application.interactions_endpoint_url:
        yield Finding(
            "Discord sends this application's commands to a web address, not to the bot.",
            "Clear the Interactions Endpoint URL on its General Information page.",
        )
    if application.bot_require_code_grant:
        yield Finding(
            "No invite link can add the bot to a server.",
            "Turn off Requires OAuth2 Code Grant on the application's Bot page.",
        )


def guild_install(application: discord.AppInfo) -> discord.AppInstallParams | None:
    """Return the scopes and permissions that the Add App button asks of a server, if any."""
    config = application.guild_integration_config
    return (config and config.oauth2_install_params) or application.install_params


def install_faults(application: discord.AppInfo) -> Iterator[Finding]:
    """Yield a finding if the Add App button omits the bot scope or a needed permission."""
    install = guild_install(application)
    if not install or application.custom_install_url:
        return
    granted = (
        discord.Permissions.all() if install.permissions.administrator else install.permissions
    )
    if "bot" not in install.scopes:
        yield Finding(
            "The Add App button adds the commands without the bot, which then cannot post.",
            "On the application's Installation page, give Guild Install the scope bot and the "
            f"permissions {_named(PERMISSIONS)}.",
        )
    elif missing := _named(PERMISSIONS & ~granted):
        yield Finding(
            "The Add App button asks for too few permissions.",
            f"On the application's Installation page, add to Guild Install: {missing}.",
        )


def _named(permissions: discord.Permissions) -> str:
    names = [name.replace("read_messages", "view_channels") for name, has in permissions if has]
    return ", ".join(name.replace("_", " ").title() for name in names)


async def _check_commands(
    client: discord.Client, application_id: int, commands: Sequence[Command]
) -> Finding:
    try:
        path = "/applications/{application_id}/" + LOCALIZED_COMMANDS
        route = endpoint("GET", path, application_id=application_id)
        registered = await bounded(request_as_bot(client, route))
    except (Undelivered, TryAgain) as error:
        return Finding(f"Could not list the slash commands: {error}.", "Try again in a minute.")
    if is_up_to_date(registered, commands):
        return Finding("The slash commands are up to date.")
    state = "out of date" if registered else "not registered yet"
    remedy = (
        "`upcard serve` registers them as it starts. If that has failed, its log has the cause."
    )
    return Finding(f"The slash commands are {state}.", remedy, is_warning=True)
