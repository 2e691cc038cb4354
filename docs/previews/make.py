"""Draw what Upcard really sends, as imitations of Discord's and Slack's clients show it.

    npm install --prefix docs/previews
    uv run python -m docs.previews.make [SCENE ...]

It needs Node.js, an emoji font, and `chromium` on PATH. Each scene becomes a sheet in `sheets/`:
both chats, dark and light, at desktop and phone widths. The README's pictures are redrawn too.
"""

import asyncio
import base64
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import AsyncMock, patch

from PIL import Image

from adapters.discord.card_art import paint
from adapters.discord.emojis import NAMES
from adapters.redis.client.connection import connect
from adapters.redis.store import RedisStore
from core.chat.chat import Chat
from core.chat.commands import COMMANDS
from core.game.cards import PACK
from core.house.house import House
from docs.previews.scenes import SEVEN, STORIES
from tests.fakes.chance import ManualClock, RiggedCards
from tests.fakes.discord import fake_discord
from tests.fakes.redis import RedisServer
from tests.fakes.slack import Names, fake_slack

HERE = Path(__file__).parent


@asynccontextmanager
async def discord():
    """A client, the bot's connection, and a way from a shown message back to its payload."""
    async with fake_discord() as (fake, client):

        def payload_of(shown):
            return fake.find_message(shown.id).body | {"names": fake.directory.names}

        yield client, fake.connection(COMMANDS), payload_of


@asynccontextmanager
async def discord_before_its_emojis():
    with patch("adapters.discord.connection.install_faces", AsyncMock()):
        async with discord() as chat:
            yield chat


@asynccontextmanager
async def slack():
    async with fake_slack() as (fake, client):
        names = {Names.id("U", name): name for name in SEVEN} | {Names.id("C", "lobby"): "lobby"}

        def payload_of(shown):
            if shown.is_private:
                (exchange,), _ = deliver.call_args
                return exchange.private[shown.id] | {"names": names}
            return fake.channel().messages[shown.id].payload | {"names": names}

        with patch.object(fake, "deliver", wraps=fake.deliver) as deliver:
            yield client, fake.connection(), payload_of


CHATS = {"discord": discord, "discordText": discord_before_its_emojis, "slack": slack}


async def play(story, open_chat, redis):
    await redis.flushall()
    cards = RiggedCards()
    house = House(RedisStore(redis), ManualClock(), cards)
    async with open_chat() as (client, connection, payload_of):
        bot = Chat(house, connection)
        client.settled = bot.settled
        await connection.start(bot)
        async for scene, shown in story(client, cards):
            pictures = [data_uri(png) for png in shown.files.values()]
            yield scene, payload_of(shown) | {"pictures": pictures}


async def record(redis_url):
    scenes = defaultdict(dict)
    async with connect(redis_url) as redis:
        for name, open_chat in CHATS.items():
            for story in STORIES:
                async for scene, payload in play(story, open_chat, redis):
                    scenes[scene][name] = payload
    return scenes


def data_uri(png):
    return "data:image/png;base64," + base64.b64encode(png).decode()


def main():
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    with RedisServer() as server:
        scenes = asyncio.run(record(server.url))
    if unknown := set(sys.argv[1:]) - set(scenes):
        sys.exit(f"No such scene: {', '.join(unknown)}. There are: {', '.join(scenes)}.")
    job = {
        "chromium": chromium,
        "sheets": sys.argv[1:] or list(scenes),
        "scenes": scenes,
        "emojis": {name: data_uri(paint(PACK.get(code))) for code, name in NAMES.items()},
        "now": ManualClock().now,
    }
    subprocess.run(["node", "shoot.js"], input=json.dumps(job), text=True, cwd=HERE, check=True)
    for name in ("table.png", "result.png"):  # A palette keeps them small.
        Image.open(HERE / name).quantize(method=Image.Quantize.FASTOCTREE).save(
            HERE / name, optimize=True
        )


if __name__ == "__main__":
    main()
