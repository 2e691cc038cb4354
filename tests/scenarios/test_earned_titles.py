"""Titles that cannot be bought: how they are told, kept, listed and worn."""

import secrets

from core.house.model.earned import EarnedTitle
from core.house.model.place import Server
from core.house.store.changes import Award
from tests.scenarios.conftest import in_terminal

HOME = Server("terminal", "home")


async def award(house, person, *titles, server=HOME, needs_wallet=False):
    awards = [Award(person, title, needs_wallet) for title in titles]
    await house.store.commit(server, secrets.token_hex(8), house.clock(), awards)


@in_terminal
async def test_a_title_is_told_once_and_worn_only_when_asked(chat, house):
    await award(house, "p1", EarnedTitle.PUZZLE_WEEK)
    news = (await chat.type("p1", "help")).last
    assert "You have earned the title Clockwork. The puzzle finished on 7 days" in news.text
    assert await house.wearing.worn_by(HOME, ["p1"]) == {}
    assert "You now wear Clockwork" in (await chat.click("p1", news, "Wear Clockwork")).text

    await award(house, "p1", EarnedTitle.PUZZLE_WEEK)
    assert "Clockwork" not in (await chat.type("p1", "help")).text
