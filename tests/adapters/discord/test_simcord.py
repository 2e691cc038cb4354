"""A real round on simcord, an imitation of Discord that shares no code with our fake."""

from functools import partial

import simcord

from adapters.discord.connection import DiscordConnection
from core.chat.chat import Chat
from core.chat.commands import COMMANDS


def text_of(message):
    (container,) = message.components
    return container.children[0].content


async def test_a_round_is_bet_by_form_played_by_buttons_and_paid(house, cards):
    cards.stack("5S 9D 6H 8C TD")
    connection = DiscordConnection(token="unused", commands=COMMANDS)
    # simcord stands in for the login and the socket, so only the step between them is ours.
    connection.gateway.setup_hook = partial(connection.prepare, Chat(house, connection))
    async with simcord.run(connection.gateway) as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("lobby")
        p1, p2 = (guild.add_member(env.create_user(name)) for name in ("p1", "p2"))

        def table():
            return [each for each in channel.history() if not each.flags.ephemeral][-1]

        assert (await p1.slash(channel, "blackjack join")).ephemeral
        form = await p1.click(table(), label="Other…")
        await p1.submit_modal(form, {"amount": "100"})
        assert "@p1\N{EN SPACE}`5♠` `6♥`" in text_of(table())

        assert (await p2.click(table(), label="Double")).response.ephemeral
        await p1.click(table(), label="Double")
        assert "@p1 wins **200** · balance 1,200" in text_of(table())

        assert "admins" in text_of(
            (await p1.slash(channel, "blackjack-admin rules")).response.message
        )
        await connection.close()
