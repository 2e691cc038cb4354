"""A lone player's long turn, and the setting that turns the half-time ping off."""

from tests.scenarios.conftest import platforms_only
from tests.scenarios.steps import deal, fake_of, seat

SMALL = "2S 9D 3H 8C 4S 5S"


def pinged(chat):
    return [message.pinged for message in chat.messages() if not message.buttons]


async def test_a_lone_turn_is_long_until_someone_joins(chat, cards, wait):
    cards.stack(SMALL)
    await deal(chat, "p1")
    await wait(100)
    await chat.type("p2", "join")
    await wait(29)
    assert "@p1 to act" in chat.table().text
    await wait(1)
    assert "to act" not in chat.table().text


@platforms_only
async def test_one_ping_serves_a_turn_whoever_comes_and_goes(chat, cards, wait):
    cards.stack(SMALL)
    await deal(chat, "p1")
    await wait(149)
    assert pinged(chat) == []
    await wait(1)
    _, ping = chat.messages()
    for line in "join", "leave", "join":
        await chat.type("p2", line)
        await wait(15)
    assert (ping.pinged, chat.messages()[1:]) == ({"p1"}, [ping])


@platforms_only
async def test_with_hurry_pings_off_half_time_costs_no_request(chat, cards, wait):
    cards.stack(SMALL)
    await chat.type("you", "admin settings hurry_pings no")
    await deal(chat, "p1", "p2")
    fake_of(chat).requests.clear()
    await wait(16)
    assert not fake_of(chat).requests
    await wait(14)
    assert ("@p2 to act" in chat.table().text, pinged(chat)) == (True, [])


@platforms_only
async def test_the_setting_holds_at_once_and_spares_the_ping_for_a_seat(chat, cards, wait):
    cards.stack(SMALL)
    await chat.type("you", "admin set seats 2")
    await deal(chat, "p1", "p2")
    await seat(chat, "p3")
    await chat.type("p2", "leave")
    await chat.type("you", "admin settings hurry_pings no")
    await wait(15)
    assert pinged(chat) == [{"p3"}]
