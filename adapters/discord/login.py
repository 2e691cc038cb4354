"""Logs in to Discord, and builds the link that invites the bot to a server."""

import asyncio
from json import JSONDecodeError

import aiohttp
import discord

from adapters.discord import internals
from adapters.discord.throttle import TryAgain
from core.chat.platform import CannotConnect, Throttled

LOGIN_SECONDS = 8.0
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
)
TOKEN_REFUSED = (
    "Discord refused DISCORD_TOKEN. Copy a new one from the Bot page of your application "
    "at https://discord.com/developers/applications."
)
_LIMITED = "Discord is limiting this bot, or has banned this address for a while. It will pass."
_GARBLED = (TypeError, JSONDecodeError)
"""The errors that discord.py raises for a proxy's error page or a truncated response."""


class OutOfReach(CannotConnect):
    """Discord did not answer, or is rate limiting the bot. A later retry may work."""


class TokenRefused(CannotConnect):
    """Discord does not accept the token, so only another token can help."""


async def log_in(client: discord.Client, token: str, api_url: str | None) -> None:
    if api_url:
        internals.set_api_url(api_url.rstrip("/"))
    address = internals.api_url()
    try:
        async with asyncio.timeout(LOGIN_SECONDS):
            await client.login(token)
    except (discord.NotFound, aiohttp.InvalidURL):
        raise CannotConnect(f"{address} is not Discord's API. Check DISCORD_API_URL.") from None
    except (Throttled, TryAgain):
        raise OutOfReach(_LIMITED) from None
    except (discord.HTTPException, aiohttp.ClientError, OSError, *_GARBLED):
        raise OutOfReach(
            f"Discord's API did not answer at {address}. "
            "Check the network, and DISCORD_API_URL if it is set."
        ) from None
    except (discord.LoginFailure, ValueError):  # A token with a line break cannot be sent.
        raise TokenRefused(TOKEN_REFUSED) from None


def invite_link(application_id: int | str) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)
