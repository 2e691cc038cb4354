"""Where the bot may not post: it learns why, and can still say so in private."""

import pytest

from core.chat.form import Form, TextField
from core.chat.platform import Barrier, ChannelClosed, Undelivered
from tests.adapters.messages import say
from tests.adapters.slack.conftest import table
from tests.fakes.slack import Fault

BARRIERS = {
    "not_in_channel": Barrier.NOT_ADMITTED,
    "channel_not_found": Barrier.NOT_ADMITTED,
    "is_archived": Barrier.ARCHIVED_CHANNEL,
    "is_inactive": Barrier.ARCHIVED_CHANNEL,
    "restricted_action": Barrier.RESTRICTED_CHANNEL,
    "restricted_action_read_only_channel": Barrier.RESTRICTED_CHANNEL,
    "restricted_action_thread_only_channel": Barrier.RESTRICTED_CHANNEL,
    "ekm_access_denied": Barrier.POLICY,
    "no_permission": Barrier.POLICY,
    "access_denied": Barrier.POLICY,
    "app_access_restricted": Barrier.POLICY,
    "team_access_not_granted": Barrier.POLICY,
    "missing_scope": Barrier.POLICY,
}


def telling_why(draw):
    """A script that tries to draw, and answers with what stopped it."""

    async def act(interaction):
        try:
            await draw(interaction)
        except ChannelClosed as closed:
            await interaction.refuse(say(closed.barrier.name))

    return act


def posting(bot):
    return telling_why(lambda interaction: bot.connection.post(interaction.place, table(), "key"))


async def test_a_post_names_its_barrier_and_the_command_is_still_answered(bot):
    bot.script.act = posting(bot)
    for code, barrier in BARRIERS.items():
        bot.slack.channel().error = code
        assert (await bot.client.type("p1", "join")).text == barrier.name, code


async def test_an_edit_names_its_barrier_and_the_click_is_still_answered(bot):
    posted = await bot.post()
    bot.script.act = telling_why(lambda interaction: interaction.replace(table("Hit!")))
    for code, barrier in BARRIERS.items():
        bot.slack.channel().error = code
        assert (await bot.client.click("p1", posted, "Hit")).text == barrier.name, code


@pytest.mark.parametrize("is_group", [False, True])
async def test_no_invite_helps_in_other_peoples_direct_messages(bot, is_group):
    bot.script.act = posting(bot)
    bot.slack.channel("theirs").make_direct(is_group=is_group)
    bot.slack.channel().has_bot = False
    assert (await bot.client.type("p1", "join", channel="theirs")).text == "DIRECT_MESSAGE"
    assert (await bot.client.type("p1", "join")).text == "NOT_ADMITTED"


async def test_a_direct_message_with_the_bot_takes_a_table(bot):
    bot.script.act = posting(bot)
    bot.slack.channel().make_direct(has_bot=True)
    answer = await bot.client.type("p1", "join")
    assert (answer.text, bot.client.table().text) == ("", "The table")


async def test_a_private_message_and_its_form_do_not_vouch_for_a_direct_message(bot):
    bot.slack.channel().make_direct(is_group=True)
    bot.script.act = lambda interaction: interaction.reply(table())
    private = (await bot.client.type("p1", "help")).last
    bot = await bot.restart()
    bot.script.act = lambda it: it.open(Form("bet", "Bet", [TextField("amount", "Amount")]))
    form = (await bot.client.click("p1", private, "Hit")).form
    bot = await bot.restart()
    bot.script.act = posting(bot)
    assert (await bot.client.submit("p1", form, amount="50")).text == "DIRECT_MESSAGE"


async def test_a_policy_is_logged_once(bot, caplog):
    bot.script.act = posting(bot)
    bot.slack.channel().error = "ekm_access_denied"
    for _ in range(2):
        assert (await bot.client.type("p1", "join")).text == "POLICY"
    assert [record.error for record in caplog.records] == ["ekm_access_denied"]


async def test_a_failure_that_is_not_the_channels_is_no_barrier(bot):
    passing = ("internal_error", "fatal_error", "service_unavailable", "request_timeout")
    for code in (*passing, "never_seen_before", "invalid_blocks", "token_revoked"):
        bot.slack.channel().error = code
        with pytest.raises(Undelivered, match=code) as raised:
            await bot.post()
        assert not isinstance(raised.value, ChannelClosed)


async def test_a_refusal_of_another_method_is_no_barrier(bot):
    await bot.client.type("p1", "help")
    bot.slack.faults.plan("users.info", Fault(error="access_denied"))
    with pytest.raises(Undelivered) as raised:
        await bot.script.heard[0].interaction.rights()
    assert not isinstance(raised.value, ChannelClosed)
