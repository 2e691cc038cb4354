"""Solved rule sets: each solved once, off the event loop, and kept in a bounded cache."""

import asyncio
import sys
from collections.abc import Hashable
from functools import partial

from cachetools import LRUCache

from core.game.rules import Rules
from core.house.coaching.worker import Worker
from core.odds.positions import positions_of
from core.odds.solver import Solution, odds_key, solve

CACHED_BYTES = 16_500_000
"""The size of the cache: enough for 22 classic rule sets, or 4 of Double Exposure."""


class Solutions:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._solved: LRUCache[Hashable, Solution] = LRUCache(CACHED_BYTES, sys.getsizeof)
        self._solving: dict[Hashable, asyncio.Future[Solution]] = {}

    def cached(self, rules: Rules) -> Solution | None:
        """Return the cached solution for the rules, or None. It starts no solve."""
        return self._solved.get(odds_key(rules))

    async def solve(self, rules: Rules, person: str = "") -> Solution:
        """Return the solution for the rules. A new solve is queued under that person."""
        key = odds_key(rules)
        if key in self._solved:
            return self._solved[key]
        if key not in self._solving:
            self._solving[key] = self._worker.run(partial(_solve_for_chat, rules), person)
            self._solving[key].add_done_callback(partial(self._cache_result, key))
        return await asyncio.shield(self._solving[key])

    def _cache_result(self, key: Hashable, solving: asyncio.Future[Solution]) -> None:
        del self._solving[key]
        if not solving.exception():
            self._solved[key] = solving.result()


def _solve_for_chat(rules: Rules) -> Solution:
    """Solve the rules and sort their positions, which would take half of a puzzle's first click."""
    solution = solve(rules)
    positions_of(solution)
    return solution
