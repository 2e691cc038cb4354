from adapters.redis.layout.state_cache import StateCache
from core.game.actions import PlaceBet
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
