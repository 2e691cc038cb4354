"""Nobody waits for the absent, and those who wait for a seat are told when they have one."""

from core.game import waiting_list
from tests.scenarios.conftest import platforms_only
from tests.scenarios.steps import balance, seat

SMALL = "2S 9D 3H 8C"


async def test_a_lone_bettor_beside_someone_silent_is_dealt_at_once(chat, cards, wait):
    cards.stack(SMALL)
    await seat(chat, "p1", "p2")
    await wait(60)
    await chat.press("p1", "Bet 100")
    assert "@p1 to act" in chat.table().text
    assert "is sitting out" in chat.table().text


async def test_whoever_is_trying_to_bet_is_waited_for(chat, wait):
    await seat(chat, "p1", "p2", "p3")
    await wait(50)
    await chat.press("p2", "Other…")
    await wait(15)
    await chat.press("p1", "Bet 100")
    await chat.type("p3", "bet 5")
    await chat.type("p2", "leave")
    assert "The cards come" in chat.table().text


async def test_a_full_table_keeps_a_list_that_holds_no_chips(chat, monkeypatch):
    monkeypatch.setattr(waiting_list, "MOST_WAITING", 2)
    await chat.type("you", "admin set seats 1")
    await seat(chat, "p1")
    assert "number 1 on its waiting list" in (await chat.type("p2", "join 100")).text
    answer = (await chat.press("p3", "Bet 10")).last
    assert ("number 2" in answer.text, "Solo" in answer.buttons) == (True, True)
    assert await balance(chat, "p2") == 1000
    assert "2 people are waiting" in chat.table().text
    answer = (await chat.type("p4", "join")).last
    assert ("so is its waiting list" in answer.text, "Solo" in answer.buttons) == (True, True)
    assert "off the waiting list" in (await chat.type("p2", "leave")).text
    assert "number 1" in (await chat.type("p3", "join")).text
    await chat.type("p3", "me break 1h")
    assert "waiting" not in chat.table().text


@platforms_only
async def test_one_ping_tells_of_a_seat_and_goes_with_the_first_bet(chat, cards, wait):
    cards.stack(SMALL)
    await chat.type("you", "admin set seats 1")
    await seat(chat, "p1", "p2")
    await wait(60)
    table, ping = chat.messages()
    assert ("@p2" in table.text, "@p1" in table.text) == (True, False)
    assert (ping.pinged, "you have a seat" in ping.text) == ({"p2"}, True)
    await chat.press("p3", "Join")
    await wait(10)
    assert chat.messages()[1].id == ping.id
    await chat.press("p2", "Bet 10")
    assert len(chat.messages()) == 1
