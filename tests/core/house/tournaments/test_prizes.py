from random import Random

import pytest

from core.house.model.tournament import Standing
from core.house.tournaments.prizes import divide


def prizes(pool, entrants, **stacks):
    takers = [Standing(who, *(n if isinstance(n, tuple) else [n])) for who, n in stacks.items()]
    return divide(pool, list("abcdefghi"[:entrants]), takers)


@pytest.mark.parametrize(
    ("entrants", "expected"),
    [
        (3, {"c": 1000}),
        (4, {"c": 700, "b": 300}),
        (7, {"c": 700, "b": 300}),
        (8, {"c": 500, "b": 300, "a": 200}),
    ],
)
def test_more_entrants_pay_more_places(entrants, expected):
    assert prizes(1000, entrants, a=1, b=2, c=3) == expected


def test_tied_players_share_their_places():
    assert prizes(1000, 8, a=9, b=5, c=5, d=5, e=1) == {"a": 502, "b": 166, "c": 166, "d": 166}


def test_odd_chips_go_to_the_earliest_entrant_among_the_winners():
    assert prizes(101, 8, d=9, c=9, a=1) == {"c": 41, "d": 40, "a": 20}


def test_a_prize_with_no_taker_goes_to_the_winner():
    assert prizes(1000, 8, a=1, b=2) == {"b": 700, "a": 300}


def test_those_who_are_out_rank_by_how_long_they_lasted_and_then_by_stack():
    assert prizes(1000, 8, a=(2000, 2), b=(0, 5), c=10) == {"c": 500, "b": 300, "a": 200}
    assert prizes(1000, 2, a=(5, 2), b=(0, 2)) == {"a": 1000}
    assert prizes(1000, 2, a=(5, 2), b=(5, 2)) == {"a": 500, "b": 500}


def test_the_pool_is_always_paid_exactly():
    chance = Random(1)
    for _ in range(2000):
        entrants, pool = chance.randint(2, 9), chance.choice([0, 1, 7, chance.randrange(10**12)])
        takers = chance.sample("abcdefghi"[:entrants], chance.randint(1, min(entrants, 7)))
        paid = prizes(pool, entrants, **{who: chance.randint(0, 2) for who in takers})
        assert (sum(paid.values()), min(paid.values()) >= 0) == (pool, True)
