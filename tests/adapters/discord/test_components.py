"""Components V2: the same payloads as discord.py's, and the switch of an older message."""

import io
from dataclasses import replace

import discord
import pytest
from discord import ui

from adapters.discord.checkup import logged_in
from adapters.discord.rendering import ACCENTS
from core.chat.message import Attachment, Menu
from tests.adapters.discord.script import CHOICES, table
from tests.fakes.discord.posted import Posted, is_v2
from tests.fakes.discord.screen import show
from tests.fakes.discord.world import TOKEN, new_id

NOBODY = discord.AllowedMentions.none()
BUTTON = {"type": 2, "custom_id": "hit:1", "label": "Hit", "style": 1}
OLD_TABLE = {
    "content": "",
    "embeds": [{"title": "Blackjack", "description": "before", "color": 0x1F8A5B}],
    "components": [{"type": 1, "components": [BUTTON]}],
    "attachments": [],
    "allowed_mentions": {"parse": [], "users": []},
}
OLD_LINE = OLD_TABLE | {"content": "before", "embeds": []}
OLD_MESSAGES = pytest.mark.parametrize("body", [OLD_TABLE, OLD_LINE], ids=["embed", "content"])

DEFAULTS = {
    **dict.fromkeys(("disabled", "spoiler", "tts", "default"), False),
    **dict.fromkeys(("min_values", "max_values"), 1),
}
IRRELEVANT = ("nonce", "enforce_nonce", "required")
"""A nonce is random, and `required` has a meaning only in a modal."""


def essence(part):
    """A payload without the fields that are null or at Discord's default."""
    if isinstance(part, dict):
        return {
            key: essence(value)
            for key, value in part.items()
            if key not in IRRELEVANT and value not in (None, DEFAULTS.get(key))
        }
    # Discord takes an attachment's id as a number or as a string.
    return list(map(essence, part)) if isinstance(part, list) else str(part)


def layout(*media):
    options = [discord.SelectOption(label=each.label, value=each.value) for each in CHOICES]
    container = ui.Container(
        ui.TextDisplay("### Blackjack\nCards"),
        *media,
        ui.ActionRow(ui.Button(label="Hit", custom_id="hit:1", style=discord.ButtonStyle.primary)),
        ui.ActionRow(ui.Select(custom_id="menu", placeholder="Which?", options=options)),
        accent_colour=ACCENTS["won"],
    )
    return ui.LayoutView(timeout=None).add_item(container)


def same_as_layout(**parts):
    controls = [*table("").controls, Menu("menu", "Which?", CHOICES)]
    return replace(table("Cards"), controls=controls, tone="won", **parts)


def last_two(fake, route):
    return [(essence(body), files) for each, body, files in fake.received if each == route][-2:]


def gallery():
    return ui.MediaGallery(discord.MediaGalleryItem("attachment://a.png", description="Alt text"))


@pytest.mark.parametrize(
    ("name", "component"), [("a.png", gallery), ("a.csv", lambda: ui.File("attachment://a.csv"))]
)
async def test_a_post_is_what_the_librarys_layout_view_sends(stage, name, component):
    await stage.post(same_as_layout(attachment=Attachment(name, b"bytes", "Alt text")))
    async with logged_in(TOKEN, stage.fake.api_url) as (client, _):
        channel = client.get_partial_messageable(int(stage.place().channel))
        file = discord.File(io.BytesIO(b"bytes"), name, description="Alt text")
        await channel.send(view=layout(component()), file=file, allowed_mentions=NOBODY)
    ours, theirs = last_two(stage.fake, "post")
    assert ours == theirs


async def test_a_switch_is_what_the_librarys_layout_view_sends(stage):
    first, second = (old_message(stage, OLD_TABLE) for _ in range(2))
    await stage.bot.edit(stage.place(), first.id, same_as_layout())
    async with logged_in(TOKEN, stage.fake.api_url) as (client, _):
        channel = client.get_partial_messageable(int(stage.place().channel))
        await channel.get_partial_message(int(second.id)).edit(
            view=layout(), content=None, embeds=[], attachments=[], allowed_mentions=NOBODY
        )
    ours, theirs = last_two(stage.fake, "edit")
    assert ours == theirs


def old_message(stage, body, is_private=False):
    return stage.fake.keep(Posted(new_id(), stage.fake.channel(), body, {}, is_private))


async def click(stage, posted, script):
    stage.script = script
    await stage.client.click("p1", show(posted, {}), "Hit")


def assert_switched(stage, posted, route):
    assert (is_v2(posted.body), show(posted, {}).text) == (True, "Blackjack\nafter")
    assert [each for each, body, _ in stage.fake.received if "after" in str(body)] == [route]


@OLD_MESSAGES
@pytest.mark.parametrize("is_private", [False, True])
@pytest.mark.parametrize(("defers", "route"), [(False, "callback"), (True, "edit_original")])
async def test_a_click_switches_an_older_message(stage, body, is_private, defers, route):
    async def answer(interaction):
        if defers:
            await interaction.defer()
        await interaction.replace(table("after"))

    posted = old_message(stage, body, is_private)
    await click(stage, posted, answer)
    assert_switched(stage, posted, route)


@OLD_MESSAGES
@pytest.mark.parametrize(("has_token", "route"), [(False, "edit"), (True, "edit_original")])
async def test_a_timers_edit_switches_an_older_message(stage, body, has_token, route):
    posted = old_message(stage, body)
    if has_token:
        await click(stage, posted, lambda interaction: interaction.defer())
    await stage.bot.edit(stage.place(), posted.id, table("after"))
    assert_switched(stage, posted, route)


async def test_a_table_needs_no_embed_links(stage):
    stage.fake.channel().permissions = discord.Permissions(view_channel=True, send_messages=True)
    await stage.client.type("p1", "table")
    assert stage.interaction.can_post
    assert (await stage.post(table("Cards"))).text == "Blackjack\nCards"
