from itertools import chain

import pytest

from core.odds.positions import Difficulty, Position, positions_of
from tests.bot.puzzle_years import RULES, advised, check_verdict, year_of_puzzles
from tests.core.odds.figures import solved

_PONTOON_LASTS_DAYS = 89
"""Its 267 plain positions, at three a day."""


@pytest.mark.parametrize("name", RULES)
def test_a_year_of_puzzles_is_fresh_and_agrees_with_advise(name):
    rules = RULES[name]
    situations, solution = list(chain(*year_of_puzzles(rules))), solved(rules)
    fresh_days = _PONTOON_LASTS_DAYS - 1 if name == "pontoon" else 90
    asked_on, last_lead = {}, 0

    advices = advised(situations, rules)
    for count, (situation, advice) in enumerate(zip(situations, advices, strict=True)):
        (day, number), position = divmod(count, 5), Position.of(situation)
        values = solution.values(situation)
        assert (next(iter(values)), values) == (advice["best"], advice["ev"])
        best, next_best, *_ = advice["ev"].values()
        assert best - next_best >= 0.01
        assert number in (0, 3) or best - next_best <= last_lead
        assert (positions_of(solution).difficulty_of(position) is Difficulty.TRICKY) == (number > 2)
        assert day - asked_on.get(position, -365) > fresh_days
        asked_on[position], last_lead = day, best - next_best
        if count % 73 == 0:  # The benchmark words every verdict.
            for move in situation.moves:
                check_verdict(situation, move, advice, rules)

    assert {len(each.cards) for each in situations} >= {2, 3, 4}
