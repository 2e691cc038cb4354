"""Sets up and checks the configured chat platforms, importing only the libraries they need."""

from importlib import import_module
from pathlib import Path

from adapters.redis.client.connection import Client
from adapters.redis.layout.key_values import RedisKeyValues
from bot.env_file import ENV_FILE
from bot.settings import Settings
from core.chat.commands import COMMANDS
from core.chat.platform import Connection, Finding
from core.house.model.meter import Meter


def check_chosen(settings: Settings) -> Finding | None:
    """Return a fault if the settings configure neither Discord nor Slack, or else None."""
    if settings.discord_token or settings.slack.is_set:
        return None
    text = "No platform is set up."
    if not ENV_FILE.exists():
        text += f" Upcard reads .env from the current folder, and {Path.cwd()} has none."
    return Finding(
        text,
        "Run `upcard setup`. Or set DISCORD_TOKEN, or SLACK_BOT_TOKEN and SLACK_APP_TOKEN, in the "
        "environment or in .env. To play here and now, run `upcard play`.",
    )


def import_libraries(settings: Settings) -> None:
    """Import the libraries of the configured platforms, which takes seconds after an install."""
    if settings.slack.is_set:
        import_module("adapters.slack.connection")
    if settings.discord_token:
        import_module("adapters.discord.connection")


def make_connections(settings: Settings, client: Client, meter: Meter) -> list[Connection]:
    connections: list[Connection] = []
    if settings.slack.is_set:
        from adapters.slack.connection import SlackConnection

        connections.append(
            SlackConnection(settings.slack, key_values=RedisKeyValues(client), meter=meter)
        )
    if settings.discord_token:
        from adapters.discord.connection import DiscordConnection

        connections.append(
            DiscordConnection(
                token=settings.discord_token.get_secret_value(),
                commands=COMMANDS,
                api_url=settings.discord_api_url,
                gateway_url=settings.discord_gateway_url,
                shard_count=settings.discord_shard_count,
                shard_ids=settings.discord_shard_ids,
                meter=meter,
            )
        )
    return connections


async def check_platforms(settings: Settings) -> list[Finding]:
    if fault := check_chosen(settings):
        return [fault]
    findings: list[Finding] = []
    if settings.discord_token:
        from adapters.discord import checkup as discord

        token = settings.discord_token.get_secret_value()
        findings += await discord.check(token, COMMANDS, settings.discord_api_url)
    if settings.slack.is_set:
        from adapters.slack import checkup as slack

        findings += await slack.check(settings.slack)
    return findings
