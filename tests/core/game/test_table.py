"""Bets, seats, buttons, rule changes and the shoe."""

from collections import Counter

import pytest

from core.game import refusals
from core.game.actions import ClearResult, Close, Leave, PlaceBet, Play, WithdrawBet
from core.game.bets import Amounts, Bet
from core.game.cards import PACK, unpack_cards
from core.game.events import BetPlaced, ShoeRetired
from core.game.moves import Move
from tests.core.game.casino import Casino, deal

NINES = "9S 9H 9D 9C " * 6


def sits_out(**rules):
    """p2 was seated for a round and did not bet."""
    game = Casino(NINES, **rules).join("p1", "p2")
    game.bet("p1")
    return game.wait(20).play("stand")


@pytest.mark.parametrize("undo", [WithdrawBet("p1"), Leave("p1"), Close()])
def test_a_second_bet_replaces_the_first_and_comes_back_before_the_deal(undo):
    game = Casino().join("p1", "p2")
    game.bet("p1", 100, 10, 5)
    game.bet("p1", 50)
    assert game.net() == -50
    game.do(undo)
    assert (game.net(), game.state.deadline) == (0, None)


def test_a_dealt_bet_can_be_neither_withdrawn_nor_replaced():
    game = deal("T 6", dealer="9 9")
    game.refuses(refusals.AlreadyDealt, WithdrawBet("p1"))
    game.refuses(refusals.AlreadyDealt, PlaceBet("p1", Amounts(10)))


@pytest.mark.parametrize(
    ("amounts", "funds", "bet", "was_cut"),
    [
        (["all"], 501, Bet(500), True), (["all"], 500, Bet(500), False),
        (["half"], 1002, Bet(500), True), (["half"], 101, Bet(50), False),
        (["max"], 900, Bet(500), False), (["min", "min"], 900, Bet(10, 1), False),
        ([100, "all"], 300, Bet(100, 200), False),
        (["all", 10, 5], 100, Bet(85, 10, 5), False), ([10, "half"], 2000, Bet(10, 500), True),
    ],
)  # fmt: skip
def test_words_become_chips(amounts, funds, bet, was_cut):
    game = Casino().join("p1", "p2")
    game.wallets["p1"] = funds
    assert game.bet("p1", *amounts) == BetPlaced("p1", bet, was_cut, missed_deal=False)


@pytest.mark.parametrize(
    ("amounts", "refusal"),
    [
        ([9], refusals.OutsideLimits), ([501], refusals.OutsideLimits),
        ([0, 10], refusals.OutsideLimits), ([10, -1], refusals.OutsideLimits),
        ([10, 501], refusals.OutsideLimits), ([10, 0, 1], refusals.NoSuchSideBet),
        ([100, 1], refusals.ShortOfChips), (["all", 95], refusals.ShortOfChips),
        (["half", 200], refusals.ShortOfChips), ([10, 200, "all"], refusals.ShortOfChips),
    ],
)  # fmt: skip
def test_with_100_chips_a_bad_bet_is_refused_for_its_real_cause(amounts, refusal):
    game = Casino(side_bets=["pairs"])
    game.wallets["p1"] = 100
    game.refuses(refusal, PlaceBet("p1", Amounts(*amounts)))


def test_same_bet_repeats_the_side_bets():
    game = deal("T 9", dealer="9 9", bet=[20, 2, 3]).play("stand").join("p2")
    assert game.do(PlaceBet("p1", None))[-1].bet == Bet(20, 2, 3)
    game.refuses(refusals.NoLastBet, PlaceBet("p2", None))


def test_the_cards_come_bet_seconds_after_the_first_bet():
    game = Casino(NINES).join("p1", "p2", "p3").wait(30)
    game.bet("p1")
    game.wait(19).bet("p2")
    assert game.waiting_for == []
    assert game.wait(1).waiting_for == ["p1"]


def test_the_cards_come_when_the_last_one_without_a_bet_leaves():
    game = Casino(NINES).join("p1", "p2")
    game.bet("p1")
    game.do(Leave("p2"))
    assert game.waiting_for == ["p1"]


def test_a_bots_bet_brings_no_cards_and_its_seat_goes_to_a_person():
    game = Casino(seats=1)
    game.bet("bot:basic:1")
    assert (game.state.round, game.state.deadline) == (None, None)
    assert (game.join("p1").seated, game.net("bot:basic:1")) == (["p1"], 0)


def test_whoever_sat_out_is_awaited_five_seconds_and_loses_the_seat_the_second_time():
    game = sits_out()
    game.bet("p1")
    assert game.wait(4).waiting_for == []
    assert (game.wait(1).waiting_for, game.seated) == (["p1"], ["p1"])


def test_at_a_full_table_only_someone_who_sat_out_gives_way():
    game = sits_out(seats=2).join("p3")
    assert game.seated == ["p1", "p3"]
    game.refuses(refusals.TableFull, PlaceBet("p4", Amounts(10)))


def test_two_timeouts_in_a_row_free_the_seat():
    game = Casino(NINES)
    for is_silent, seated in [(True, ["p1"]), (False, ["p1"]), (True, ["p1"]), (True, [])]:
        game.bet("p1")
        assert (game.wait(300) if is_silent else game.play("stand")).seated == seated


@pytest.mark.parametrize("walks_out_of_a_hand", [False, True])
def test_leaving_and_joining_again_wipes_no_missed_turn(walks_out_of_a_hand):
    game = Casino(NINES)
    game.bet("p1")
    game.wait(300)
    if walks_out_of_a_hand:
        game.bet("p1")
    game.do(Leave("p1"))
    game.bet("p1")
    assert game.wait(300).seated == []
    game.bet("p1")
    assert game.wait(300).seated == ["p1"]


def test_a_turn_that_was_missed_counts_though_its_player_is_gone_by_the_end():
    game = deal("9 9", "9 9", dealer="9 9", then=NINES).wait(30)
    game.do(Leave("p1"))
    game.play("stand").do(Leave("p2"))
    game.bet("p1")
    assert game.wait(300).seated == []


def test_someone_who_is_to_be_forgotten_takes_their_missed_turns_along():
    game = Casino(NINES)
    game.bet("p1")
    game.wait(30).do(Leave("p1"))
    game.join("p2").do(ClearResult("p1"))
    assert "p1" not in repr(game.state)


def test_ten_idle_minutes_free_a_seat_and_the_last_closes_the_table():
    game = deal("T 9", dealer="9 9").play("stand").wait(300).join("p2")
    assert game.wait(299).seated == ["p1", "p2"]
    assert game.wait(1).seated == ["p2"]
    assert game.wait(300).state.is_closed
    assert len(game.all(ShoeRetired)) == 1


def test_a_bots_bet_keeps_no_idle_table_open():
    game = Casino().join("p1", "bot:basic:1").wait(300)
    game.bet("bot:basic:1")
    assert game.wait(300).state.is_closed


def test_withdrawing_a_bet_is_not_idling():
    game = Casino(bet_seconds=600).join("p1", "p2")
    game.bet("p1")
    game.wait(59).do(WithdrawBet("p1"))
    assert game.wait(541).seated == ["p1"]


def test_a_bet_too_late_for_the_deal_is_kept_for_the_next():
    game = Casino(NINES).join("p1")
    button = game.state.decision
    game.bet("p1", decision=button)
    assert game.bet("p2", 50, decision=button).missed_deal
    game.play("stand").refuses(refusals.StaleDecision, PlaceBet("p1", Amounts(10), button))
    assert (game.wait(20).waiting_for, game.net("p2")) == (["p2"], -50)


def test_every_latecomer_is_seated_though_the_round_ended_on_the_deal():
    game = Casino("A 9 K 9").join("p1")
    button = game.state.decision
    for player in ("p1", "p2", "p3"):
        game.bet(player, decision=button)
    assert game.state.stakes() == {"p2": 100, "p3": 100}
    game.refuses(refusals.StaleDecision, PlaceBet("p1", Amounts(10), button))


def test_no_button_outlives_its_table():
    game = Casino(NINES).join("p1")
    betting = game.state.decision
    game.bet("p1")
    turn = game.state.decision
    game.do(Close())
    game.join("p2").bet("p1")
    game.refuses(refusals.StaleDecision, PlaceBet("p3", Amounts(10), betting))
    game.refuses(refusals.StaleDecision, Play("p1", Move.HIT, turn))
    game.refuses(refusals.StaleDecision, Leave("p1", turn))


def test_only_this_rounds_leave_button_stands_a_dealt_hand():
    game = Casino(NINES).join("p1")
    first_betting = game.state.decision
    game.bet("p1")
    first_turn = game.state.decision
    game.refuses(refusals.StaleDecision, Leave("p1", first_betting))
    game.do(Play("p1", Move.STAND))
    game.bet("p1")
    game.refuses(refusals.StaleDecision, Leave("p1", first_turn))
    game.do(Leave("p1", game.state.decision))
    assert game.state.seats == []


def test_a_closed_table_names_the_round_that_will_reopen_it():
    game = Casino().join("p1")
    game.do(Close())
    button = game.state.decision
    assert game.join("p1").state.decision == button


def test_a_round_ends_under_the_rules_and_with_the_seats_that_it_was_dealt_with():
    game = deal("T 6", "A K", dealer="9 9")
    game.change(blackjack_pays="1:1", surrender="none", decks=1, seats=1)
    assert (game.seated, game.all(ShoeRetired)) == (["p1", "p2"], [])
    game.play("surrender")
    assert (game.net("p1"), game.net("p2"), game.seated) == (-50, 150, ["p1"])
    assert (game.state.shoe.number, game.state.shoe.decks) == (2, 1)
    game.refuses(refusals.TableFull, PlaceBet("p2", Amounts(10)))


def test_a_change_returns_the_bets_that_no_longer_fit_and_keeps_the_shoe():
    game = sits_out().join("p2", "p3", "p4")
    for player, *amounts in [("p2", 100), ("p3", 50, 5), ("p4", 50)]:
        game.bet(player, *amounts)
    game.change(max_bet=50, side_bets=[])
    assert (game.state.stakes(), game.state.shoe.number) == ({"p4": 50}, 1)


def test_a_change_of_decks_keeps_the_waiting_shoes_seed():
    game = Casino()
    seed, commitment = game.state.shoe.seed, game.state.shoe.commitment
    game.change(decks=2)
    assert game.state.shoe.seed == seed
    assert game.state.shoe.commitment != commitment


@pytest.mark.parametrize(
    ("decks", "penetration", "cut"), [(6, 0.75, 234), (5, 0.55, 143), (1, 0, 1)]
)
def test_a_shuffle_is_due_at_the_cut_card(decks, penetration, cut):
    state = Casino(decks=decks, penetration=penetration).state
    for state.shoe.dealt in (cut - 1, cut):
        assert state.shoe.is_spent(state.rules) == (state.shoe.dealt == cut)


def test_the_shoe_lasts_from_round_to_round_and_retires_between_them():
    game = Casino(NINES, penetration=0.02)
    game.bet("p1")
    game.play("stand").bet("p1")
    assert game.all(ShoeRetired) == []
    [retired] = game.play("stand").all(ShoeRetired)
    assert (retired.shoe.rounds, retired.shoe.cards_dealt) == (2, 8)


@pytest.mark.parametrize(("bettors", "shoe"), [(6, 1), (7, 2)])
def test_six_cards_are_kept_in_reserve_for_each_bettor_and_the_dealer(bettors, shoe):
    game = deal("2 3", dealer="T 7", then="4 5 2H AS 3H 4H", decks=1).play("hit " * 6)
    assert game.state.shoe.dealt == 10
    for player in game.join(*(f"p{n + 1}" for n in range(bettors))).seated:
        game.bet(player)
    assert game.state.shoe.number == shoe


def test_an_exhausted_shoe_goes_on_with_its_discards_and_then_a_fresh_pack():
    game = deal("T 9", dealer="K 8", decks=1).play("stand")
    shoe = game.state.shoe
    drawn = [shoe.draw(game.cards) for _ in range(48 + 4 + 52)]
    assert set(drawn[48:52]) == set(unpack_cards("TS9SKS8S"))
    assert Counter(drawn[:52]) == Counter(drawn[52:]) == Counter(PACK.values())
    assert shoe.is_spent(game.state.rules)
