import asyncio
from dataclasses import replace

import pytest

from adapters.slack import inbox
from core.chat.form import ChoiceField, Form, MentionField, TextField
from core.chat.message import Attachment, Choice, Mention, Menu, Message, Text, Usage
from core.chat.platform import Undelivered
from tests.adapters.messages import say
from tests.adapters.slack.conftest import LOBBY, P1, P2, table
from tests.fakes.slack import Fault, Names

CHOICES = [Choice("a", "First"), Choice("b", "Second")]
BET = Form("bet:3", "Bet", [TextField("amount", "Amount", "Such as 100", "50")])


async def opened(bot, form=BET, person="p1"):
    bot.script.act = lambda interaction: interaction.open(form)
    return (await bot.client.click(person, await bot.post(), "Hit")).form


@pytest.mark.parametrize("mode", ["socket", "http"])
async def test_a_command_is_answered_in_its_acknowledgement(start, mode):
    bot = await start(mode)
    answer = await bot.client.type("p1", "give @p2 <50> & more")
    interaction, text, admin = bot.script.heard[0]
    assert (text, admin) == (f"give <@{P2}> <50> & more", False)
    assert (interaction.place, interaction.person, interaction.can_post) == (LOBBY, P1, None)
    assert interaction.id in bot.slack.triggers
    assert interaction.mentions(text) == [Mention(P2)]
    assert await interaction.read_file("rules.toml", 100) is None
    assert answer.text == "Heard"
    assert bot.slack.requests["response_url"] == 0


async def test_a_reply_too_large_for_the_socket_takes_the_response_url(bot):
    # As JSON each of these letters takes six bytes, and it is sent in `text` and in `blocks`.
    for length in range(1675, 1700):
        bot.script.act = lambda it, length=length: it.reply(say("é" * length))
        answer = await bot.client.type("you", "admin log")
        assert answer.text.replace("\n", "") == "é" * length
    assert 0 < bot.slack.requests["response_url"] < 25


@pytest.mark.parametrize("mode", ["socket", "http"])
async def test_a_text_of_many_bytes_goes_by_every_route(start, mode):
    bot, long = await start(mode), table("🂡" * 1010)
    posted = await bot.post(long)
    await bot.connection.edit(LOBBY, posted.id, long)
    bot.script.act = lambda interaction: interaction.reply(long)
    answers = await bot.client.type("p1", "help"), await bot.client.click("p1", posted, "Hit")
    assert [each.text.count("🂡") for each in (bot.client.table(), *answers)] == [1010] * 3


async def test_blocks_that_a_response_url_refuses_give_way_to_text(bot):
    bot.script.act = lambda interaction: interaction.reply(table())
    private = (await bot.client.type("p1", "solo")).last
    bot.slack.channel().has_bot = False
    bot.slack.faults.plan("response_url", Fault(error="msg_blocks_too_long"))
    bot.script.act = lambda interaction: interaction.replace(table("Hit"))
    shown = (await bot.client.click("p1", private, "Hit")).last
    assert (shown.id, shown.text, shown.buttons) == (private.id, "Hit.", {"Hit": "hit:7"})


async def test_the_command_can_have_another_name(start):
    bot = await start(command="cards")
    bot.script.act = lambda interaction: interaction.reply(say(Usage("log", admin=True)))
    assert (await bot.client.type("you", "admin rules")).text == "/cards-admin log"
    assert bot.script.heard[0][1:] == ("rules", True)


async def test_a_slow_answer_is_acknowledged_first(bot, monkeypatch):
    monkeypatch.setattr(inbox, "ACKNOWLEDGE_SECONDS", 0.01)

    async def dawdle(interaction):
        await bot.slack.triggers[interaction.id].acknowledged
        await interaction.reply(say("At last"))

    bot.script.act = dawdle
    assert (await bot.client.type("p1", "help")).text == "At last"


async def test_a_private_reply_to_a_click_leaves_the_table_alone(bot):
    posted = await bot.post()
    assert (await bot.client.click("p1", posted, "Hit")).text == "Heard"
    interaction, control_id, values = bot.script.heard[0]
    assert (control_id, values) == ("hit:7", {})
    assert interaction.message_id == posted.id
    assert bot.client.messages() == [posted]


async def test_overlapping_replies_outlast_the_response_url(bot):
    bot.script.act = lambda it: asyncio.gather(*[it.reply(say(str(n))) for n in range(7)])
    answer = await bot.client.click("p1", await bot.post(), "Hit")
    assert sorted(answer.text.split()) == list("0123456")
    assert bot.slack.requests["chat.postEphemeral"] == 2


@pytest.mark.parametrize("has_url", [True, False])
async def test_replace_rewrites_the_table(bot, has_url):
    bot.script.act = lambda interaction: interaction.replace(table("Hit!"))
    bot.slack.faults.plan("response_url", Fault(error="expired_url"), times=not has_url)
    answer = await bot.client.click("p1", await bot.post(), "Hit")
    assert (bot.client.table().text, answer.messages) == ("Hit!", [])
    assert bot.slack.requests["chat.update"] == (not has_url)


async def test_a_menu_in_a_private_message_rewrites_that_message(bot):
    menu = Message([Text([["Pick"]])], controls=[Menu("rules:group", "Which?", CHOICES)])
    bot.script.act = lambda interaction: interaction.replace(menu)
    private = (await bot.client.type("you", "admin rules")).last
    bot.script.act = lambda interaction: interaction.replace(say("Picked"))
    answer = await bot.client.click("you", private, "Second")
    assert bot.script.heard[-1][1:] == ("rules:group", {"choice": "b"})
    assert (answer.last.id, answer.text, bot.client.messages()) == (private.id, "Picked", [])


async def test_every_kind_of_field_comes_back_as_a_string(bot):
    fields = [
        TextField("note", "Note", required=False),
        ChoiceField("one", "One", "", CHOICES, ["b"]),
        ChoiceField("many", "Many", "Any", CHOICES, [], multiple=True),
        MentionField("people", "People", "", "person", [P1]),
        MentionField("rooms", "Rooms", "", "channel", []),
    ]
    form = await opened(bot, Form("all", "All", fields))
    assert form.values == {"note": "", "one": "b", "many": [], "people": ["p1"], "rooms": []}
    bot.script.act = lambda interaction: interaction.defer()
    await bot.client.submit("p1", form, many=["a", "b"], people=["p1", "p2"], rooms=["lobby"])
    assert bot.script.heard[-1].details == {
        "note": "",
        "one": "b",
        "many": "a,b",
        "people": f"<@{P1}> <@{P2}>",
        "rooms": f"<#{LOBBY.channel}>",
    }


async def test_buttons_and_forms_work_after_a_restart(bot):
    form = await opened(bot)
    bot = await bot.restart()
    bot.script.act = lambda interaction: interaction.replace(table("Bet placed"))
    await bot.client.submit("p1", form, amount="75")
    interaction, control_id, values = bot.script.heard[-1]
    assert (control_id, values, interaction.place) == ("bet:3", {"amount": "75"}, LOBBY)
    assert (bot.client.table().text, bot.slack.requests["chat.update"]) == ("Bet placed", 0)
    await bot.client.press("p1", "Hit")
    assert bot.script.heard[-1].what == "hit:7"


async def test_a_form_acts_on_the_workspace_whose_table_opened_it(start, key_values):
    bot = await start("oauth", key_values)
    for server in ("home", "outside"):
        await bot.slack.install(server)
    bot.slack.outsiders.add("guest")
    form = await opened(bot, person="guest")
    bot.script.act = lambda interaction: interaction.defer()
    await bot.client.submit("guest", form)
    assert [heard.interaction.place for heard in bot.script.heard] == [LOBBY, LOBBY]


async def test_a_long_error_is_cut_to_fit_the_socket_and_keeps_its_form_open(bot):
    form = await opened(bot)
    bot.script.act = lambda interaction: interaction.refuse(say("🂡" * 3000), "amount")
    answer = await bot.client.submit("p1", form)
    assert (set(answer.text), answer.form.id) == ({"🂡", "…"}, form.id)


async def test_a_refused_form_stays_open_with_the_error_at_its_field(bot):
    form = await opened(bot)
    bot.script.act = lambda it: it.refuse(say("Try ", Usage("bet 100"), " <ok>"), "amount")
    answer = await bot.client.submit("p1", form, amount="ten")
    assert (answer.text, answer.form.values) == ("Try /blackjack bet 100 <ok>", {"amount": "ten"})


async def test_an_error_at_a_field_shows_no_ids(bot):
    form = await opened(bot)
    bot.script.act = lambda it: it.refuse(say(f"Not “<@{P1}> <#{LOBBY.channel}> <@U0…”"), "amount")
    assert (await bot.client.submit("p1", form)).text == "Not “@someone #channel …”"


@pytest.mark.parametrize(("field", "is_late"), [("amount", True), (None, False), ("other", False)])
async def test_a_refusal_that_cannot_go_to_a_field_is_a_private_message(bot, field, is_late):
    async def refuse(interaction):
        if is_late:
            await interaction.defer()
        await interaction.refuse(say("No"), field)

    form = await opened(bot)
    bot.script.act = refuse
    answer = await bot.client.submit("p1", form)
    assert (answer.text, answer.form) == ("No", None)


async def test_a_form_left_open_too_long_is_still_answered(bot):
    form = await opened(bot)
    bot.slack.expire_response_urls()
    bot.script.act = lambda interaction: interaction.reply(say("Saved"))
    assert (await bot.client.submit("p1", form)).text == "Saved"


async def test_a_file_is_pasted_into_the_form_that_opens(bot):
    form = Form("import", "Import", [TextField("toml", "Rules", multiline=True)])
    bot.script.act = lambda it: it.defer() if it.message_id else it.open(form)
    await bot.client.type("you", "admin import", file=b"decks = 2\r\n")
    assert bot.script.heard[-1].details == {"toml": "decks = 2\r\n"}


@pytest.mark.parametrize(
    ("name", "failing", "note"),
    [
        ("ledger.csv", None, "\nI sent you ledger.csv by direct message."),
        ("ledger.csv", "upload", "\nI could not send you ledger.csv."),
        ("stats.png", "conversations.open", ""),
    ],
)
async def test_an_attachment_goes_by_direct_message(bot, name, failing, note):
    message = replace(say("Figures"), attachment=Attachment(name, b"\x89bytes", "A file"))
    bot.script.act = lambda interaction: interaction.reply(message)
    bot.slack.faults.plan(failing, Fault(status=500))
    answer = await bot.client.type("p1", "stats")
    assert answer.text == "Figures" + note
    assert answer.last.files == ({} if failing else {name: b"\x89bytes"})


async def test_bots_and_unknown_ids_are_not_people_and_an_outage_is_no_verdict(bot):
    await bot.client.type("p1", "give")
    is_person = bot.script.heard[0].interaction.is_person
    ids = (P2, Names.id("U", "robot"), "UNOBODY")
    assert [await is_person(person) for person in ids] == [True, False, False]
    bot.slack.faults.plan("users.info", Fault(error="internal_error"))
    with pytest.raises(Undelivered):
        await is_person(P2)


async def test_an_envelope_sent_twice_has_one_id(bot):
    bot.slack.repeats_next = 1
    await bot.client.click("p1", await bot.post(), "Hit")
    first, second = bot.script.heard
    assert first.interaction.id == second.interaction.id
