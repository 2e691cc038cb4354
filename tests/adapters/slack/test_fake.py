"""The fake must catch what Slack would refuse, or the other tests prove little."""

import asyncio

import pytest

from adapters.slack import inbox
from tests.adapters.slack.conftest import LOBBY
from tests.fakes.slack import server
from tests.fakes.slack.screen import show

BUTTON = {"type": "button", "action_id": "T:0:a", "text": {"type": "plain_text", "text": "A"}}
HELLO = {"text": "Hello", "blocks": []}


def section(text, **more):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}, **more}


async def call(slack, method, **body):
    headers = {"Authorization": f"Bearer {slack.workspace().token}"}
    body["channel"] = slack.channel().id
    async with slack.session.post(
        f"{slack.url}/api/{method}", json=body, headers=headers
    ) as answer:
        return await answer.json()


@pytest.mark.parametrize(
    "blocks",
    [
        [section("")],
        [section("x" * 3001)],
        [section("x")] * 51,
        [section("x", colour="red")],
        [{"type": "actions", "elements": [BUTTON, BUTTON]}],
        [{"type": "actions", "elements": [BUTTON | {"style": "plain"}]}],
    ],
)
async def test_bad_blocks_are_violations(slack, blocks):
    assert not (await call(slack, "chat.postMessage", text="x", blocks=blocks))["ok"]
    assert slack.violations.pop()


def test_careless_markup_shows():
    payload = {"text": "x", "blocks": [section("*a* @here <!channel> <http://a.test|b>")]}
    shown = show(payload, notifying=payload)
    assert (shown.text, shown.pinged) == ("a @here @channel b", {"here", "channel"})
    assert shown.links == ["http://a.test"]


async def test_a_late_acknowledgement_is_a_violation(bot, monkeypatch):
    monkeypatch.setattr(server, "DEADLINE_SECONDS", 0.01)
    monkeypatch.setattr(inbox, "ACKNOWLEDGE_SECONDS", 60)
    bot.script.act = lambda interaction: asyncio.sleep(0.1)
    with pytest.raises(AssertionError, match="not acknowledged"):
        await bot.client.type("p1", "help")
    bot.slack.violations.clear()


async def test_a_sixth_response_and_a_second_modal_are_violations(bot):
    slack, exchange = bot.slack, bot.client.command("p1", "help")
    await slack.deliver(exchange).acknowledged
    private = HELLO | {"replace_original": False, "response_type": "ephemeral"}
    for _ in range(6):
        (await slack.session.post(exchange.body["response_url"], json=private)).release()
    view = {"type": "modal", "title": BUTTON["text"], "blocks": []}
    for _ in range(2):
        await call(slack, "views.open", trigger_id=exchange.body["trigger_id"], view=view)
    assert slack.violations == ["a response URL was used six times", "a trigger was used twice"]
    slack.violations.clear()


@pytest.mark.parametrize("counted", [True, False])
async def test_response_urls_may_count_against_the_update_limit(bot, counted):
    slack, posted = bot.slack, await bot.post()
    slack.limits.are_on, slack.limits.count_response_urls = True, counted
    while (await call(slack, "chat.update", ts=posted.id, **HELLO))["ok"]:
        pass
    exchange = bot.client.action("p1", posted, "Hit")
    rewrite = HELLO | {"replace_original": True}
    async with slack.session.post(exchange.body["response_url"], json=rewrite) as answer:
        assert answer.status == (429 if counted else 200)


async def test_response_urls_count_against_their_own_channel(bot):
    async def status_of_response(channel):
        exchange = bot.client.command("p1", "help", channel)
        private = HELLO | {"replace_original": False, "response_type": "ephemeral"}
        async with bot.slack.session.post(exchange.body["response_url"], json=private) as answer:
            return answer.status

    bot.slack.limits.are_on = True
    assert 429 in await asyncio.gather(*(status_of_response("lobby") for _ in range(10)))
    assert await status_of_response("casino") == 200


async def test_a_forgetful_fake_stays_small(slack):
    slack.is_forgetful = True
    for _ in range(8):
        await call(slack, "chat.postMessage", **HELLO)
    assert (len(slack.workspace().channels[LOBBY.channel].messages), slack.received) == (5, [])
