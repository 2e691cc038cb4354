"""Reading a file that someone has uploaded to a platform."""

import asyncio

import aiohttp


async def read_at_most(response: aiohttp.ClientResponse, limit_bytes: int) -> bytes:
    """Return the response's body, cut off after `limit_bytes`."""
    try:
        return await response.content.readexactly(limit_bytes)
    except asyncio.IncompleteReadError as shorter:
        return shorter.partial
