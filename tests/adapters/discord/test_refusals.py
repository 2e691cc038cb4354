"""A refusal is taken for no more than it says, and is not provoked again and again."""

import pytest

from core.chat.platform import ChannelClosed, MessageGone, Throttled, Undelivered
from tests.adapters.discord.script import table
from tests.adapters.messages import say
from tests.fakes.client import until
from tests.fakes.discord.client import COMMAND

HOUR = 3600
FORBIDDEN = pytest.mark.parametrize("fault", ["cloudflare_code", "cloudflare_page", "unknown_403"])


async def failure_of(request):
    with pytest.raises(Undelivered) as raised:
        await request
    return raised.value


async def test_with_the_tokens_routes_blocked_a_click_is_answered_and_the_channel_edited(stage):
    shown = await stage.post(table("before"))
    stage.fake.rate_limits.ban(HOUR, "follow_up", "edit_original")
    for text in ("first", "second"):
        await stage.client.press("p1", "Hit")
        await stage.bot.edit(stage.place(), shown.id, table(text))
        assert stage.client.table().text == f"Blackjack\n{text}"
    assert stage.fake.refusals == {429: 1}
    assert stage.bot.is_ready
    assert stage.bot.serves(stage.server())


async def test_with_the_channels_routes_blocked_clicks_and_their_tokens_go_on(stage, real_time):
    shown = await stage.post(table("before"))
    stage.fake.rate_limits.ban(HOUR, "post", "edit", "delete")
    for channel in "abc":
        assert isinstance(await failure_of(stage.post(table("x"), channel)), Throttled)
    assert (stage.bot.is_ready, stage.bot.serves(stage.server())) == (True, False)
    await stage.client.press("p1", "Hit")
    await stage.bot.edit(stage.place(), shown.id, table("after"))
    assert (stage.client.table().text, stage.fake.refusals) == ("Blackjack\nafter", {429: 1})
    real_time.seconds = HOUR + 1
    assert stage.bot.serves(stage.server())


async def test_a_block_on_looking_people_up_stops_no_play(stage):
    stage.fake.rate_limits.ban(HOUR, "user")
    await stage.ask(lambda interaction: interaction.reply(say("Yours.")))
    await failure_of(stage.interaction.has_account(stage.id("p2")))
    await stage.post(table("x"))
    assert stage.bot.serves(stage.server())


async def test_a_ban_of_the_address_is_met_once_on_each_kind_of_route(stage):
    await stage.client.type("p1", "table")
    answered, fake = stage.interaction, stage.fake
    await until(lambda: fake.requests["list_emojis"])
    fake.rate_limits.ban(HOUR)
    fake.requests.clear()
    for channel in "abc":
        await failure_of(stage.post(table("x"), channel))
        await failure_of(answered.reply(say("More.")))
        fake.interact(COMMAND, stage.client.command_data("table"), "p1", fake.channel())
        await until(lambda: not stage.bot.is_ready)
    assert fake.requests == {"post": 1, "follow_up": 1, "callback": 1}


async def test_the_limit_that_follow_ups_share_is_met_once(stage):
    stage.fake.rate_limits.use_up_follow_ups()
    for _ in range(3):
        await stage.client.type("p1", "table")
        await failure_of(stage.interaction.reply(say("More.")))
    assert stage.fake.refusals == {429: 1}


async def test_403s_to_one_interactions_follow_ups_pause_no_others(stage):
    await stage.client.type("p1", "table")
    stage.fake.faults.plan("unknown_403", "follow_up", times=2)
    for _ in range(3):
        await failure_of(stage.interaction.reply(say("More.")))
    await stage.client.type("p2", "table")
    await stage.interaction.reply(say("More."))
    assert stage.fake.requests["follow_up"] == 3


@FORBIDDEN
async def test_a_403_that_is_not_about_the_channel_closes_nothing(stage, fault):
    shown = await stage.post(table("before"))
    stage.fake.faults.plan(fault, "post", "edit", times=2)
    for request in stage.post(table("x")), stage.bot.edit(stage.place(), shown.id, table("x")):
        assert not isinstance(await failure_of(request), ChannelClosed | MessageGone)
    await stage.bot.edit(stage.place(), shown.id, table("after"))
    assert stage.bot.serves(stage.server())


@FORBIDDEN
async def test_a_route_that_stays_forbidden_is_tried_seldom_and_holds_up_no_other(
    stage, real_time, fault
):
    stage.fake.faults.plan(fault, "post", times=3)
    for real_time.seconds in range(0, 60, 5):
        await failure_of(stage.post(table("x"), "odd"))
    assert stage.fake.requests["post"] == 3
    await stage.post(table("x"))


async def test_403s_in_every_channel_pause_the_channels_routes(stage, real_time):
    stage.fake.faults.plan("cloudflare_code", "post", times=20)
    for number in range(100):
        await failure_of(stage.post(table("x"), f"channel-{number}"))
    assert (stage.fake.requests["post"], stage.bot.serves(stage.server())) == (20, False)
    real_time.seconds = 31
    await stage.post(table("x"))


async def test_403s_in_some_channels_pause_no_others(stage):
    for number in range(25):
        stage.fake.faults.plan("unknown_403", "post")
        assert not isinstance(await failure_of(stage.post(table("x"), f"{number}")), ChannelClosed)
        await stage.post(table("x"))


async def test_channels_that_bar_the_bot_pause_no_others(stage):
    for number in range(25):
        stage.fake.channel(f"shut-{number}").shuts_bot_out = True
        assert isinstance(await failure_of(stage.post(table("x"), f"shut-{number}")), ChannelClosed)
    await stage.post(table("x"))


@FORBIDDEN
async def test_a_first_response_that_was_forbidden_can_be_sent_again(stage, fault):
    async def reply_twice(interaction):
        await failure_of(interaction.reply(say("Lost.")))
        await interaction.reply(say("Yours."))

    stage.fake.faults.plan(fault, "callback")
    assert (await stage.ask(reply_twice)).text == "Yours."


async def test_a_post_that_repeats_a_deleted_one_is_posted_afresh(stage):
    for _ in range(3):
        posted = await stage.bot.post(stage.place(), table("x"), "key")
        assert [message.id for message in stage.client.messages()] == [posted]
        stage.fake.delete_message(posted)
    assert stage.fake.refusals == {10008: 2}


async def test_a_post_that_gets_10008_twice_is_no_locked_thread(stage):
    stage.fake.on_draw = lambda posted: stage.fake.delete_message(posted.id)
    assert not isinstance(await failure_of(stage.post(table("x"))), ChannelClosed)
    assert stage.fake.requests["post"] == 2
