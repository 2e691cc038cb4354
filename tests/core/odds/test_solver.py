import pytest

from core.game.moves import Move
from core.game.rules import Rules
from core.odds.dealer import finishes
from core.odds.hands import ACE, CARDS, STARTING_HANDS, chance_of_deal, shoe_of
from core.odds.solver import odds_key
from core.odds.upcards import upcards_of
from tests.core.odds import figures
from tests.core.odds.brute_force import BruteForce
from tests.core.odds.figures import offer, reference, solved, turn

EDGES = reference("house_edges")["cases"]
DEFAULT = Rules()
DECK = shoe_of(Rules(decks=1))
EUROPEAN_CHARLIE = Rules(decks=1, hole_card="european", charlie=5, max_hands=2, resplit_aces=True)
EUROPEAN_EARLY = Rules(
    decks=1, hole_card="european", surrender="early", double_on="none", max_hands=1
)
EARLY = Rules(
    decks=1, surrender="early", blackjack_pays="7:5", dealer_hits_soft_17=True, resplit_aces=True
)


def values_of(ranks):
    return tuple("A23456789T".index(rank) + 1 for rank in ranks)


@pytest.mark.parametrize("index", [26, 32, 33, 38, 43])
def test_the_house_edge_meets_the_reference(index):
    assert figures.edge_error(EDGES[index]) < 0.0001


def test_a_charlie_meets_the_reference():
    case = next(case for case in EDGES if case["rules"]["charlie"] == 6)
    assert figures.edge_error(case) < 0.0001


def test_the_value_of_each_move_meets_the_reference():
    cases = [c for c in reference("decision_evs")["cases"] if Rules(**c["rules"]) == DEFAULT]
    assert max(map(figures.value_error, cases)) < 1e-6


def test_the_first_move_of_every_hand_meets_the_reference():
    case = reference("basic_strategy")["charts"][0]
    assert figures.first_moves(case) == case["chart"]


@pytest.mark.parametrize(
    ("hits_soft_17", "totals", "bust", "standing_on_18"),
    [
        (False, [0.1308, 0.1308, 0.1308, 0.1308, 0.3616], 0.1153, -0.3771),
        (True, [0.0575, 0.1432, 0.1432, 0.1432, 0.3740], 0.1389, -0.4640),
    ],
)
def test_the_dealer_ends_as_published_with_an_ace_up_and_endless_decks(
    hits_soft_17, totals, bust, standing_on_18
):
    shoe = 10**7 * DECK[None]
    ends = finishes(shoe, Rules(dealer_hits_soft_17=hits_soft_17))[0, ACE]
    ends[-1] += upcards_of(DEFAULT).blackjack(shoe)[0, ACE]
    assert ends == pytest.approx(totals, abs=1e-4)
    assert 1 - ends.sum() == pytest.approx(bust, abs=1e-4)
    assert 1 - ends.sum() + ends[0] - ends[2:].sum() == pytest.approx(standing_on_18, abs=1e-4)


@pytest.mark.parametrize(("decks", "chance"), [(1, 0.0483), (6, 0.0475)])
def test_the_chance_of_a_blackjack_is_as_published(decks, chance):
    (blackjack,) = (hand for hand in STARTING_HANDS if hand.is_blackjack)
    assert sum(chance_of_deal(blackjack, [up], decks * DECK) for up in CARDS) == pytest.approx(
        chance, abs=5e-5
    )


@pytest.mark.parametrize(
    ("rules", "ranks", "upcard"),
    [
        (EUROPEAN_CHARLIE, "T6", "T"),
        (EUROPEAN_CHARLIE, "65", "A"),
        (EUROPEAN_CHARLIE, "A223", "A"),
        (EUROPEAN_CHARLIE, "AA", "T"),
        (EUROPEAN_EARLY, "74", "T"),
        (EARLY, "AA", "T"),
        (EARLY, "T4", "A"),
    ],
)
def test_odd_rules_are_valued_as_by_brute_force(rules, ranks, upcard):
    expected = BruteForce(rules, *values_of(upcard)).values(values_of(ranks))
    assert solved(rules).values(turn(ranks, upcard, rules)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("rules", [EARLY, EUROPEAN_EARLY])
@pytest.mark.parametrize(("ranks", "upcard"), [("T4", "A"), ("T9", "T"), ("AT", "A")])
def test_the_best_answer_to_an_offer_is_valued_as_by_brute_force(rules, ranks, upcard):
    best = max(solved(rules).values(offer(ranks, upcard, rules)).values())
    assert best == pytest.approx(BruteForce(rules, *values_of(upcard)).dealt(values_of(ranks)))


def test_even_money_is_the_same_as_insuring_a_blackjack_and_worse_than_declining():
    values = solved(DEFAULT).values(offer("AK", "A", DEFAULT))
    assert values == pytest.approx({"decline": 1.5 * (1 - 95 / 309), "insure": 1, "even-money": 1})
    assert next(iter(values)) is Move.DECLINE


def test_values_follow_the_rounding_of_the_chips():
    solution = solved(DEFAULT)
    assert solution.values(turn("T6", "T", DEFAULT, bet=15))[Move.SURRENDER] == pytest.approx(
        -8 / 15
    )
    assert solution.best(turn("T6", "T", DEFAULT, bet=100)) is Move.SURRENDER
    assert solution.best(turn("T6", "T", DEFAULT, bet=1)) is Move.HIT
    assert solution.best(offer("AK", "A", DEFAULT, bet=1)) is Move.EVEN_MONEY


def test_a_resplit_is_valued_with_the_hands_that_are_left():
    solution = solved(EARLY)
    resplits = [solution.values(turn("AA", "T", EARLY, hands))[Move.SPLIT] for hands in (2, 3)]
    limited = [BruteForce(EARLY.model_copy(update={"max_hands": most}), 10) for most in (3, 2)]
    assert resplits == pytest.approx([brute.values((1, 1))["split"] for brute in limited])


def test_a_split_hand_may_double_but_not_surrender():
    assert solved(DEFAULT).best(turn("83", "6", DEFAULT, hands=2)) is Move.DOUBLE
    assert solved(DEFAULT).best(turn("88", "T", DEFAULT, hands=4)) is Move.HIT


@pytest.mark.parametrize(("ranks", "upcard"), [("AAAA", "A"), ("222222", "2"), ("AAAAAA", "T")])
def test_a_hand_that_only_a_refilled_shoe_can_deal_is_valued_roughly(ranks, upcard):
    rough = solved(EARLY).values(turn(ranks, upcard, EARLY))
    with_more_decks = solved(DEFAULT).values(turn(ranks, upcard, DEFAULT))
    assert rough == pytest.approx(with_more_decks, abs=0.2)


def test_the_key_holds_every_rule_but_those_that_leave_the_odds_alone():
    ignored = {
        name
        for name in Rules.model_fields
        if odds_key(DEFAULT.model_copy(update={name: None})) == odds_key(DEFAULT)
    }
    assert ignored == {
        "penetration",
        "insurance",
        "side_bets",
        "hints",
        "pace",
        "seats",
        "min_bet",
        "max_bet",
        "bet_seconds",
        "turn_seconds",
    }
