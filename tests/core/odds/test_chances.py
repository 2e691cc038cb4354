"""The chances behind a hint, against a solver that goes card by card."""

import pytest

from core.game.cards import parse_cards
from core.game.hand import Hand
from core.game.moves import Move, situation_of
from core.game.rules import Rules
from core.odds.chances import Chances
from tests.core.odds.brute_force import BLACKJACK, BUST, BruteForce, total, without


def results(brute, shoe, cards):
    if total(cards) > 21:
        return 0, 1
    dealer = {22 if end == BLACKJACK else end: share for end, share in brute._dealer(shoe).items()}
    return (
        sum(share for end, share in dealer.items() if end < total(cards)),
        sum(share for end, share in dealer.items() if end > total(cards)),
    )


def chances_of(held, shown, rules):
    hand = Hand(parse_cards(held), 10)
    return Chances(situation_of(hand, parse_cards(shown), 1, (Move.HIT, Move.STAND)), rules)


@pytest.mark.parametrize(
    "rules", [Rules(decks=1), Rules(hole_card="european", dealer_hits_soft_17=True)]
)
@pytest.mark.parametrize(
    ("held", "shown"), [("TS 6S", "TD"), ("6S 5S", "AD"), ("AS 7S", "6D"), ("9S 4S AS", "AD")]
)
def test_the_chances_are_those_of_a_second_solver(rules, held, shown):
    cards = [card.value for card in parse_cards(held)]
    brute = BruteForce(rules, parse_cards(shown)[0].value)
    shoe = without(brute.shoe, *cards)
    draws = dict(brute._draws(shoe))
    after = {card: results(brute, without(shoe, card), [*cards, card]) for card in draws}

    chances = chances_of(held, shown, rules)
    assert chances.dealer_bust == pytest.approx(brute._dealer(shoe)[BUST])
    assert chances.dealer_blackjack == pytest.approx(brute._dealer(shoe).get(BLACKJACK, 0))
    assert chances.standing == pytest.approx(results(brute, shoe, cards))
    assert chances.after_one_card == pytest.approx(
        [sum(draws[card] * after[card][side] for card in draws) for side in (0, 1)]
    )
    assert chances.of_drawing_to(lambda hand: hand.is_bust) == pytest.approx(
        sum(share for card, share in draws.items() if total([*cards, card]) > 21)
    )


def test_a_spanish_shoe_has_twelve_cards_worth_ten_to_a_deck():
    chances = chances_of("KS 2S", "5D", Rules(game="spanish-21"))
    assert chances.of_drawing_to(lambda hand: hand.is_bust) == pytest.approx(71 / 285)


def test_a_dealer_who_shows_16_busts_on_a_six_or_more_and_wins_a_tie():
    chances = chances_of("TS 8S", "TD 6D", Rules(game="double-exposure", decks=1))
    assert chances.dealer_bust == pytest.approx(28 / 48)
    assert chances.standing == pytest.approx((32 / 48, 16 / 48))
