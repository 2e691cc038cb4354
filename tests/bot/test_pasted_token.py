import pytest

from bot.setup.pasted_token import DISCORD, SLACK_BOT, extract_token, find_mistake


@pytest.mark.parametrize("token", ["MTIz.Gab_c-d.efg", "xoxb-1-2-abc"])
@pytest.mark.parametrize(
    "form",
    [
        " {} ",
        "“{}”",
        "`{}`",
        "<{}>",
        "{}\u200b",
        "Bot {}",
        "Authorization: Bearer {}",
        "DISCORD_TOKEN={}",
        'export DISCORD_TOKEN = "Bot {}" # see: notes',
        "$env:DISCORD_TOKEN='{}';",
        '"token": "{}",',
        "{0}{0}",
    ],
)
def test_a_token_is_found_however_it_is_pasted(form, token):
    assert extract_token(form.format(token)) == token


@pytest.mark.parametrize(
    ("name", "pasted", "cause"),
    [
        (DISCORD, "DISCORD_TOKEN=", "No token"),
        (DISCORD, "MTIz.Gab c.efg", "a space"),
        (DISCORD, "MTIz.${HOME}.efg", "odd character"),
        (DISCORD, "123456789012345678", "Application ID"),
        (DISCORD, "0f" * 32, "Public Key"),
        (DISCORD, "Ab_" * 10 + "cd", "Client Secret"),
        (DISCORD, "xoxb-1-2-abc", "of Slack's"),
        (SLACK_BOT, "xoxp-1-2-abc", "User OAuth Token"),
        (SLACK_BOT, "0f" * 16, "Signing Secret"),
        (SLACK_BOT, "MTIz.Gab.efg", "neither xapp- nor xoxb-"),
    ],
)
def test_something_else_is_named(name, pasted, cause):
    assert cause in find_mistake(extract_token(pasted), name)
