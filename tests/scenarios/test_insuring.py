"""Insurance is a move of `play`, since Discord has room for only 25 subcommands."""

import pytest

from tests.scenarios.conftest import on_discord


@pytest.mark.parametrize("chat", ["slack", "terminal"], indirect=True)
@pytest.mark.parametrize(("line", "lost"), [("insure", 50), ("insure 20", 20), ("insurance 5", 5)])
async def test_typed_insure_is_a_command_of_its_own(chat, cards, line, lost):
    cards.stack("TS AD 9H 7C")
    await chat.type("p1", "solo 100")
    await chat.type("p1", line)
    assert f"insurance lost {lost}" in (await chat.type("p1", "stand")).text


@on_discord
@pytest.mark.parametrize("line", ["play hit 20", "play amount:20"])
async def test_an_amount_is_for_no_other_move(chat, cards, line):
    cards.stack("5S 9D 5H 7C")
    await chat.type("p1", "solo 100")
    assert "only with insurance" in (await chat.type("p1", line)).text
