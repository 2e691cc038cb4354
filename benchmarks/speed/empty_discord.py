"""The yardstick on Discord: discord.py as its examples use it, with no game and no store."""

import asyncio
import itertools
import os
import sys

import discord
import yarl

MOVES = ("Hit", "Stand", "Double", "Surrender")
SEATING = ("Join", "Leave", "Hint", "Solo")
_serial = itertools.count()


class Table(discord.ui.LayoutView):
    def __init__(self):
        super().__init__(timeout=None)
        self.text = discord.ui.TextDisplay(sys.argv[1])
        rows = [discord.ui.ActionRow(*map(self.button, labels)) for labels in (MOVES, SEATING)]
        self.add_item(discord.ui.Container(self.text, *rows, accent_colour=0x1F8A5B))

    def button(self, label):
        button = discord.ui.Button(label=label, custom_id=f"play:{label:->24}")
        button.callback = self.redraw
        return button

    async def redraw(self, interaction):
        self.text.content = f"{sys.argv[1]} {next(_serial)}"
        await interaction.response.edit_message(view=self)


async def main():
    discord.utils.setup_logging()
    discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
    nobody = discord.AllowedMentions.none()
    client = discord.Client(intents=discord.Intents(guilds=True), allowed_mentions=nobody)
    tree, table = discord.app_commands.CommandTree(client), Table()
    blackjack = discord.app_commands.Group(name="blackjack", description="Play")

    @blackjack.command(description="Post the message")
    async def join(interaction: discord.Interaction):
        await interaction.response.send_message(view=table)

    @client.event
    async def on_connect():
        tree.add_command(blackjack)
        await tree.sync()
        print("Ready", file=sys.stderr)

    await client.start(os.environ["DISCORD_TOKEN"])


asyncio.run(main())
