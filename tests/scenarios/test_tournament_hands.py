"""A tournament's hands in the history, and who may see them when."""

import pytest

from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import confirm
from tests.scenarios.tournaments import EIGHT, LOSS, WIN, begin, deal_to, play_hand, qualify


@pytest.fixture
async def qualifier(chat, cards):
    """p1 has lost a solo round, and then won the qualifier's first hand. Return the solo table."""
    cards.stack(LOSS)
    await chat.type("p1", "solo 20")
    solo = (await chat.type("p1", "solo stand")).last
    await begin(chat, *EIGHT)
    await qualify(chat, cards, "p1", 70, [WIN])
    return solo


@pytest.mark.usefixtures("qualifier")
async def test_an_admin_sees_them_only_once_it_has_ended(chat):
    own = (await chat.type("p1", "history")).last
    assert list(own.choices) == ["Qualifier hand 1: +70", "Solo round 1: −20"]
    opened = (await chat.click("p1", own, "Qualifier hand 1: +70")).text
    assert "+70 in tournament chips" in opened

    assert list((await chat.type("you", "history @p1")).last.choices) == ["Solo round 1: −20"]
    assert "played solo" in (await chat.type("you", "history @p1 1")).text
    await confirm(chat, "you", "admin chips reset")
    assert (await chat.type("you", "history @p1")).last.choices == own.choices


@in_terminal
@pytest.mark.usefixtures("qualifier")
async def test_they_are_reviewed_only_once_it_has_ended(chat):
    assert "once it has ended" in (await chat.type("p1", "review")).text
    await confirm(chat, "you", "admin chips reset")
    assert "Qualifier hand 1" in (await chat.type("p1", "review")).text


@in_terminal
async def test_they_pass_for_no_solo_round_and_count_for_nothing(chat, qualifier):
    solo = (await chat.click("p1", qualifier, "Claim daily")).last
    review = next(label for label, id_ in solo.buttons.items() if id_.startswith("review"))
    assert "came to −20" in (await chat.click("p1", solo, review)).text
    assert "1 round" in (await chat.type("p1", "stats")).text
    assert "with −20" in (await chat.type("p1", "leaderboard season")).text


@in_terminal
@pytest.mark.usefixtures("qualifier")
async def test_verify_checks_the_last_qualifier_hand(chat):
    (name,) = (await chat.type("p1", "verify")).last.files
    assert name[len("shoe-") : -len(".json")] in (await chat.type("p1", "history @p1 1")).text


@in_terminal
async def test_a_finals_hands_are_there_too(chat, cards, wait):
    cards.stack(deal_to("win", "loss"))
    await begin(chat, "p1", "p2")
    await play_hand(chat, wait, {"p1": 50, "p2": 30})
    assert list((await chat.type("p2", "history")).last.choices) == ["Final, round 1: −30"]
    assert "no recent rounds" in (await chat.type("you", "history @p2")).text
