"""A home-made game, which the table and the solver know only through `Game`."""

import pytest
from pydantic import TypeAdapter

from core.game import actions, games, refusals
from core.game.cards import PACK, pack_cards, unpack_cards
from core.game.games.game import Game
from core.game.moves import Move
from core.game.outcomes import Outcome
from core.game.replay import first_difference
from core.game.state import TableState
from tests.core.game.casino import Casino, deal


class OpenTwenty(Game):
    """No nines, no hole card, three cards at most, the dealer draws to 20, and a win pays 3:1."""

    pack = pack_cards(card for card in PACK.values() if card.rank != "9")

    def dealer_shows(self, rules):
        return "face up", "face up"

    def offers(self, hand, upcard, rules):
        return ()

    def has_even_money(self, rules):
        return False

    def peeks(self, rules):
        return False

    def legal_moves(self, hand, hands, rules):
        return () if hand.ending or len(hand.cards) == 3 else (Move.HIT, Move.STAND)

    def possible_moves(self, rules):
        return Move.HIT, Move.STAND

    def dealer_draws(self, dealer, rules):
        return dealer.total.value < 20

    def awaits_total(self, hand, rules):
        return not hand.is_bust

    def fears_blackjack(self, hand):
        return False

    def outcome(self, hand, dealer, rules):
        wins = not hand.is_bust and (dealer.is_bust or hand.total.value >= dealer.total.value)
        return Outcome.WIN if wins else Outcome.LOSS

    def payout(self, outcome, wager, rules):
        return 4 * wager if outcome is Outcome.WIN else 0


@pytest.fixture
def open_twenty(monkeypatch):
    monkeypatch.setitem(games.GAMES, "classic", OpenTwenty())


@pytest.mark.usefixtures("open_twenty")
def test_a_round_goes_by_the_games_rules():
    game = deal("8 8", dealer="A 7", then="4 2")
    assert (game.dealer, game.moves()) == ("A 7", "hit stand")
    game.refuses(refusals.IllegalMove, actions.Play("p1", Move.SPLIT))
    game.play("hit")
    assert (game.hands(), game.dealer, game.net()) == (["8 8 4"], "A 7 2", 300)


@pytest.mark.usefixtures("open_twenty")
def test_a_dealer_who_does_not_peek_lets_a_blackjack_be_played_against():
    assert deal("5 6", dealer="A K", then="T").play("hit").net() == 300


@pytest.mark.usefixtures("open_twenty")
def test_a_shoe_of_the_games_pack_is_dealt_stored_and_replayed():
    game = Casino(decks=2)
    assert game.table.shoe_view().cards_left == 96
    game.bet("p1")
    assert sorted(map(str, unpack_cards(game.state.shoe.order))) == sorted(
        2 * [code for code in PACK if "9" not in code]
    )
    stored = TypeAdapter(TableState)
    assert stored.validate_json(stored.dump_json(game.state)) == game.state
    game.do(actions.Close())
    assert first_difference(*game.shoe_records()) is None


@pytest.mark.parametrize(("rounds", "number"), [(0, 1), (1, 2)])
def test_a_shoe_of_another_pack_deals_no_more(request, rounds, number):
    game = Casino()
    for _ in range(rounds):
        game.bet("p1")
        game.stand_all()
    request.getfixturevalue("open_twenty")
    game.bet("p1")
    assert (game.state.shoe.number, game.state.shoe.size) == (number, 6 * 48)
