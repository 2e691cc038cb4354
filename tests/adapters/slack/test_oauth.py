import re

import pytest
from cryptography.fernet import Fernet

from adapters.slack import connection
from adapters.slack.oauth import STATE_PREFIX, STATE_SECONDS
from adapters.slack.workspaces import PREFIX
from core.chat.platform import CannotConnect, Undelivered
from core.house.model.place import Server
from tests.adapters.slack.conftest import HOME, LOBBY, Script, table
from tests.fakes.client import until
from tests.fakes.redis import free_port
from tests.fakes.slack import Fault, Names

AWAY = Server("slack", Names.id("T", "away"))


@pytest.fixture
async def bot(start, key_values):
    return await start("oauth", key_values)


async def come_back(bot, address, cookies):
    async with bot.slack.session.get(address, cookies=cookies) as page:
        return page.status


@pytest.mark.parametrize("mode", ["oauth", "oauth-socket"])
async def test_each_workspace_plays_under_its_own_token(start, key_values, mode, monkeypatch):
    # With these in the environment, Bolt would start an OAuth flow of its own.
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "secret")
    bot = await start(mode, key_values)
    for server in ("home", "away"):
        await bot.slack.install(server)
    tests_at_install = bot.slack.requests["auth.test"]
    bot.slack.outsiders.add("p2")
    for server in ("home", "away"):
        await bot.client.click("p2", await bot.post(server=server), "Hit")
    assert [heard.interaction.place.server for heard in bot.script.heard] == [HOME, AWAY]
    assert bot.script.added == [HOME, AWAY]
    assert bot.slack.requests["auth.test"] == tests_at_install


async def test_tokens_are_stored_encrypted_and_outlive_a_restart(bot, key_values):
    await bot.slack.install("home")
    assert "xoxb" not in await key_values.get(PREFIX + HOME.id)
    bot = await bot.restart(key_values)
    assert bot.connection.serves(HOME)
    assert (await bot.post()).text == "The table"


async def test_another_encryption_key_is_refused_at_start(bot, key_values):
    await bot.slack.install("home")
    options = bot.slack.options(encryption_key=Fernet.generate_key().decode())
    with pytest.raises(CannotConnect, match="SLACK_ENCRYPTION_KEY"):
        await bot.slack.connection(key_values, options=options).start(Script())


async def test_a_state_is_good_once_and_only_in_the_browser_that_asked(bot, redis):
    address, cookies = await bot.slack.consent("home")
    (key,) = await redis.keys(f"*{STATE_PREFIX}*")
    assert 0 < await redis.ttl(key) <= STATE_SECONDS
    made_up = re.sub(r"state=[^&]*", "state=made-up", address)
    assert await come_back(bot, address, {}) == 400
    assert await come_back(bot, made_up, dict.fromkeys(cookies, "made-up")) == 401
    assert bot.script.added == []
    assert await come_back(bot, address, cookies) == 200
    assert await come_back(bot, address, cookies) == 401
    assert bot.slack.requests["oauth.v2.access"] == 1


async def test_removal_deletes_that_workspaces_token_alone(bot, key_values):
    for server in ("home", "away"):
        await bot.slack.install(server)
    await bot.slack.uninstall("home")
    assert (bot.script.removed, await key_values.names(PREFIX)) == ([HOME], [PREFIX + AWAY.id])
    with pytest.raises(Undelivered, match="not installed"):
        await bot.connection.post(LOBBY, table(), "key")


@pytest.mark.parametrize(("error", "removed"), [("account_inactive", [HOME]), ("fatal_error", [])])
async def test_a_removal_while_the_bot_was_down_is_found_at_start(bot, key_values, error, removed):
    await bot.slack.install("home")
    bot.slack.faults.plan("auth.test", Fault(error=error))
    script = Script()
    await bot.slack.connection(key_values, options=bot.slack.options(http_port=free_port())).start(
        script
    )
    await until(lambda: bot.slack.faults.injected and script.removed == removed)
    await bot.slack.quiet(0.05)
    assert (script.removed, script.added) == (removed, [])


async def test_another_process_learns_of_installs_new_tokens_and_removals(
    bot, key_values, monkeypatch
):
    monkeypatch.setattr(connection, "REFRESH_SECONDS", 0.01)
    other = bot.slack.connection(key_values, options=bot.slack.options(http_port=free_port()))
    await other.start(Script())
    elsewhere = bot._replace(connection=other)
    await bot.slack.install("home")
    await until(lambda: other.serves(HOME))
    await elsewhere.post()
    await bot.slack.install("home")
    with pytest.raises(Undelivered, match="invalid_auth"):
        await elsewhere.post()
    await elsewhere.post()
    await bot.slack.uninstall("home")
    await until(lambda: not other.serves(HOME))
