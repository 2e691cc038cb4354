"""Streaks, boards, and the commit's own checks."""

from datetime import UTC, datetime

import pytest

from core.game.actions import PlaceBet, Play
from core.game.bets import Amounts
from core.game.moves import Move
from core.house.model.ledger import LEDGER_LINES, Movement
from core.house.store import stored
from core.house.store.changes import ExpectChips, save_config, save_profile
from core.house.store.errors import Conflict
from tests.core.house.conftest import HOME, deal

WIN, LOSS, PUSH = "TS 9D KH 8C ", "TD KD 7H QC ", "JS JD QH QS "


@pytest.fixture
def play(house, by):
    async def play(*bets):
        for bet in bets:
            await deal(house, by("p1"), PlaceBet("p1", Amounts(bet)))
            await house.tables.act(by("p1"), Play("p1", Move.STAND))

    return play


@pytest.fixture
def score(house, clock):
    async def score(board):
        own = (await house.stats.standings(HOME, board, "p1", range(10))).own
        return own and own.score

    return score


async def test_a_loss_ends_a_streak_and_a_push_does_not(house, cards, play):
    cards.stack(WIN + PUSH + WIN + LOSS + WIN)
    await play(*[10] * 5)
    assert (await house.context.read(HOME, stored.TALLIES.of("p1")))["best_streak"] == 2


async def test_the_biggest_win_outlasts_a_smaller_one(cards, play, score):
    cards.stack(WIN * 3)
    await play(20, 300, 50)
    assert await score("win") == 300


async def test_the_week_runs_from_monday_to_sunday(cards, clock, play, score):
    cards.stack(WIN * 2)
    clock.now = datetime(2027, 1, 18, tzinfo=UTC).timestamp()  # A Monday.
    await play(20)
    clock.advance(7 * 86_400 - 1)
    await play(30)
    assert await score("week") == 50
    clock.advance(1)
    assert await score("week") is None


@pytest.mark.parametrize("read", ["chips", "profile", "config"])
async def test_a_commit_is_refused_whole_if_what_it_read_has_changed(house, by, read):
    person, config = await house.context.person(HOME, "p1"), await house.context.config(HOME)
    stale = {
        "chips": ExpectChips(person),
        "profile": save_profile("p1", person.profile),
        "config": save_config(config),
    }
    await house.dailies.claim(by("p1"))
    await house.config.change_settings(by("you"), {"daily_chips": 1})
    with pytest.raises(Conflict):
        await house.store.commit(
            HOME, "late", 0, [Movement("p1", "house", "wallet", 5, "daily"), stale[read]]
        )
    assert (await house.context.person(HOME, "p1")).wallet == 1500


async def test_no_number_of_small_gifts_hides_a_large_one(house, by, clock):
    await house.wallets.give(by("p2"), "p1", 900)
    await house.wallets.adjust(by("you"), "grant", "p1", 1, "")
    flood = [Movement("p1", "house", "wallet", 1, "gift from")] * (2 * LEDGER_LINES + 10)
    await house.store.commit(HOME, "flood", clock() + 1, flood)
    older = [line.movement for line in await house.store.books.older_lines(HOME, "p1")]
    assert len(older) == LEDGER_LINES + 1
    assert {(m.amount, m.reason) for m in older[-2:]} == {(900, "gift from"), (1, "admin grant")}
