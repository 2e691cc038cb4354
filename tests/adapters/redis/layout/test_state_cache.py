from adapters.redis.layout.state_cache import StateCache
from core.game.actions import Join, PlaceBet
from core.game.bets import Amounts
from core.game.rules import Rules
from core.game.state import TableState
from core.game.table import Table


def test_a_round_in_play_is_handed_back_once_and_parsed_after_that(cards):
    cards.stack("TS 9D 6H 8C")
    state, states = TableState.new("table", Rules(), cards), StateCache()
    Table(state, cards).apply(PlaceBet("p1", Amounts(100)), 0, 1000)
    text = states.encode(state)
    assert states.decode(text) is state
    parsed = states.decode(text)
    assert parsed == state
    assert parsed is not state


def test_an_open_table_is_cached_between_rounds_and_a_closed_one_is_not(cards):
    state, states = TableState.new("table", Rules(), cards), StateCache()
    assert states.decode(states.encode(state)) is not state
    Table(state, cards).apply(Join("p1"), 0, 1000)
    assert states.decode(states.encode(state)) is state
