"""`admin setup`, and the settings that it and the panel share."""

import pytest

from core.chat.rules.fields import SETTINGS
from core.chat.rules.zones import find_zone, guess_zones
from core.chat.text.declined import Declined
from core.house.model.place import Place, Server
from core.house.store.request import Request
from tests.scenarios.conftest import in_terminal, on_discord, on_slack


async def screen(chat):
    return (await chat.type("you", "admin setup")).last


async def fill(chat, panel, label, **values):
    return await chat.submit("you", (await chat.click("you", panel, label)).form, **values)


async def test_five_choices_and_then_the_lobby_where_play_is_allowed(chat, house, wait):
    await chat.type("p1", "join", channel="den")
    panel = (await chat.click("you", (await chat.type("you", "admin help")).last, "Set up")).last
    panel = (await fill(chat, panel, "Where to play", channels=["#den"])).last
    panel = (await fill(chat, panel, "Time zone", timezone="asia/tokyo")).last
    panel = (await fill(chat, panel, "Bet limits", min_bet="25", max_bet="2k")).last
    panel = (await chat.click("you", panel, "Everyone at once")).last
    for shown in "play: #den", "zone: Asia/Tokyo", "25 to 2,000", "together: Everyone at once":
        assert shown in panel.text
    log = (await chat.type("you", "admin log")).text
    assert all(name in log for name in ("channels", "timezone", "min_bet", "pace"))
    await wait(1)
    await house.settled()
    await wait(0)
    assert "Bet 25" in chat.table("den").buttons
    panel = (await chat.click("you", panel, "Deutsch")).last
    assert "steht in #den" in (await chat.click("you", panel, "Lobby posten")).text
    assert ("An den Tisch" in chat.table("den").buttons, chat.messages()) == (True, [])


async def test_bad_limits_name_their_cause_and_change_nothing(chat):
    panel = await screen(chat)
    assert "cannot be “lots”" in (await fill(chat, panel, "Bet limits", max_bet="lots")).text
    assert "Nothing changed" in (await fill(chat, panel, "Bet limits", min_bet="900")).text
    assert "10 to 500" in (await screen(chat)).text


@on_slack
async def test_limits_that_clash_keep_the_form_open(chat):
    assert (await fill(chat, await screen(chat), "Bet limits", min_bet="900")).form


@pytest.mark.parametrize("chat", ["discord", "terminal"], indirect=True)
async def test_a_guess_at_a_zone_is_a_button(chat):
    refusal = (await fill(chat, await screen(chat), "Time zone", timezone="EST")).last
    chosen = await chat.click("you", refusal, "America/New_York")
    assert ("zone: America/New_York" in chosen.text, "Set up" in chosen.text) == (True, True)
    refusal = (await chat.type("you", "admin settings timezone Europe")).last
    assert "in Europe/Berlin" in (await chat.click("you", refusal, "Europe/Berlin")).text


@on_discord
async def test_no_lobby_goes_to_a_listed_channel_of_another_server(chat):
    await chat.type("you", f"admin settings channels <#{chat.fake.channel('den', 'away').id}>")
    assert "can't post in" in (await chat.click("you", await screen(chat), "Post the lobby")).text
    assert chat.messages("den", "away") == []


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("Europe", "Europe/London"),
        ("America/", "America/New_York"),
        ("asia", "Asia/Kolkata"),
        ("EST", "America/New_York"),
        ("mst", "America/Denver"),
        ("Pacific Standard Time", "America/Los_Angeles"),
        ("central european time", "Europe/Berlin"),
        ("AEST", "Australia/Sydney"),
        ("Germany", "Europe/Berlin"),
        ("Brasilien", "America/Sao_Paulo"),
        ("USA", "America/New_York"),
        ("Russia", "Europe/Moscow"),
        ("São Paulo", "America/Sao_Paulo"),
    ],
)
def test_what_is_no_zones_name_gets_a_guess(typed, first):
    guesses = guess_zones(typed)
    assert (find_zone(typed), guesses[0]) == (None, first)
    assert list(map(find_zone, guesses)) == guesses


@in_terminal
async def test_a_stored_abbreviation_holds_up_no_other_setting(chat, house):
    request = Request("earlier release", Place(Server("terminal", "home"), "lobby"), "you")
    await house.config.change_settings(request, {"timezone": "EST"})
    panel = (await chat.type("you", "admin settings")).last
    saved = (await fill(chat, panel, "Days", bailout_chips="70")).text
    assert ("in EST (UTC-05:00)" in saved, "Bailout chips: 70" in saved) == (True, True)


@in_terminal
async def test_utc_is_named_once(chat):
    assert "It is 08:00 UTC on" in (await screen(chat)).text


async def test_the_panel_edits_solo_games_and_pings(chat):
    panel = (await chat.type("you", "admin settings")).last
    saved = await fill(chat, panel, "Tables", solo_games=["pontoon"], hurry_pings="no")
    assert ("games: pontoon (" in saved.text, "pings: no" in saved.text) == (True, True)
    await fill(chat, saved.last, "Tables", solo_games=[])
    assert "solo_games pontoon → none" in (await chat.type("you", "admin log")).text


def test_games_are_listed_as_people_type_them():
    parse = SETTINGS["solo_games"].parse
    for typed in "pontoon, spanish 21", "Spanish21 and Pontoon", "spanish_21 pontoon":
        assert parse(typed) == ("spanish-21", "pontoon")
    assert parse("blackjack, double exposure") == ("classic", "double-exposure")
    assert (len(parse("all")), parse("none"), parse("off")) == (4, (), ())
    for doubtful in "pontoon, spanish", "no pontoon":
        with pytest.raises(Declined):
            parse(doubtful)
