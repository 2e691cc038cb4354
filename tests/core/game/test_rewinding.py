import pytest

from core.game import actions, refusals
from core.game.heat import Heat
from core.game.moves import Move
from core.game.replay import first_difference
from core.game.rewinding import discard_known_cards
from core.game.rules import Rules
from tests.core.game.casino import Casino


def in_a_hand(game, *players):
    while not game.state.live_round:
        for player in players:
            game.bet(player)
    return game.state.shoe


@pytest.mark.parametrize("penetration", [0, 0.75])
@pytest.mark.parametrize("earlier_rounds", [0, 2])
@pytest.mark.parametrize("seed", range(3))
def test_no_known_seed_deals_again_and_every_revealed_shoe_replays(
    penetration, earlier_rounds, seed
):
    game = Casino(seed=seed, penetration=penetration)
    for _ in range(earlier_rounds):
        game.bet("ann")
        game.stand_all()
    shoe = in_a_hand(game, "ann")
    known, button = {shoe.seed, shoe.next_seed}, game.state.decision

    discard_known_cards(game.state, game.cards, game.now)

    assert not game.state.stakes()
    shoe = in_a_hand(game, "ann")
    assert known.isdisjoint({shoe.seed, shoe.next_seed})
    game.refuses(refusals.StaleDecision, actions.Play("ann", Move.STAND, button))
    game.do(actions.Close())
    assert {first_difference(record) for record in game.shoe_records()} == {None}


def test_a_heats_hand_is_dealt_again_and_a_missed_bet_counts_once():
    game = Casino("T T 9 8 8 8")
    game.do(actions.StartHeat(Heat("final", ["ann", "bob"], hands=3, stack=1000), Rules()))
    game.bet("ann", 250)
    game.wait(Rules().bet_seconds)
    assert game.state.live_round

    discard_known_cards(game.state, game.cards, game.now)
    game.cards.stack("2S 3S 9S 4S 5S 8S")
    game.wait(Rules().bet_seconds)

    spots = game.state.live_round.spots
    assert [(spot.bet.main, spot.hands[0].total.value) for spot in spots] == [(250, 6), (10, 8)]
    assert [seat.strikes for seat in game.state.seats] == [0, 1]
    assert game.state.sitting.heat.played == ["ann"]
