"""What the adapter sends, held against Discord's own description of its API."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from adapters.discord.commands import declare
from adapters.discord.installation import correct_installation
from core.chat.commands import COMMANDS
from core.chat.message import Attachment, Mention, Menu, Message, Text
from tests.adapters.discord.script import CHOICES, FORM, table
from tests.adapters.messages import say
from tests.fakes.discord.limits import check_commands
from tests.fakes.discord.world import TOKEN

SPEC = Path(__file__).parents[3].parent / "shared/platforms/discord-openapi.json"
WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
OPERATIONS = {
    "edit_application": ("patch", "/applications/@me"),
    "sync_commands": ("put", "/applications/{application_id}/commands"),
    "callback": ("post", "/interactions/{interaction_id}/{interaction_token}/callback"),
    "follow_up": ("post", WEBHOOK),
    "edit_original": ("patch", WEBHOOK + "/messages/@original"),
    "post": ("post", "/channels/{channel_id}/messages"),
    "edit": ("patch", "/channels/{channel_id}/messages/{message_id}"),
}

pytestmark = pytest.mark.skipif(not SPEC.exists(), reason="Discord's OpenAPI file is absent")


@pytest.fixture(scope="module")
def problems():
    spec = json.loads(SPEC.read_bytes())

    def find(route, body):
        method, path = OPERATIONS[route]
        schema = spec["paths"][path][method]["requestBody"]["content"]["application/json"]["schema"]
        validator = Draft202012Validator(schema | {"components": spec["components"]})
        return [error.message for error in validator.iter_errors(body)]

    return find


def test_the_real_commands_are_valid(problems):
    check_commands(declare(COMMANDS))
    assert problems("sync_commands", declare(COMMANDS)) == []
    assert problems("sync_commands", [{"name": "x" * 33}]) != []


async def test_every_kind_of_request_is_valid(stage, problems):
    rich = table("x")
    rich.controls = [*rich.controls, Menu("menu", "Which?", CHOICES)]
    picture = replace(rich, attachment=Attachment("chart.png", b"\x89PNG", "A chart"))
    ping = Message([Text([[Mention(stage.id("p1"))]])], notify=[stage.id("p1")])
    await stage.post(ping)
    await stage.post(say("A brief line, which has no accent."))
    await stage.bot.edit(stage.place(), (await stage.post(rich)).id, rich)
    await stage.ask(lambda interaction: interaction.reply(picture))
    await stage.interaction.reply(rich)
    await stage.interaction.reply(replace(rich, attachment=Attachment("a.csv", b"1", "Chips")))
    await stage.client.type_directly("p1", "table")
    await stage.ask(lambda interaction: interaction.open(FORM))
    await stage.client.type("p1", "table")
    await stage.client.suggestions("you", "admin set decks 2")
    stage.script = lambda interaction: interaction.replace(rich)
    await stage.client.press("p1", "Hit")
    await correct_installation(TOKEN, stage.fake.api_url)

    sent = [(route, body) for route, body, _ in stage.fake.received if route in OPERATIONS]
    assert {route for route, _ in sent} == OPERATIONS.keys()
    assert [problem for route, body in sent for problem in problems(route, body)] == []
