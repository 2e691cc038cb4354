"""Entrants who are slow to play, who never do, or who drop out."""

from unittest.mock import patch

import pytest

from core.game.actions import StartHeat
from core.house.model.place import Place, Server
from core.house.store import stored
from core.house.store.request import Request
from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import balance, confirm
from tests.scenarios.tournaments import (
    EIGHT,
    WIN,
    begin,
    deal_to,
    get_ready,
    notice,
    qualify,
    start,
)

pytestmark = in_terminal
LOBBY = Place(Server("terminal", "home"), "lobby")


@pytest.fixture
async def interval(chat, cards, wait):
    """p1 to p7 have qualified in that order, and p8 is the reserve."""
    await begin(chat, *EIGHT)
    for number, person in enumerate(EIGHT):
        await qualify(chat, cards, person, 100 - number, [WIN])
    await wait(600)


async def test_only_those_who_played_a_hand_earn_a_series_its_prize(chat, cards, wait, house):
    await begin(chat, "p1", "p2", "p3", "p4", terms="hands:3 buy-in:100 prize:5k repeat:daily")
    cards.stack(deal_to("win"))
    await chat.type("p1", "bet 10")
    for line in "admin ban @p2", "admin kick @p3", "admin kick @p4":
        await chat.type("you", line)
    await chat.type("p1", "play stand")
    await wait(0)
    assert any("1 person played for a pool of 400" in each.text for each in chat.messages())
    assert await balance(chat, "p1") == 1300
    (honours,) = await house.context.read(LOBBY.server, stored.CHAMPIONS.of())
    assert honours.entrants == 1


async def test_a_finalist_is_replaced_while_the_final_awaits_the_table(
    chat, cards, wait, house, interval
):
    cards.stack(WIN)
    await chat.type("p9", "join 50")
    await get_ready(chat, *EIGHT[:7])
    assert "takes the table" in notice(chat).text
    await confirm(chat, "p1", "tournament leave")
    assert "You are in the final" in chat.messages()[-1].text
    waiting = await house.tournaments.at(LOBBY)
    assert (waiting.phase, waiting.contenders) == ("interval", EIGHT[1:])
    assert not (await house.tables.look(waiting.table)).view.reserved_for


async def test_a_final_does_not_begin_with_someone_who_has_just_left(chat, house, interval):
    act = house.tables.act

    async def leave_first(request, action, *more, **options):
        if isinstance(action, StartHeat) and "p1" in action.heat.players:
            seen = await house.tournaments.at(LOBBY)
            await house.entries.leave(Request.by_house(LOBBY), seen, "p1", even_if_begun=True)
        return await act(request, action, *more, **options)

    with patch.object(house.tables, "act", leave_first):
        await get_ready(chat, *EIGHT[:7])
    await get_ready(chat, "p8")
    table = await house.tables.look((await house.tournaments.at(LOBBY)).table)
    assert table.live_heat.players == EIGHT[1:]


async def test_the_qualifier_places_finalists_who_never_come(chat, cards, wait, house, interval):
    cards.stack(2 * deal_to("loss", "loss", "push", "push", "push", "win", "win"))
    await wait(120)
    while await house.tournaments.running(LOBBY.server):
        await wait(15)
    (result,) = await house.tournaments.results(LOBBY.server)
    assert result.places == {person: place for place, person in enumerate(EIGHT, start=1)}
    assert "absent, so placed by the qualifier" in notice(chat).text


async def test_a_long_qualifier_leads_its_entrants_through(chat, cards, wait):
    await start(chat, *EIGHT, terms="hands:3 window:6h")
    await wait(600)
    refusal = (await chat.type("p1", "bet 70", channel="den")).text
    assert all(f"{command} 70" in refusal for command in ("tournament play", "join", "solo"))
    assert "play 500" in (await chat.type("p1", "bet 900", channel="den")).text
    daily = (await chat.type("p1", "daily")).last
    assert "hands to play in the qualifier in #lobby" in daily.text
    assert "hand 1 of 3" in (await chat.click("p1", daily, "Play the qualifier")).text
    assert "at the latest, and sooner" in (await qualify(chat, cards, "p1", 10)).text
    assert "qualifier" not in (await chat.type("p1", "daily")).text


@pytest.mark.parametrize("entrants", [EIGHT[:5], EIGHT], ids=["a final", "a qualifier"])
async def test_whoever_leaves_is_told_what_becomes_of_the_buy_in(chat, entrants):
    await start(chat, *entrants)
    await get_ready(chat, "p1")
    assert "buy-in stays in the pool" in (await confirm(chat, "p1", "tournament leave")).text
    assert "buy-in comes back" in (await confirm(chat, "p2", "tournament leave")).text
