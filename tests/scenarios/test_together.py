import asyncio

import pytest

from tests.scenarios.conftest import platforms_only
from tests.scenarios.steps import deal

SEVEN = [f"p{number}" for number in range(1, 8)]
TWO_SMALL_HANDS = "2S 3S 9D  2H 3H 8C  4C 5C 6C"


@pytest.fixture(autouse=True)
async def _together(chat):
    await chat.type("you", "admin set pace together")


async def test_the_table_shows_who_is_still_deciding(chat, cards):
    cards.stack(TWO_SMALL_HANDS)
    await deal(chat, "p1", "p2")
    assert "Still deciding: @p1, @p2" in chat.table().text
    await chat.press("p2", "Stand")
    assert "Still deciding: @p1 ·" in chat.table().text
    assert "played out" in (await chat.type("p2", "play hit")).text
    assert "no hand in play" in (await chat.press("p3", "Hit")).text
    await chat.type("p1", "play hit")
    assert "Split" not in chat.table().buttons
    assert "You can't split now. You can hit or" in (await chat.type("p1", "play split")).text


@platforms_only
async def test_seven_who_press_one_button_at_once_get_a_card_each(chat, cards):
    cards.stack("2S 2H 2D 2C 3S 3H 3D 9D  " * 2 + "4C " * 6 + "4S 5H")
    await deal(chat, *SEVEN)
    table = chat.table()
    answers = await asyncio.gather(*(chat.click(person, table, "Hit") for person in SEVEN * 2))
    assert [answer.text for answer in answers] == [""] * 14
    after = chat.table()
    assert (after.text.count("4♣"), after.text.count("4♠"), after.text.count("5♥")) == (6, 1, 0)
    assert after.buttons.items() <= table.buttons.items()
    assert {"Hit", "Stand"} <= after.buttons.keys()


@platforms_only
async def test_a_double_click_is_told_by_the_platforms_clock(chat, cards, clock):
    cards.stack(TWO_SMALL_HANDS)
    await deal(chat, "p1", "p2")
    platform, start = getattr(chat, "fake", None) or chat.slack, clock.now
    for pressed, hand in [(0, "2♥ 4♣\u2002"), (0.6, "2♥ 4♣\u2002"), (0.8, "2♥ 4♣ 5♣\u2002")]:
        clock.advance(2)  # The bot is slow to hear of each.
        platform.clock = lambda pressed=pressed: start + pressed
        await chat.press("p1", "Hit")
        assert hand in chat.table().text
    assert "too soon" in (await chat.press("p1", "Stand")).text
    await chat.type("p1", "play hit")
    assert "4♣ 5♣ 6♣" in chat.table().text


@platforms_only
async def test_each_slow_player_is_pinged_once(chat, cards, wait):
    cards.stack(TWO_SMALL_HANDS)
    await deal(chat, "p1", "p2")
    await wait(5)
    await chat.press("p2", "Hit")
    await wait(10)
    assert chat.messages()[1].pinged == {"p1"}
    await wait(5)
    _, first, second = chat.messages()
    assert (first.pinged, second.pinged) == ({"p1"}, {"p2"})
    await chat.press("p1", "Stand")
    assert [ping.id for ping in chat.messages()[1:]] == [second.id]
    await chat.press("p2", "Stand")
    assert len(chat.messages()) == 1


async def test_its_shoe_verifies_in_the_newer_format(chat):
    await deal(chat, "p1", "p2")
    for person, move in [("p2", "decline"), ("p1", "decline"), ("p2", "hit"), ("p1", "hit")]:
        await chat.type(person, f"play {move}")
    await chat.type("you", "admin close")
    proof = (await chat.type("p1", "verify")).last
    assert "Passed." in proof.text
    assert next(iter(proof.files.values())).startswith(b'{\n "format": 2')
