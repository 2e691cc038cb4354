import pytest

from core.game import actions, refusals
from core.game.bets import Amounts
from core.game.heat import Heat
from core.game.rules import Rules
from tests.core.game.casino import Casino

PUSHES = "T T T 9 9 9 9 T " * 3
"""Three rounds in which three players tie with the dealer."""


def heat(cards, *players, hands=5, stack=1000):
    casino = Casino(cards)
    casino.do(actions.StartHeat(Heat("cup", list(players), hands, stack), Rules(bet_seconds=90)))
    return casino


def play(casino, **bets):
    for player, bet in bets.items():
        casino.bet(player, bet)
    while not casino.state.live_round:
        casino.wait(90)
    return [spot.player for spot in casino.state.live_round.spots]


def test_the_first_to_act_moves_on_a_seat_and_the_last_hand_decides_it():
    casino, orders = heat(PUSHES, "ann", "bob", "cy", hands=3), []
    for _ in range(3):
        orders.append(play(casino, ann=10, bob=10, cy=10))
        casino.stand_all()
    assert orders == [["ann", "bob", "cy"], ["bob", "cy", "ann"], ["cy", "ann", "bob"]]
    assert (casino.state.is_closed, casino.state.sitting.heat.is_decided) == (True, True)
    assert casino.state.sitting.heat.lasted == {}


def test_a_silent_player_gets_the_whole_time_and_then_the_minimum():
    casino = heat(PUSHES, "ann", "bob", "cy")
    casino.bet("ann", 200)
    assert casino.wait(89).state.live_round is None
    assert [spot.bet.main for spot in casino.wait(1).state.live_round.spots] == [200, 10, 10]


def test_a_hand_is_missed_only_with_no_bet_and_no_move():
    casino = heat(PUSHES, "ann", "bob", "cy")
    for _ in range(2):
        play(casino, ann=10)
        while casino.state.live_round:
            casino.play("stand") if casino.waiting_for == ["bob"] else casino.wait(30)
    assert casino.state.sitting.heat.lasted == {"cy": 2}
    assert casino.state.sitting.heat.played == ["ann", "bob"]


def test_the_last_one_in_wins_at_once():
    casino = heat("T T 9 7 T 9", "ann", "bob", stack=105)
    play(casino, ann=100, bob=10)
    casino.stand_all()
    sitting = casino.state.sitting
    assert (sitting.stacks, sitting.heat.lasted) == ({"ann": 5, "bob": 115}, {"ann": 1})
    assert sitting.heat.is_decided


def test_the_last_one_in_must_still_play():
    casino = heat("T 9 9 T", "ann", "bob")
    casino.do(actions.Leave("ann"))
    assert not casino.state.is_closed
    play(casino, bob=10)
    casino.stand_all()
    assert casino.state.sitting.heat.is_decided


def test_one_that_is_closed_is_not_decided_and_keeps_its_table():
    casino = heat(PUSHES, "ann", "bob", "cy", hands=1)
    play(casino, ann=10)
    casino.do(actions.Close())
    assert not casino.state.sitting.heat.is_decided
    casino.refuses(refusals.NotInHeat, actions.Join("ann"))
    casino.refuses(refusals.StaleDecision, actions.StartHeat(Heat("cup", ["ann"], 3, 50), Rules()))
    casino.do(actions.Reserve(""))
    assert casino.join("ann").state.sitting.heat is None


def test_one_that_closes_between_hands_leaves_no_clock_running():
    casino = heat("", "ann", "bob")
    for action in actions.Close(), actions.Reserve(""), actions.Join("cy"):
        casino.do(action)
    assert casino.wait(100).state.round is None


@pytest.mark.parametrize("action", [actions.Join("dee"), actions.PlaceBet("dee", Amounts(10))])
def test_nobody_else_sits_down(action):
    heat("", "ann", "bob").refuses(refusals.NotInHeat, action)


def test_a_reserved_table_deals_no_more_until_it_is_freed():
    casino = Casino("T 9 9 T").join("ann", "bob")
    casino.bet("ann", 10)
    casino.do(actions.Reserve("cup"))
    assert casino.wait(100).state.round is None
    casino.refuses(refusals.StaleDecision, actions.StartHeat(Heat("cup", ["cy"], 3, 50), Rules()))
    casino.do(actions.Reserve(""))
    assert casino.wait(20).waiting_for == ["ann"]
