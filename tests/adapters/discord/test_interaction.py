import asyncio
from dataclasses import replace

import pytest

from core.chat.message import Attachment, Mention, Menu, Message, Text
from core.chat.platform import MessageGone, Undelivered
from core.house.model.place import Place
from tests.adapters.discord.script import CHOICES, FORM, table
from tests.adapters.messages import say
from tests.fakes.client import until

ANSWERS = {
    "defer": lambda interaction: interaction.defer(),
    "reply": lambda interaction: interaction.reply(say("Yours.")),
    "replace": lambda interaction: interaction.replace(table("after")),
    "finish": lambda interaction: interaction.finish(lambda: say("Done.")),
}


def at_once(*names):
    return lambda interaction: asyncio.gather(*[ANSWERS[name](interaction) for name in names])


async def test_a_click_is_answered_and_redrawn_in_one_request(stage):
    await stage.post(table("before"))
    stage.script = ANSWERS["replace"]
    stage.fake.requests.clear()
    answer = await stage.client.press("p1", "Hit")
    assert stage.fake.requests == {"callback": 1}
    assert stage.heard == [("hit:1", {})]
    assert (stage.client.table().text, answer.messages) == ("Blackjack\nafter", [])


@pytest.mark.parametrize(
    "order",
    [
        "defer replace reply finish",
        "replace defer reply finish",
        "reply replace finish defer",
        "finish reply replace defer",
    ],
)
async def test_overlapping_answers_to_a_click_all_land_in_any_order(stage, order):
    await stage.post(table("before"))
    stage.script = at_once(*order.split())
    assert (await stage.client.press("p1", "Hit")).text == "Yours."
    assert [message.text for message in stage.client.messages()] == ["Blackjack\nafter"]
    assert stage.failures == []


@pytest.mark.parametrize(
    ("order", "texts"),
    [
        ("defer finish", ["Done."]),
        ("defer reply finish", ["Yours."]),
        ("reply defer reply", ["Yours.", "Yours."]),
        ("defer replace", ["Blackjack\nafter"]),
    ],
)
async def test_every_answer_to_a_command_is_private(stage, order, texts):
    answer = await stage.ask(at_once(*order.split()))
    assert [message.text for message in answer.messages] == texts
    assert stage.client.messages() == []


async def test_a_menu_on_a_private_message_rewrites_it(stage):
    menu = replace(say("Pick."), controls=[Menu("menu", "Which?", CHOICES)])
    private = (await stage.ask(lambda interaction: interaction.reply(menu))).last
    stage.script = ANSWERS["replace"]
    rewritten = (await stage.client.click("p1", private, "B")).last
    assert stage.heard[-1] == ("menu", {"choice": "b"})
    assert (rewritten.id, rewritten.text, rewritten.choices) == (private.id, "Blackjack\nafter", {})


async def test_a_form_opened_before_a_restart_comes_back_whole(stage):
    shown = await stage.post(table("before"))
    stage.script = lambda interaction: interaction.open(FORM)
    form = (await stage.client.press("p1", "Hit")).form
    await stage.bot.close()
    await stage.start()
    stage.script = ANSWERS["replace"]
    await stage.client.submit("p1", form, many=["a", "b"], people=["p2", "p3"], roles=["staff"])
    control, values = stage.heard[-1]
    assert (control, values["amount"], values["one"], values["many"]) == (
        "form:1",
        "50",
        "b",
        "a,b",
    )
    mentions = stage.interaction.mentions
    assert mentions(values["people"]) == [Mention(stage.id("p2")), Mention(stage.id("p3"))]
    assert [mention.kind for mention in mentions(values["roles"])] == ["role"]
    assert stage.interaction.message_id == shown.id
    assert stage.client.table().text == "Blackjack\nafter"


async def test_a_form_cannot_follow_another_answer(stage):
    await stage.client.type("p1", "table")
    with pytest.raises(Undelivered):
        await stage.interaction.open(FORM)


async def test_a_file_is_uploaded_only_after_the_deadline_is_met(stage):
    picture = Attachment("chart.png", b"\x89PNG", "A chart")
    message = Message([Text([["Your bankroll"]])], "Stats", attachment=picture)
    answer = await stage.ask(lambda interaction: interaction.reply(message))
    assert answer.last.files == {"chart.png": b"\x89PNG"}
    assert [route for route, _, files in stage.fake.received if files] == ["edit_original"]


async def test_a_file_in_reply_to_a_click_needs_no_follow_up(stage):
    await stage.post(table("before"))
    stage.fake.rate_limits.use_up_follow_ups()
    message = replace(say("Yours."), attachment=Attachment("a.png", b"\x89PNG", "A chart"))
    stage.script = lambda interaction: interaction.reply(message)
    assert list((await stage.client.press("p1", "Hit")).last.files) == ["a.png"]


@pytest.mark.parametrize("how", ["reply", "replace"])
async def test_a_refused_upload_costs_only_the_file(stage, how):
    stage.fake.takes_uploads = False
    message = replace(table("Your bankroll"), attachment=Attachment("a.png", b"\x89PNG", "Chart"))
    private = (await stage.ask(lambda interaction: interaction.reply(table("before")))).last
    stage.script = lambda interaction: getattr(interaction, how)(message)
    (shown,) = (await stage.client.click("p1", private, "Hit")).messages
    assert shown.text == "Blackjack\nYour bankroll\nDiscord did not let me attach a.png here."
    assert (shown.files, list(shown.buttons)) == ({}, ["Hit"])


async def test_a_dead_token_is_tried_once(stage):
    await stage.client.type("p1", "table")
    stage.fake.expire_tokens()
    for _ in range(3):
        with pytest.raises(Undelivered):
            await stage.interaction.reply(say("More."))
    assert stage.fake.refusals == {50027: 1}


async def test_a_click_answered_too_late_is_redrawn_through_the_channel(stage):
    async def dawdle(interaction):
        stage.fake.expire_tokens()
        await interaction.replace(table("after"))

    await stage.post(table("before"))
    stage.script = dawdle
    lobby = stage.fake.channel()
    stage.fake.interact(3, {"custom_id": "hit:1"}, "p1", lobby, *lobby.messages.values())
    await until(lambda: stage.client.table().text == "Blackjack\nafter")
    assert stage.fake.refusals == {10062: 1}


async def test_a_click_on_a_deleted_message_can_still_be_answered(stage):
    async def redraw_or_reply(interaction):
        with pytest.raises(MessageGone):
            await interaction.replace(table("after"))
        await interaction.reply(say("Yours."))

    shown = await stage.post(table("before"))
    stage.client.delete(shown)
    stage.script = redraw_or_reply
    assert (await stage.client.click("p1", shown, "Hit")).text == "Yours."


async def test_an_interaction_delivered_twice_is_heard_once(stage):
    stage.fake.faults.plan("duplicate", seconds=0)
    await stage.client.type("p1", "table")
    await stage.client.type("p1", "play hit")
    assert len(stage.heard) == 2


async def test_a_thread_has_a_parent_and_its_own_permission_to_post(stage):
    lobby, thread = stage.fake.channel(), stage.fake.channel("lobby/side")
    lobby.permissions.send_messages_in_threads = thread.permissions.send_messages_in_threads = False
    await stage.client.type("p1", "table")
    assert (stage.interaction.place, stage.interaction.can_post) == (stage.place(), True)
    await stage.client.type("p1", "table", channel="lobby/side")
    assert stage.interaction.place == Place(stage.server(), thread.id, lobby.id)
    assert stage.interaction.can_post is False


async def test_rights_are_those_at_the_moment_of_the_interaction(stage):
    stage.fake.guild().held["p1"].add("staff")
    await stage.client.type("p1", "table")
    rights = await stage.interaction.rights()
    assert not rights.is_admin
    assert stage.fake.directory.id("role", "staff", "home") in rights.roles
    stage.client.set_admin("p1", True)
    await stage.client.type("p1", "table")
    assert (await stage.interaction.rights()).is_admin
