"""What entrants learn of a tournament: its prizes, their places, and the last result."""

import pytest

from adapters.redis.layout.keys import keys_of
from core.house.model.place import Server
from core.house.store import stored
from tests.scenarios.conftest import in_terminal, on_discord
from tests.scenarios.steps import balance, confirm
from tests.scenarios.tournaments import (
    EIGHT,
    WIN,
    begin,
    deal_to,
    enter,
    get_ready,
    notice,
    qualify,
)

HOME = Server("terminal", "home")
TWELVE = [f"p{number}" for number in range(1, 13)]


async def news(chat, person):
    """What the person is told beside the answer to their next command."""
    return "\n".join(each.text for each in (await chat.type(person, "help")).messages[1:])


async def standings(chat, person, **where):
    return (await chat.type(person, "tournament standings", **where)).messages[0].text


@pytest.fixture
def play_twelve(chat, cards, wait):
    """p1 to p9 qualify in order, p10 withdraws, p11 plays no hand, p12 never comes. p1 wins."""

    async def play_twelve():
        await begin(chat, *TWELVE)
        for number, person in enumerate(TWELVE[:10]):
            await qualify(chat, cards, person, 100 - number, [WIN])
        await confirm(chat, "p10", "tournament leave")
        await get_ready(chat, "p11")
        await wait(600)
        await wait(120)
        cards.stack(WIN)
        await chat.type("p1", "bet 10")
        for person in TWELVE[1:7]:
            await chat.type("you", f"admin kick @{person}")
        await chat.type("p1", "play stand")
        await wait(0)

    return play_twelve


@pytest.fixture
def play_two(chat, cards, wait):
    """The second of the two gives up."""

    async def play_two(winner, loser, terms="hands:3", channel="lobby"):
        cards.stack(deal_to("win", "push"))
        await chat.type("you", f"admin tournament open {terms}", channel=channel)
        for line in "tournament join", "admin tournament start", "tournament play", "bet 10":
            for person in ["you"] if "admin" in line else [winner, loser]:
                await chat.type(person, line, channel=channel)
        for person in winner, loser:
            await chat.type(person, "play stand", channel=channel)
        await confirm(chat, loser, "tournament leave")
        await wait(0)

    return play_two


async def test_every_entrant_is_told_once_how_they_did(chat, play_twelve):
    await play_twelve()
    told = {person: await news(chat, person) for person in ("p1", "p9", "p10", "p11", "p12")}
    assert "1 of 10 in the tournament in #lobby. Your prize is 550" in told["p1"]
    assert "9 of 10 in the tournament in #lobby.\n" in told["p9"] + "\n"
    assert all("You were out, with no place" in told[person] for person in ("p10", "p11"))
    assert "without you. Your buy-in of 100 chips has come back" in told["p12"]
    assert await news(chat, "p9") == ""
    assert (await chat.type("p9", "stats")).text == "Tournaments: 1 played, 0 won"
    for person in "p11", "p12":
        assert "no rounds yet" in (await chat.type(person, "stats")).text
    shown = await standings(chat, "p9", channel="den")
    assert "You finished #9 of 10" in shown
    assert "10 people played for a pool of 1,100" in shown
    assert (await chat.type("p8", "tournament standings")).text.count("8 of 10") == 1


@in_terminal
async def test_a_cancellation_is_told_with_the_refund(chat):
    await enter(chat, "p1", "p2")
    await chat.type("p2", "tournament leave")
    await chat.type("you", "admin tournament cancel")
    assert "#lobby was cancelled. Your buy-in of 100 chips has come back" in await news(chat, "p1")
    assert await news(chat, "p2") == ""


@in_terminal
async def test_an_erasure_takes_a_person_out_of_the_result(chat, redis, play_twelve):
    await play_twelve()
    for person in "p1", "p8":
        await confirm(chat, person, "me forget")
    (kept,) = await redis.lrange(keys_of(HOME).declared(stored.RESULTS.of()), 0, -1)
    assert ('"p1"' in kept, '"p8"' in kept, await redis.keys("*:p8")) == (False, False, [])
    shown = (await chat.type("p9", "tournament standings")).text
    assert ("(forgotten) wins the tournament" in shown, "9 of 10" in shown) == (True, True)


async def test_the_last_result_shows_until_the_next_of_a_series_starts(chat, play_two):
    await play_two("p1", "p2", "hands:3 buy-in:10 prize:500 repeat:weekly")
    shown = (await chat.type("p2", "tournament standings")).text
    for words in "Entries are open", "@p1 wins", "2 of 2", "did not add its 500 chips":
        assert words in shown
    for person in "p3", "p4":
        await chat.type(person, "tournament join")
    await chat.type("you", "admin tournament start")
    assert "@p1" not in await standings(chat, "p2")


@in_terminal
async def test_each_channel_keeps_its_own_last_result(chat, house, play_two):
    await play_two("p1", "p2")
    await play_two("p3", "p4")
    await play_two("p5", "p6", channel="den")
    for channel, winner in ("lobby", "@p3"), ("den", "@p5"), ("pit", "@p5"):
        assert f"{winner} wins" in await standings(chat, "p9", channel=channel)
    assert len(await house.tournaments.results(HOME)) == 2


@in_terminal
async def test_the_entry_message_states_the_prizes_as_people_enter(chat):
    await enter(chat, terms="buy-in:100 prize:1k repeat:weekly")
    alone = "With 2 or more players, the winner takes it all"
    two, three = "With 4 or more players, the top places get 70% and 30%", "With 8 or more players"
    withheld = "The house adds 1,000 chips only if at least 4 people play"
    expected = {
        0: [alone, two, three, withheld],
        1: ["The pool is 100 chips so far", alone, two, three, withheld],
        2: ["200 chips, all for the winner", two, three, withheld],
        4: ["1,400 chips, and the top places get 70% and 30%", three, "adds its prize only if"],
        8: ["1,800 chips, and the top places get 50%, 30% and 20%", "adds its prize only if"],
    }
    for entered, person in enumerate([*EIGHT, "p9"]):
        if entered in expected:
            lines = notice(chat).text.partition("buy-in is 100 chips.\n")[2].split("\n\n")[0]
            for line, words in zip(lines.splitlines(), expected[entered], strict=True):
                assert words in line
        await chat.type(person, "tournament join")


@on_discord
async def test_a_tournament_in_a_thread_is_played_from_a_channel_that_allows_no_play(chat, wait):
    async def elsewhere(person, line):
        return await chat.type(person, line, channel="den")

    await chat.type("you", "admin settings channels #lobby")
    await chat.type("you", "admin tournament open buy-in:100", channel="lobby/side")
    for person in "p1", "p2", "p3":
        assert "final is played in #" in (await elsewhere(person, "tournament join")).text
    await chat.click("you", (await elsewhere("you", "admin tournament start")).last, "Start it now")
    for person in "p1", "p2", "p3":
        await elsewhere(person, "tournament play")
    assert "The final is at the table" in (await elsewhere("p1", "tournament play")).text
    await chat.click("p3", (await elsewhere("p3", "tournament leave")).last, "Leave the tournament")
    assert "is out" in chat.table("lobby/side").text
    assert chat.messages("den") == []


@in_terminal
async def test_a_qualifier_is_played_in_a_channel_that_allows_no_play(chat, cards):
    await chat.type("you", "admin settings channels #lobby")
    await begin(chat, *EIGHT)
    cards.stack(WIN)
    await chat.type("p1", "tournament play 50", channel="den")
    assert "Your stack is 1,050" in (await chat.type("p1", "stand", channel="den")).text


@in_terminal
async def test_of_several_tournaments_only_one_that_can_be_meant_is_taken(chat):
    await begin(chat, "p1", "p2")
    for channel in "den", "pit":
        await chat.type("you", "admin tournament open buy-in:10", channel=channel)
    assert "are on in #den and #pit" in (await chat.type("p3", "tournament join", channel="x")).text
    await chat.type("you", "admin tournament cancel", channel="pit")
    assert "entries are closed" in (await chat.type("p3", "tournament join")).text
    assert "played in #den" in (await chat.type("p3", "tournament join", channel="x")).text
    assert "is in #lobby" in (await chat.type("p1", "tournament play", channel="den")).text
    assert "is in #den" in (await chat.type("p3", "tournament leave")).text
    assert await balance(chat, "p3") == 1000
