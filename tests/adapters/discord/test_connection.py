import asyncio
import traceback

import pytest

from adapters.discord import api
from adapters.discord.gateway import Gateway
from core.chat.platform import CannotConnect, ChannelClosed, MessageGone, Undelivered
from tests.adapters.discord.script import table
from tests.adapters.messages import say
from tests.fakes.client import until


@pytest.mark.parametrize("token", ["wrong", "two\nlines"])
async def test_a_wrong_token_says_where_to_get_another(offline, token):
    with pytest.raises(CannotConnect, match=r"refused DISCORD_TOKEN\. Copy a new one"):
        await offline.start(token=token)


async def test_an_address_that_is_not_the_api_ends_the_start(offline):
    with pytest.raises(CannotConnect, match=r"not Discord's API\. Check DISCORD_API_URL"):
        await offline.start(api_url=offline.fake.api_url + "/typo")
    offline.fake.violations.clear()


async def test_too_few_shards_end_the_start(offline):
    offline.fake.gateway.refuse_with = 4011
    with pytest.raises(CannotConnect, match=r"4011\. Check the shard settings"):
        await offline.start()


async def test_a_revoked_token_ends_the_watch(stage):
    await stage.fake.gateway.drop(4004)
    with pytest.raises(CannotConnect, match="Check DISCORD_TOKEN"):
        await stage.bot.watch()
    assert not stage.bot.is_ready


async def test_a_token_that_the_api_refuses_is_not_used_again(stage):
    await until(lambda: stage.fake.requests["list_emojis"])
    stage.fake.is_token_revoked = True
    for _ in range(3):
        with pytest.raises(Undelivered):
            await stage.post(table("x"))
    assert stage.fake.refusals == {401: 1}
    with pytest.raises(CannotConnect, match="refused DISCORD_TOKEN"):
        await stage.bot.watch()


async def test_closing_finishes_the_action_in_flight_and_ends_the_watch(stage):
    async def slowly(interaction):
        await asyncio.sleep(0.05)
        await interaction.reply(say("Finished."))

    watching = asyncio.create_task(stage.bot.watch())
    asking = asyncio.create_task(stage.ask(slowly))
    await until(lambda: stage.heard)
    await stage.bot.close()
    assert (await asking).text == "Finished."
    assert await watching is None
    assert not stage.bot.serves(stage.server())


async def test_a_command_sent_while_the_gateway_is_down_arrives_on_resuming(stage):
    await stage.fake.gateway.drop()
    assert (await stage.client.type("p1", "table")).text == "Done."
    await until(lambda: stage.bot.is_ready)
    assert (stage.fake.requests["identify"], stage.fake.requests["resume"]) == (1, 1)


async def test_a_lost_session_is_not_served_until_a_new_roll_call(stage, monkeypatch):
    may_identify = asyncio.Event()
    monkeypatch.setattr(Gateway, "before_identify_hook", lambda *_, **__: may_identify.wait())
    await stage.fake.gateway.drop(resumable=False)
    stage.fake.remove_bot("away")
    await until(lambda: not stage.bot.serves(stage.server()))
    may_identify.set()
    await until(lambda: stage.notices[-1] == ("present", {stage.server()}))
    assert stage.bot.serves(stage.server())


async def test_an_outage_is_no_removal(offline):
    fake, home, away, new = offline.fake, *map(offline.server, ["home", "away", "new"])
    fake.set_outage("away", True)
    await offline.start()
    fake.set_outage("away", False)
    fake.set_outage("home", True)
    fake.add_bot("new")
    fake.remove_bot("away")
    await until(lambda: len(offline.notices) >= 3)
    assert offline.notices == [("present", {home, away}), ("added", new), ("removed", away)]


@pytest.mark.usefixtures("quick_identify")
async def test_a_process_serves_only_its_own_shards(offline):
    names = ["home", "away", *[f"server-{number}" for number in range(10)]]
    for name in names:
        offline.fake.add_bot(name)
    servers = set(map(offline.server, names))
    ours = {server for server in servers if (int(server.id) >> 22) % 3 != 1}
    await offline.start(shard_count=3, shard_ids=[0, 2])
    assert set(filter(offline.bot.serves, servers)) == ours != servers
    assert offline.notices == [("present", ours)]


async def test_a_repeated_key_posts_once_in_each_channel(stage):
    key = "a key that is longer than a nonce may be"
    ids = [await stage.bot.post(stage.place(name), table("x"), key) for name in "aab"]
    assert ids[0] == ids[1] != ids[2]
    await stage.bot.delete(stage.place("a"), ids[0])
    assert stage.client.messages("a") == []


async def test_a_timer_edits_with_the_last_click_until_its_token_dies(stage):
    shown = await stage.post(table("before"))
    await stage.client.press("p1", "Hit")
    stage.fake.requests.clear()
    await stage.bot.edit(stage.place(), shown.id, table("first"))
    assert stage.fake.requests == {"edit_original": 1}
    stage.fake.expire_tokens()
    for text in ("second", "third"):
        await stage.bot.edit(stage.place(), shown.id, table(text))
    assert stage.fake.requests == {"edit_original": 2, "edit": 2}
    assert stage.client.table().text == "Blackjack\nthird"


@pytest.mark.parametrize(
    ("mishap", "failure"),
    [
        (lambda fake, posted: fake.delete_message(posted.id), MessageGone),
        (lambda fake, posted: setattr(posted, "is_old", True), MessageGone),
        (lambda fake, posted: setattr(posted.channel, "is_archived", True), MessageGone),
        (lambda fake, posted: setattr(posted.channel, "is_deleted", True), ChannelClosed),
        (lambda fake, posted: posted.channel.permissions.update(view_channel=False), ChannelClosed),
        (lambda fake, posted: fake.faults.plan("error"), Undelivered),
        (lambda fake, posted: fake.faults.plan("timeout", seconds=0), Undelivered),
    ],
)
async def test_a_failed_edit_says_whether_to_post_again(stage, mishap, failure):
    shown = await stage.post(table("before"))
    mishap(stage.fake, stage.fake.find_message(shown.id))
    with pytest.raises(Undelivered) as raised:
        await stage.bot.edit(stage.place(), shown.id, table("after"))
    kinds = (MessageGone, ChannelClosed, Undelivered)
    assert next(kind for kind in kinds if isinstance(raised.value, kind)) is failure


async def test_a_locked_thread_and_a_muted_channel_are_closed(stage):
    stage.fake.channel("lobby/side").is_locked = True
    stage.fake.channel().permissions.send_messages = False
    for channel in ("lobby/side", "lobby"):
        with pytest.raises(ChannelClosed):
            await stage.post(table("x"), channel)


async def test_each_429_is_counted_and_sat_out(stage):
    stage.fake.faults.plan("throttle", "post", seconds=0.01)
    stage.fake.faults.plan("throttle", "callback", seconds=0.01)
    await stage.post(table("x"))
    assert (await stage.client.type("p1", "table")).text == "Done."
    assert stage.throttles == 2


async def test_edits_keep_within_the_channels_rate_limit(stage):
    shown = await stage.post(table("before"))
    stage.fake.rate_limits.enforced = True
    stage.fake.rate_limits.sizes["edit"] = (2, 0.1)
    for number in range(5):
        await stage.bot.pace(stage.place(), shown.id)
        await stage.bot.edit(stage.place(), shown.id, table(str(number)))
    assert (stage.client.table().text, stage.throttles) == ("Blackjack\n4", 0)


async def test_only_the_newest_channels_rate_limits_are_kept(stage, monkeypatch):
    monkeypatch.setattr(api, "MOST_RATE_LIMITS", 2)
    for channel in ("one", "two", "three", "one"):
        assert (await stage.post(table(channel), channel)).text == f"Blackjack\n{channel}"
    kept = [key.rpartition(":")[2] for key in stage.bot.gateway.http._buckets]
    assert kept == [stage.place(channel).channel for channel in ("three", "one")]


async def test_a_failure_does_not_quote_the_token(stage):
    await stage.client.type("p1", "table")
    stage.fake.faults.plan("timeout", seconds=0)
    with pytest.raises(Undelivered) as raised:
        await stage.interaction.reply(say("More."))
    assert "secret-token" not in "".join(traceback.format_exception(raised.value))
