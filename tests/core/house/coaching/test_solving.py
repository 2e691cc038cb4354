"""The one thread that solves: whom it serves first, and who never waits for it."""

import asyncio
import threading

import pytest

from core.game.rules import Rules
from core.house.coaching import solutions
from core.house.coaching.worker import MAX_ITEMS_EACH
from core.house.model.refusals import Busy
from tests.core.odds import figures


async def test_a_rule_set_is_solved_once_however_many_ask(house, monkeypatch):
    solved = []
    monkeypatch.setattr(solutions, "solve", lambda rules: solved.append(rules) or len(solved))
    monkeypatch.setattr(solutions, "positions_of", lambda _: None)
    asked = [Rules(), Rules(min_bet=50), Rules(decks=1)] * 5
    assert await asyncio.gather(*map(house.solutions.solve, asked)) == [1, 1, 2] * 5


async def test_the_cache_is_bounded_by_what_its_solutions_take(house, monkeypatch):
    large = figures.solved(Rules(game="double-exposure"))
    monkeypatch.setattr(solutions, "solve", lambda _: large)
    asked = [Rules(decks=decks) for decks in range(1, 9)]
    for rules in asked:
        await house.solutions.solve(rules)
    assert [bool(house.solutions.cached(rules)) for rules in asked] == [False] * 4 + [True] * 4


async def test_a_solve_that_failed_is_tried_again(house, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(solutions, "solve", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await house.solutions.solve(Rules())
    assert house.solutions.cached(Rules()) is None
    assert (await house.solutions.solve(Rules())).house_edge > 0


async def test_people_take_turns_and_nobody_fills_the_queue(house):
    done, gate = [], threading.Event()

    def ask(person):
        return house.worker.run(lambda: gate.wait(10) and done.append(person), person)

    jobs = [ask("admin") for _ in range(MAX_ITEMS_EACH)]
    with pytest.raises(Busy):
        ask("admin")
    jobs += [ask("p1"), ask("p2")]
    gate.set()
    await asyncio.gather(*jobs)
    assert done == ["admin", "p1", "p2", *["admin"] * (MAX_ITEMS_EACH - 1)]


async def test_a_job_that_nobody_waits_for_any_more_stops_no_other(house):
    house.worker.run(int, "p1").cancel()
    assert await house.worker.run(lambda: 21, "p1") == 21
