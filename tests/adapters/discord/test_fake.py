"""The fake's checks can fail."""

from dataclasses import replace

import pytest

from adapters.discord.rendering import render_container
from core.chat.message import Button
from core.chat.platform import Undelivered
from tests.adapters.discord.script import table
from tests.adapters.messages import say
from tests.fakes.client import until
from tests.fakes.discord import fake_discord, rest
from tests.fakes.discord.client import FAILED
from tests.fakes.discord.limits import Invalid, check_message
from tests.fakes.discord.posted import Posted
from tests.fakes.discord.world import new_id


@pytest.mark.parametrize(
    ("controls", "problem"),
    [
        ([[Button("same", "A"), Button("same", "B")]], "repeated custom_id"),
        ([[Button(str(number), "A")] for number in range(20)], "42 components"),
        ([[Button(str(number), "A") for number in range(6)]], "a row of types"),
        ([[Button("x" * 101, "A")]], "custom_id has 101"),
    ],
)
async def test_a_payload_that_discord_would_refuse_is_a_violation(stage, controls, problem):
    with pytest.raises(Undelivered):
        await stage.post(replace(say("x"), controls=controls))
    with pytest.raises(AssertionError, match=problem):
        stage.fake.check()
    stage.fake.violations.clear()


EMBED = {"allowed_mentions": {}, "content": "Hi", "embeds": [{"description": "Cards"}]}
V2 = render_container("Cards")
TEXT = {"type": 10, "content": "x" * 2001}
FILE = {"type": 13, "file": {"url": "attachment://a.csv"}}


@pytest.mark.parametrize(
    ("before", "body", "files", "problem"),
    [
        (None, V2 | {"flags": 0}, {}, "type 17 where a row belongs"),
        (None, V2 | {"content": "Hi"}, {}, "content beside"),
        (None, V2 | {"components": [TEXT, TEXT]}, {}, "4002 characters"),
        (None, V2 | {"components": [{"type": 10, "content": "x", "id": 1}] * 2}, {}, "repeated"),
        (None, V2 | {"components": [FILE]}, {}, "the components show"),
        (None, V2 | {"attachments": [{"filename": "a.csv"}]}, {"a.csv": b""}, "components show"),
        (EMBED, V2 | {"embeds": []}, {}, "content beside"),
        (EMBED, V2 | {"content": None}, {}, "embeds beside"),
        (EMBED, V2 | {"content": None, "embeds": None}, {}, "embeds beside"),
        (V2, EMBED | {"components": []}, {}, "content beside"),
        (V2, EMBED | {"components": [], "flags": 0}, {}, "a switch back"),
    ],
)
def test_the_rules_of_components_v2_are_kept(before, body, files, problem):
    with pytest.raises(Invalid, match=problem):
        check_message(body, files, before)


async def test_a_late_answer_is_a_violation(stage, monkeypatch):
    monkeypatch.setattr(rest, "DEADLINE_SECONDS", 0)
    stage.fake.interact(2, stage.client.command_data("table"), "p1", stage.fake.channel())
    await until(lambda: stage.failures)
    assert "answered after" in stage.fake.violations.pop()


async def test_a_placeholder_left_thinking_is_a_violation(stage):
    with pytest.raises(AssertionError, match="left thinking"):
        await stage.ask(lambda interaction: interaction.defer())
    stage.fake.violations.clear()


async def test_a_click_on_a_button_that_has_gone_never_arrives(stage):
    shown = await stage.post(table("before"))
    await stage.bot.edit(stage.place(), shown.id, say("after"))
    assert (await stage.client.click("p1", shown, "Hit")).text == FAILED
    assert stage.heard == []


async def test_a_slow_edit_is_overtaken(stage):
    await stage.post(table("before"))
    stage.fake.faults.plan("delay", "callback", seconds=0.2)
    stage.script = lambda interaction: interaction.replace(table(str(len(stage.heard))))
    lobby = stage.fake.channel()
    for _ in range(2):
        stage.fake.interact(3, {"custom_id": "hit:1"}, "p1", lobby, *lobby.messages.values())
        await until(lambda: stage.fake.faults.injected)
    await until(lambda: all(exchange.response for exchange in stage.fake.exchanges.values()))
    assert stage.client.table().text == "Blackjack\n1"


async def test_a_forgetful_fake_keeps_only_the_newest():
    async with fake_discord(remember=10) as (fake, client):
        for _ in range(50):
            fake.interact(3, {}, "p1", fake.channel())
            fake.keep(Posted(new_id(), fake.channel(), {}, {}))
        assert (len(fake.exchanges), len(client.messages())) == (10, 5)
