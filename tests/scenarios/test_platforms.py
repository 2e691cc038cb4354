"""What only one platform can do to a table."""

import pytest
from discord import Permissions

from core.chat.rules.fields import RULES
from tests.fakes.discord.client import COMMAND
from tests.fakes.slack import Fault
from tests.scenarios.conftest import on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance, deal, seat

WEEK = 7 * 86_400


@on_discord
async def test_a_thread_has_its_own_table_under_its_channels_rules(chat):
    await chat.type("you", "admin set min_bet 50 channel")
    await chat.type("you", "admin settings channels #lobby")
    await chat.type("you", "admin set max_bet 900 channel", channel="lobby/side")
    assert "Bets from 50 to 900" in (await chat.type("p1", "rules")).text
    await seat(chat, "p1", channel="lobby/side")
    assert "(50 to 900)" in chat.table(channel="lobby/side").text
    assert chat.messages() == []


@platforms_only
async def test_a_round_pings_nobody(chat, cards):
    cards.stack("TS 9H 5D  6S 9C 7D")
    await deal(chat, "p1", "p2")
    for person in ("p1", "p2"):
        await chat.press(person, "Stand")
    await chat.press("p1", "Same bet")
    assert [message.pinged for message in chat.messages()] == [set()]


@on_discord
async def test_a_rule_and_its_values_complete_as_they_are_typed(chat):
    assert await chat.suggestions("you", "admin set soft") == ["dealer_hits_soft_17"]
    assert await chat.suggestions("you", "admin set blackjack_pays :5") == ["7:5", "6:5"]


@on_discord
async def test_a_suggestions_label_counts_as_its_value(chat):
    data = chat.command_data("admin set decks 2")
    data["options"][0]["options"][0]["value"] = f"decks: {RULES['decks'].description}"
    await chat.fake.answered(chat.fake.interact(COMMAND, data, "you", chat.fake.channel()))
    await chat.settled()
    assert "2 decks" in (await chat.type("p1", "rules")).text


@on_discord
async def test_a_category_cannot_be_made_the_only_place_to_play(chat):
    assert "Cannot use" in (await chat.type("you", "admin settings channels #category")).text
    panel = (await chat.type("you", "admin settings")).last
    form = (await chat.click("you", panel, "Channels")).form
    with pytest.raises(AssertionError, match="does not offer #category"):
        await chat.submit("you", form, channels=["category"])


@on_discord
async def test_every_command_that_help_names_can_be_clicked(chat):
    players = await chat.click("you", (await chat.type("you", "help")).last, "Commands")
    for answer in players, await chat.type("you", "admin help"):
        text = chat.fake.find_message(answer.last.id).markdown
        assert text.count("</blackjack") >= 10
        assert "`/blackjack" not in text


@platforms_only
async def test_buttons_that_several_may_press_outlast_the_others_clicks(chat, cards):
    """Each click is on the table as it stood before the others'."""
    cards.stack("AS 9H 5D AC  KH 9C 7D 6C  TC 9S  2S 3S 4S 5S 6S 7S 8S 9S")
    await seat(chat, "p1", "p2", "p3")
    for labels in (["Bet 10", "Bet 50", "Bet 100"], ["Even money", "Insure", "Decline"]):
        table = chat.table()
        for person, label in zip(["p1", "p2", "p3"], labels, strict=True):
            assert (await chat.click(person, table, label)).text == ""
    await chat.press("p2", "Stand")
    assert "under way" in (await chat.click("p4", table, "Join")).text
    await chat.press("p3", "Stand")
    assert "You have left" in (await chat.click("p4", table, "Leave")).text

    result = chat.table()
    assert (await chat.click("p1", result, "Same bet")).text == ""
    await chat.type("p4", "join")
    assert "You have left" in (await chat.click("p3", result, "Leave")).text
    for person in ("p2", "p4"):
        assert (await chat.click(person, result, "Bet 50")).text == ""
    (dealt,) = chat.messages()
    assert dealt.text.count("bet 50") == 2


@on_discord
async def test_without_permission_no_chips_are_taken(chat):
    chat.fake.channel().permissions = Permissions(view_channel=True)
    assert "Send Messages" in (await chat.type("p1", "join 100")).text
    assert await balance(chat, "p1") == 1000


@on_discord
async def test_a_removed_server_is_deleted_after_a_week_and_one_in_an_outage_never(
    chat, house, clock, redis
):
    for server in ("home", "away"):
        await chat.type("p1", "daily", server=server)
        await seat(chat, "p1", server=server)
    chat.fake.set_outage("away", True)
    chat.fake.remove_bot("home")
    await chat.type("p1", "help", server="elsewhere")  # By its answer, the news has arrived.

    clock.advance(WEEK - 1)
    await house.tenancy.delete_overdue("discord")
    assert len(await house.audit.run()) == 2
    clock.advance(1)
    await house.tenancy.delete_overdue("discord")
    assert await redis.keys(f"*{chat.fake.directory.id('server', 'home')}*") == []
    assert [statement.in_wallets for statement in await house.audit.run()] == [1500]


@on_slack
async def test_where_the_bot_is_no_member_it_asks_for_an_invite_and_takes_no_chips(chat, cards):
    cards.stack("TS TD 6H KC")
    chat.slack.channel().has_bot = False
    assert "/invite" in (await chat.type("p1", "join 100")).text
    assert await balance(chat, "p1") == 1000
    chat.slack.channel().has_bot = True
    await chat.type("p1", "join 100")
    assert "10♠ 6♥" in chat.table().text


@on_slack
@pytest.mark.parametrize("others", [[], ["p2"]])
async def test_a_typed_bet_after_the_bot_was_removed_takes_no_chips(chat, cards, others):
    cards.stack("TS TD 6H KC")
    await seat(chat, "p1", *others)
    chat.slack.channel().has_bot = False
    assert "/invite" in (await chat.type("p1", "bet 500")).text
    assert await balance(chat, "p1") == 1000


@on_slack
async def test_a_click_still_rewrites_the_table_after_the_bot_was_removed(chat, cards):
    cards.stack("AS 9D KH 7C  TS TD 6H KC")
    await chat.type("p1", "join 100")
    chat.slack.channel().has_bot = False
    await chat.press("p1", "Bet 250")
    assert "10♠ 6♥" in chat.table().text


@on_slack
async def test_someone_who_is_no_admin_is_looked_up_once_however_often_they_ask(chat):
    assert "Only this server's admins" in (await chat.type("p1", "admin log")).text
    chat.slack.faults.plan("users.info", Fault(status=503))
    assert "Only this server's admins" in (await chat.type("p1", "admin log")).text


@on_slack
async def test_a_bad_import_keeps_the_form_and_its_text(chat):
    answer = await chat.type("you", "admin import", file=b"dekcs = 2")
    assert "Did you mean decks?" in answer.text
    assert answer.form.values == {"toml": "dekcs = 2"}


@on_slack
async def test_an_admin_check_that_fails_says_so_and_changes_nothing(chat):
    await chat.type("you", "balance")
    chat.slack.faults.plan("users.info", Fault(status=503))
    assert "try again" in (await chat.type("you", "admin set decks 2")).text
    assert "6 decks" in (await chat.type("you", "rules")).text
