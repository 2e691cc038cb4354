"""The answers that mention a tournament which takes entries."""

import pytest

from tests.scenarios.conftest import in_terminal, platforms_only
from tests.scenarios.tournaments import WIN

INVITATION = "A tournament in #den is taking entries"


@pytest.fixture
async def lobby(chat):
    await chat.type("you", "admin tournament open buy-in:1200", channel="den")
    await chat.type("you", "admin lobby")
    return chat.messages()[-1]


async def test_the_lobbys_answers_lead_to_an_entry_and_then_stop(chat, lobby):
    for label in "Daily", "Daily", "Leaderboard", "How to play", "Solo":
        answer = await chat.click("p1", lobby, label)
        assert answer.text.count(INVITATION) == 1, label
    terms = await chat.click("p1", answer.last, "See the tournament")
    assert "You are in" in (await chat.click("p1", terms.last, "Join")).text
    assert INVITATION not in (await chat.click("p1", lobby, "Solo")).text


@platforms_only
async def test_so_does_the_answer_that_leads_to_the_table(chat, lobby):
    await chat.type("p1", "daily")
    assert INVITATION in (await chat.click("p1", lobby, "Join the table")).text
    assert INVITATION not in chat.table().text


@in_terminal
async def test_only_someone_who_could_enter_is_told(chat, lobby):
    assert (
        INVITATION not in (await chat.click("p1", lobby, "Solo")).text
    )  # 1,000 chips are too few.
    assert INVITATION in (await chat.type("p1", "daily")).text
    await chat.type("you", "admin ban @p1")
    assert INVITATION not in (await chat.click("p1", lobby, "Leaderboard")).text


@in_terminal
async def test_it_keeps_away_from_play(chat, lobby, cards):
    await chat.type("p1", "daily")
    table = (await chat.click("p1", lobby, "Solo")).last
    cards.stack(WIN)
    assert INVITATION not in (await chat.click("p1", table, "Bet 10")).text
    assert INVITATION not in (await chat.click("p1", lobby, "Solo")).text
