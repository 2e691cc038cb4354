from dataclasses import replace

import pytest

from adapters.discord import registration
from core.chat.message import Mention, Usage
from tests.adapters.discord.script import COMMANDS
from tests.adapters.messages import say
from tests.fakes.client import until


async def test_commands_are_for_servers_and_hidden_from_no_manager(stage):
    assert [
        (command["name"], command["contexts"], command["default_member_permissions"])
        for command in stage.fake.commands
    ] == [("blackjack", [0], None), ("blackjack-admin", [0], None)]


@pytest.mark.parametrize(
    ("line", "path", "arguments"),
    [
        ("bet 1.5k 10", ("blackjack", "bet"), {"amount": "1.5k", "pairs": "10"}),
        ("play hit", ("blackjack", "play"), {"move": "hit"}),
        ("me phrase two words", ("blackjack", "me", "phrase"), {"phrase": "two words"}),
        ("me phrase", ("blackjack", "me", "phrase"), {}),
        ("admin set decks 2", ("blackjack-admin", "set"), {"rule": "decks", "value": "2"}),
    ],
)
async def test_a_command_arrives_with_its_path_and_arguments(stage, line, path, arguments):
    assert (await stage.client.type("p1", line)).text == "Done."
    assert stage.heard == [(path, arguments)]


async def test_a_person_arrives_as_a_mention_and_a_bot_is_no_person(stage):
    await stage.client.type("p1", "give @robot")
    interaction = stage.interaction
    assert interaction.mentions(stage.heard[0][1]["person"]) == [Mention(stage.id("robot"))]
    assert not await interaction.is_person(stage.id("robot"))
    assert stage.fake.requests["user"] == 0
    assert await interaction.is_person(stage.id("p2"))
    assert not await interaction.is_person("12345")


async def test_an_upload_is_read_up_to_the_limit(stage):
    await stage.client.type("you", "admin import", file=b"x" * 200_000)
    reference = stage.heard[0][1]["file"]
    assert await stage.interaction.read_file(reference, 70_000) == b"x" * 70_000
    assert len(await stage.interaction.read_file(reference, 300_000)) == 200_000
    assert await stage.interaction.read_file("pasted text", 100) is None


async def test_suggestions_see_all_that_is_typed_and_stop_at_25(stage):
    offered = await stage.client.suggestions("you", "admin set decks x")
    assert offered == [f"decks-x{n}" for n in range(25)]
    assert stage.heard == []


async def test_commands_are_overwritten_only_when_they_differ(stage):
    await stage.bot.close()
    await stage.start()
    assert stage.fake.requests["sync_commands"] == 1
    await stage.bot.close()
    await stage.fake.connection([replace(COMMANDS[0], description="New"), *COMMANDS[1:]]).start(
        stage
    )
    assert stage.fake.requests["sync_commands"] == 2


async def test_a_long_limit_on_overwriting_them_does_not_hold_up_the_start(offline, monkeypatch):
    monkeypatch.setattr(registration, "RETRY_SECONDS", 0.001)
    offline.fake.faults.plan("throttle", "sync_commands", seconds=3600)
    await offline.start()
    await until(lambda: offline.fake.requests["list_commands"] > 3)
    assert offline.bot.is_ready
    assert offline.fake.requests["sync_commands"] == 1


async def test_they_are_registered_once_discord_takes_them(offline, monkeypatch):
    monkeypatch.setattr(registration, "RETRY_SECONDS", 0.001)
    offline.fake.faults.plan("error", "list_commands", "sync_commands", times=3)
    await offline.start()
    await until(lambda: offline.fake.commands)
    assert (await offline.client.type("p1", "table")).text == "Done."


@pytest.mark.parametrize(
    ("usage", "written"),
    [
        (Usage("table"), "</blackjack table:{0}>"),
        (Usage("table", is_brief=True), "</blackjack table:{0}>"),
        (Usage("bet 100 5"), "</blackjack bet:{0}> `100 5`"),
        (Usage("me phrase WORDS"), "</blackjack me phrase:{0}> `WORDS`"),
        (Usage("import", admin=True), "</blackjack-admin import:{1}>"),
        (Usage("me"), "`/blackjack me`"),
    ],
)
async def test_a_command_that_can_be_run_can_be_clicked(stage, usage, written):
    posted = stage.fake.find_message((await stage.post(say(usage))).id)
    assert posted.markdown == written.format(*(each["id"] for each in stage.fake.commands))


async def test_a_server_without_the_bot_gets_the_invite_link(stage):
    stage.fake.remove_bot("home")
    (link,) = (await stage.client.type("p1", "table")).last.links
    assert f"client_id={stage.fake.application_id}&scope=bot+" in link
    assert stage.heard == []


async def test_a_direct_message_is_refused_privately(stage):
    assert "server's channel" in (await stage.client.type_directly("p1", "table")).text
    assert stage.heard == []
