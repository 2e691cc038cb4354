from collections import Counter
from random import Random

import pytest

from core.game.hand import Hand
from core.house.model.count_drill import cards_of
from core.house.training.count_shoes import deal_drill
from core.odds.counting import roundings


@pytest.fixture(scope="module")
def drills():
    return [deal_drill(Random(seed)) for seed in range(50)]


def test_every_right_answer_has_a_button(drills):
    counts = [drill.count_after(rounds) for drill in drills for rounds in (3, 6, 9, 12, 15)]
    assert max(map(abs, counts)) == 12


def test_neither_0_nor_the_running_count_passes_for_the_true_count(drills):
    for drill in drills:
        assert roundings(drill.true_count).isdisjoint([0, drill.count_after(15)])


def test_the_cards_are_from_six_decks_and_the_rest_is_told_to_the_nearest_deck(drills):
    for drill in drills:
        cards = cards_of(*drill.rounds)
        assert max(Counter(cards).values()) <= 6
        assert abs(312 - len(cards) - 52 * drill.decks_left) <= 26


def test_the_dealer_draws_to_17_only_against_a_hand_that_waits(drills):
    for dealer, *hands in (map(Hand, round_) for drill in drills for round_ in drill.rounds):
        if dealer.is_blackjack:
            assert {len(hand.cards) for hand in hands} == {2}
        elif all(hand.is_bust or hand.is_blackjack for hand in hands):
            assert len(dealer.cards) == 2
        else:
            assert dealer.total.value >= 17


@pytest.mark.parametrize(
    ("count", "taught"),
    [
        (2, {2}),
        (7 / 3, {2}),
        (8 / 3, {2, 3}),
        (-7 / 3, {-2, -3}),
        (-8 / 3, {-2, -3}),
        (2.5, {2, 3}),
    ],
)
def test_a_true_count_may_be_truncated_floored_or_rounded(count, taught):
    assert roundings(count) == taught
